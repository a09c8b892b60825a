import * as tf from '@tensorflow/tfjs-core';
import { checkNumber } from '@rl/tensor/internal';

/** Gradients by their variables' tfjs names, as `tf.variableGrads` gives them. */
export type Gradients = Readonly<Record<string, tf.Tensor>>;

/** The L2 norm of all the gradients together. */
export function gradientNorm(gradients: Gradients): tf.Tensor {
  return tf.tidy(() => tf.sqrt(tf.addN(Object.values(gradients).map((gradient) => tf.sum(tf.square(gradient))))));
}

/** Scales all the gradients by min(1, maxNorm / (norm + 1e-6)). `norm` is their norm before that. */
export function clipGradientNorm(gradients: Gradients, maxNorm: number): { gradients: Gradients; norm: tf.Tensor } {
  checkNumber('clipGradientNorm', 'maxNorm', maxNorm, { above: 0 });
  return tf.tidy(() => {
    const norm = gradientNorm(gradients);
    const factor = tf.minimum(tf.div(maxNorm, tf.add(norm, 1e-6)), 1);
    return {
      gradients: Object.fromEntries(Object.entries(gradients).map(([name, g]) => [name, tf.mul(g, factor)])),
      norm,
    };
  });
}
