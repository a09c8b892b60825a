import * as tf from '@tensorflow/tfjs-core';
import { zeros, type Fields, type LeafSpec, type NdArray, type Path, type Shape, type Spec } from '@rl/tensor';
import { isFloat } from '@rl/tensor/internal';

/** The dtype and shape of one environment's row of a tensor. */
export interface RowType {
  readonly dtype: 'float32' | 'int32' | 'bool';
  readonly shape: Shape;
}

/** How the values of a spec are held in a tensor. */
export function rowType({ dtype, shape }: LeafSpec): RowType {
  return { dtype: dtype === 'bool' ? dtype : isFloat(dtype) ? 'float32' : 'int32', shape };
}

/** Zeros for `count` rows of a spec, with the dtypes of its tensors. */
export function rowsOfSpec(spec: Spec, count: number): NdArray | Fields {
  if (spec.kind !== 'composite') return zeros([count, ...spec.shape], rowType(spec).dtype);
  return Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, rowsOfSpec(entry, count)]));
}

/** A new record like `tree`, with what `convert` makes of each tensor. `tree` may also be a lone tensor. */
export function mapTensors<T>(tree: T, convert: (tensor: tf.Tensor, path: Path) => unknown, path: Path = []): T {
  if (tree instanceof tf.Tensor) return convert(tree, path) as T;
  const entries = Object.entries(tree as object);
  return Object.fromEntries(entries.map(([key, entry]) => [key, mapTensors(entry, convert, [...path, key])])) as T;
}
