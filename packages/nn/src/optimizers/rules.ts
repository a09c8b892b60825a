import * as tf from '@tensorflow/tfjs-core';
import { checkNumber, checkOptions } from '@rl/tensor/internal';
import type { Parts } from '../variables.js';
import { blend, optimizer, OPTIMIZER_OPTIONS, type Optimizer, type OptimizerOptions, type Rule } from './optimizer.js';

/* The rules are PyTorch's, down to where ε sits. */

const DECAY = { min: 0, below: 1 };

/** Options of {@link adam} and {@link adamW}. */
export interface AdamOptions extends OptimizerOptions {
  /** The decay of the mean gradient. Default 0.9. */
  readonly beta1?: number;
  /** The decay of the mean squared gradient. Default 0.999. */
  readonly beta2?: number;
  /** Added to the root of the latter. Default 1e-8. */
  readonly epsilon?: number;
}

function adamRule(name: string, options: AdamOptions): Rule<'mean' | 'square'> {
  checkOptions(name, options, [...OPTIMIZER_OPTIONS, 'beta1', 'beta2', 'epsilon']);
  const beta1 = checkNumber(name, 'beta1', options.beta1 ?? 0.9, DECAY);
  const beta2 = checkNumber(name, 'beta2', options.beta2 ?? 0.999, DECAY);
  const epsilon = checkNumber(name, 'epsilon', options.epsilon ?? 1e-8, { above: 0 });
  return {
    slots: ['mean', 'square'],
    prepare(t) {
      // 1/(1 − βᵗ). Subtracting in float32 would lose four digits on the first steps.
      const [first, second] = [beta1, beta2].map((beta) => tf.div(-1, tf.expm1(tf.mul(t, Math.log(beta)))));
      return (gradient, slots) => {
        const mean = tf.mul(blend(slots.mean, beta1, gradient), first);
        const square = tf.mul(blend(slots.square, beta2, tf.square(gradient)), second);
        return tf.div(mean, tf.add(tf.sqrt(square), epsilon));
      };
    },
  };
}

/**
 * Adam. Kingma and Ba 2015.
 *
 * @example
 * const optimizer = adam({ actor, critic }, { learningRate: 3e-4 });
 * optimizer.step(tf.variableGrads(loss, optimizer.trains).grads);
 */
export function adam(parts: Parts, options: AdamOptions): Optimizer {
  return optimizer('adam', parts, options, adamRule('adam', options));
}

/** Adam with the weight decay kept out of the moments. Loshchilov and Hutter 2019. */
export function adamW(parts: Parts, options: AdamOptions): Optimizer {
  const rule = { ...adamRule('adamW', options), decoupledDecay: true };
  return optimizer('adamW', parts, { ...options, weightDecay: options.weightDecay ?? 0.01 }, rule);
}

/** Options of {@link rmsprop}. */
export interface RmspropOptions extends OptimizerOptions {
  /** The decay of the mean squared gradient. Default 0.99. */
  readonly alpha?: number;
  /** Added to its root. Default 1e-8. */
  readonly epsilon?: number;
  /** Default 0. */
  readonly momentum?: number;
  /** Divide by the gradient's deviation instead of its root mean square. Default false. */
  readonly centered?: boolean;
}

/** RMSprop. Tieleman and Hinton 2012; the centred form is from Graves 2013. */
export function rmsprop(parts: Parts, options: RmspropOptions): Optimizer {
  checkOptions('rmsprop', options, [...OPTIMIZER_OPTIONS, 'alpha', 'epsilon', 'momentum', 'centered']);
  const alpha = checkNumber('rmsprop', 'alpha', options.alpha ?? 0.99, DECAY);
  const epsilon = checkNumber('rmsprop', 'epsilon', options.epsilon ?? 1e-8, { above: 0 });
  const momentum = checkNumber('rmsprop', 'momentum', options.momentum ?? 0, DECAY);
  const { centered } = options;
  return optimizer('rmsprop', parts, options, {
    slots: ['square', ...(centered ? (['mean'] as const) : []), ...(momentum > 0 ? (['velocity'] as const) : [])],
    prepare: () => (gradient, slots) => {
      const square = blend(slots.square, alpha, tf.square(gradient));
      // Rounding can take the variance of a steady gradient below zero.
      const variance = centered ? tf.relu(tf.sub(square, tf.square(blend(slots.mean, alpha, gradient)))) : square;
      const scaled = tf.div(gradient, tf.add(tf.sqrt(variance), epsilon));
      return momentum > 0 ? blend(slots.velocity, momentum, scaled, 1) : scaled;
    },
  });
}

/** Options of {@link sgd}. */
export interface SgdOptions extends OptimizerOptions {
  /** Default 0. */
  readonly momentum?: number;
}

/** Stochastic gradient descent: velocity ← momentum·velocity + gradient. */
export function sgd(parts: Parts, options: SgdOptions): Optimizer {
  checkOptions('sgd', options, [...OPTIMIZER_OPTIONS, 'momentum']);
  const momentum = checkNumber('sgd', 'momentum', options.momentum ?? 0, DECAY);
  return optimizer('sgd', parts, options, {
    slots: momentum > 0 ? ['velocity'] : [],
    prepare: () => (gradient, slots) => (momentum > 0 ? blend(slots.velocity, momentum, gradient, 1) : gradient),
  });
}
