import * as tf from '@tensorflow/tfjs-core';
import { allVariables, dataIdOf, interceptingVariables, snapshotOf } from './internals.js';

/**
 * Runs eager code and disposes the tensors that it makes. If it throws, every variable gets back the value that it had,
 * and one that was made meanwhile, such as an optimizer's moment, the value that it started with.
 */
export function atomically<T>(body: () => T): T {
  const before = new Map<tf.Variable, tf.Tensor>();
  const noted = (variable: tf.Variable): tf.Variable => {
    before.set(variable, tf.keep(snapshotOf(variable)));
    return variable;
  };
  let result!: T;
  try {
    allVariables().forEach(noted);
    interceptingVariables(
      (initial, construct) => noted(construct(initial)),
      () => tf.tidy(() => void (result = body())),
    );
    return result;
  } catch (error) {
    for (const [variable, value] of before) {
      if (!variable.isDisposed && dataIdOf(variable) !== dataIdOf(value)) variable.assign(value);
    }
    throw error;
  } finally {
    before.forEach((value) => value.dispose());
  }
}
