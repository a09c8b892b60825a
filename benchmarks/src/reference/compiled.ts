import * as tf from '@tensorflow/tfjs-core';
import { compile, type TensorRng } from '@rl/runtime';
import { formatShape, sameShape } from '@rl/tensor/internal';
import type { Case, Outputs } from './case.js';

/** A case's inputs or outputs as tensors, under joined keys. */
export type Named = Record<string, tf.Tensor>;

/** Compiles a function on the current runtime, and runs it once on a case's inputs. */
export function runCompiled({ inputs }: Case, fn: (inputs: Named) => Partial<Named>): Outputs {
  const compiled = compile(fn as (inputs: Named) => Named);
  try {
    return compiled(inputs);
  } finally {
    compiled.close();
  }
}

/** A generator that answers each draw with the case's input of that shape. */
export function givenDraws({ noise, noiseRepeated, randomActions, criticSubset }: Named): TensorRng {
  const given = (shape: readonly number[], ...candidates: (tf.Tensor | undefined)[]): tf.Tensor => {
    const found = candidates.find((candidate) => candidate && sameShape(candidate.shape, shape));
    if (!found) throw new Error(`The case has no draw of ${formatShape(shape)}.`);
    return found;
  };
  return {
    normal: (shape) => given(shape, noise, noiseRepeated),
    uniform(shape) {
      // The cases' uniform draws are on [−1, 1], and a subset is those critics whose draws are the lowest.
      if (!criticSubset) return tf.div(tf.add(given(shape, randomActions), 1), 2);
      return tf.where(
        tf.any(tf.equal(tf.expandDims(criticSubset, 1), tf.range(0, shape[0], 1, 'int32')), 0),
        0.25,
        0.75,
      );
    },
  };
}
