import * as tf from '@tensorflow/tfjs-core';
import type { Tensors } from '@rl/runtime';

/** Combines the tensors that stand at the same place in some records of one structure. */
export function zipTensors<T extends Tensors>(records: readonly T[], combine: (leaves: tf.Tensor[]) => tf.Tensor): T {
  if (records[0] instanceof tf.Tensor) return combine(records as unknown as tf.Tensor[]) as T;
  const at = (key: string): Tensors[] => records.map((record) => (record as Record<string, Tensors>)[key]);
  return Object.fromEntries(Object.keys(records[0]).map((key) => [key, zipTensors(at(key), combine)])) as T;
}

/** A record of the same structure with every tensor replaced. */
export function mapTensors<T extends Tensors>(tensors: T, change: (leaf: tf.Tensor) => tf.Tensor): T {
  return zipTensors([tensors], ([leaf]) => change(leaf));
}
