import * as tf from '@tensorflow/tfjs-core';
import { UsageError } from '@rl/tensor';
import { describeArray } from '@rl/tensor/internal';
import { withCompiledGradients } from '../eager/gradients.js';
import { substituting } from '../eager/substitutes.js';
import { offTape } from '../internals.js';
import { assemblerFor, tensorsOf, type Assemble } from '../records.js';
import { tracing } from '../trace/recorder.js';

/** The same values, through which no gradient flows. */
export function stopGradient<T extends tf.Tensor>(x: T): T {
  return withoutGradients(() => tf.clone(x));
}

/** Runs `body` without recording it, so no gradient flows through what it computes. */
export function withoutGradients<T>(body: () => T): T {
  const { recorder } = tracing;
  return recorder ? recorder.scopes.stopping(body) : offTape(body);
}

let openFreezes = 0;

/** Runs `body` with the variables that it reads held constant. Gradients still flow to its other inputs. */
export function withFrozenVariables<T>(body: () => T): T {
  const { recorder } = tracing;
  openFreezes++;
  try {
    return recorder ? recorder.scopes.freezing(body) : substituting([], body);
  } finally {
    openFreezes--;
  }
}

/** Whether this runs inside {@link withFrozenVariables}. */
export const variablesAreFrozen = (): boolean => openFreezes > 0;

/** Runs `body` with each variable standing for its partner, and held constant. This is how a target network runs. */
export function withSubstitutes<T>(pairs: readonly (readonly [tf.Variable, tf.Variable])[], body: () => T): T {
  for (const [original, substitute] of pairs) {
    const [wanted, got] = [original, substitute].map(describeArray);
    if (got !== wanted) throw new UsageError(`withSubstitutes: ${got} cannot stand for ${wanted} (${original.name}).`);
  }
  const { recorder } = tracing;
  return substituting(pairs, recorder ? () => recorder.scopes.freezing(body) : body);
}

/**
 * Like `tf.variableGrads`, for a function that returns more than its loss.
 *
 * @param compute - Returns a tensor, or a record of them.
 * @param lossOf - Picks or computes the scalar to differentiate from that result.
 */
export function withGradients<Result extends object>(
  compute: () => Result,
  lossOf: (result: Result) => tf.Tensor,
  variables: readonly tf.Variable[],
): { result: Result; value: tf.Tensor; gradients: Record<string, tf.Tensor> } {
  // variableGrads disposes everything of the forward pass that is not kept.
  let assemble!: Assemble;
  let kept: tf.Tensor[] = [];
  const forward = (): tf.Scalar => {
    const result = compute();
    kept = tensorsOf(result).map(([, tensor]) => tf.keep(stopGradient(tensor)));
    assemble = assemblerFor(result);
    return lossOf(result) as tf.Scalar;
  };
  try {
    const differentiate = (): ReturnType<typeof tf.variableGrads> => tf.variableGrads(forward, [...variables]);
    const { value, grads } = tracing.recorder ? differentiate() : withCompiledGradients(differentiate);
    return {
      result: assemble(kept.map((tensor) => tf.clone(tensor))) as Result,
      value,
      gradients: grads,
    };
  } finally {
    tf.dispose(kept);
  }
}
