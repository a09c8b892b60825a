import * as tf from '@tensorflow/tfjs-core';
import { option, parseOptions, schema } from '@rl/tensor';

/** How a planner moves its normal distribution over plans towards the candidates that did well. */
export interface PlanningMethod {
  /** From the candidates' returns, `[rows, candidates]`, to weights of that shape, which sum to 1 in each row. */
  weights(returns: tf.Tensor): tf.Tensor;
  /** Whether the deviation is fitted to the weighted candidates, as the mean always is. */
  readonly fitsDeviation: boolean;
  /** How many candidates get a weight, if not all. */
  readonly elites?: number;
}

/** Bool `[rows, candidates]`: the highest `count` of each row. A tie goes to the first. */
function isElite(returns: tf.Tensor, count: number): tf.Tensor {
  const places = tf.range(0, returns.shape[1]!, 1, 'int32');
  return tf.any(tf.equal(tf.expandDims(tf.topk(returns, count).indices, 2), places), 1);
}

/** Options of {@link cem}. */
export interface CemOptions {
  /** How many of the best candidates count. Default 16. */
  readonly elites?: number;
}

/**
 * The cross-entropy method (Rubinstein 1999): the mean and the deviation become those of the k best candidates,
 * μ = Σ aᵢ / k and σ² = Σ (aᵢ − μ)² / k. That is the fit of highest likelihood; TorchRL divides σ² by k − 1.
 */
export function cem(options: CemOptions = {}): PlanningMethod {
  const { elites } = parseOptions('cem', { elites: option(schema.count, 16) }, options);
  return {
    weights: (returns) => tf.div(tf.cast(isElite(returns, elites), 'float32'), elites),
    fitsDeviation: true,
    elites,
  };
}

/** Options of {@link mppi}. */
export interface MppiOptions {
  /** λ, in units of return. A lower one trusts the best candidate more. Default 1. */
  readonly temperature?: number;
  /** With this, only so many of the best count, and the deviation is fitted too, as in TD-MPC and TorchRL. */
  readonly elites?: number;
}

const MPPI_OPTIONS = { temperature: option(schema.positive, 1), elites: schema.optional(schema.count) };

/**
 * Model predictive path integral control (Williams et al. 2017): μ = Σ wᵢ·aᵢ with wᵢ ∝ exp(Rᵢ / λ), and a deviation that
 * stays as it is. Any cost of the actions is part of the reward. TorchRL's `temperature` is 1 / λ.
 */
export function mppi(options: MppiOptions = {}): PlanningMethod {
  const { temperature, elites } = parseOptions('mppi', MPPI_OPTIONS, options);
  return {
    weights(returns) {
      const all = tf.exp(tf.div(tf.sub(returns, tf.max(returns, 1, true)), temperature));
      const kept = elites === undefined ? all : tf.where(isElite(returns, elites), all, tf.zerosLike(all));
      return tf.div(kept, tf.sum(kept, 1, true));
    },
    fitsDeviation: elites !== undefined,
    elites,
  };
}
