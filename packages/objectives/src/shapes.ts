import * as tf from '@tensorflow/tfjs-core';
import { isNdArray, UsageError, type Path } from '@rl/tensor';
import { entryAt, formatPath, formatShape, sameShape } from '@rl/tensor/internal';

/** Refuses tensors whose shapes are not exactly equal, which would otherwise broadcast in silence. */
export function checkSameShape(where: string, tensors: Readonly<Record<string, tf.Tensor | number | undefined>>): void {
  const given = Object.entries(tensors).filter(([, x]) => typeof x !== 'number');
  const missing = given.find(([, x]) => !(x instanceof tf.Tensor));
  if (missing) throw new UsageError(`${where}: ${missing[0]} must be a tensor.`);
  const [[firstName, first], ...rest] = given as [string, tf.Tensor][];
  for (const [name, { shape }] of rest) {
    if (sameShape(shape, first.shape)) continue;
    const [a, b] = [first.shape, shape].map(formatShape);
    throw new UsageError(`${where}: ${firstName} is ${a} but ${name} is ${b}; give both the same shape.`);
  }
}

/** Refuses a batch that lacks one of these keys. Nested keys are joined with dots. */
export function checkKeys(where: string, batch: object, keys: readonly string[]): void {
  const paths: Path[] = keys.map((key) => key.split('.'));
  const missing = paths.find((path) => entryAt(batch, path) === undefined);
  if (missing) throw new UsageError(`${where} needs the key ${formatPath(missing)}, which the batch lacks.`);
  const array = paths.find((path) => isNdArray(entryAt(batch, path)));
  if (array)
    throw new UsageError(`${where}: ${formatPath(array)} is an array, not a tensor; use toTensors() or compile().`);
}

/** Gives one number for each step the last axis of length 1 that per-step scalars have. */
export function perStep(x: tf.Tensor): tf.Tensor {
  return tf.expandDims(x, -1);
}
