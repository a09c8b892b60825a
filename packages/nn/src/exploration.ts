import * as tf from '@tensorflow/tfjs-core';
import type { TensorRng } from '@rl/runtime';
import type { Schedule } from '@rl/tensor';
import { checkCount, checkNumber, checkOptions, checkSchedule } from '@rl/tensor/internal';
import { Box, UNIT_BOUNDS, type Bounds } from './distributions/bounds.js';
import { greedy } from './distributions/categorical.js';
import { checkShapeIs } from './distributions/distribution.js';
import { onlyLegal } from './masks.js';
import { tensorAt } from './schedules.js';
import { advance, counter, moduleOf, variableFrom, type Module, type Variables } from './variables.js';

/**
 * Changes a policy's actions at random. Give it to `policy`. Its schedule counts frames: the rows that it has been
 * given, over all environments. That count is its variable `frames`, and is saved with it.
 */
export interface Exploration extends Module {
  /**
   * @param isFirst - bool `[N, 1]`: which rows start an episode.
   * @param actionMask - bool `[N, actions]`: the legal ones among discrete actions. Default: all.
   */
  perturb(action: tf.Tensor, isFirst: tf.Tensor, rng: TensorRng, actionMask?: tf.Tensor): tf.Tensor;
}

function annealed(
  name: string,
  schedule: number | Schedule,
  state: Variables,
  perturb: (amount: tf.Tensor, ...step: Parameters<Exploration['perturb']>) => tf.Tensor,
): Exploration {
  const frames = counter();
  return {
    ...moduleOf(name, { frames, ...state }),
    perturb: (action, ...rest) =>
      tf.tidy(() => {
        const perturbed = perturb(tensorAt(schedule, frames), action, ...rest);
        advance(frames, action.shape[0]);
        return perturbed;
      }),
  };
}

/** With probability `epsilon`, replaces a discrete action by any legal one of the `actions`, each equally likely. */
export function epsilonGreedy(options: { readonly actions: number; readonly epsilon: number | Schedule }): Exploration {
  checkOptions('epsilonGreedy', options, ['actions', 'epsilon']);
  const actions = checkCount('epsilonGreedy', 'actions', options.actions);
  const schedule = checkSchedule('epsilonGreedy', 'epsilon', options.epsilon, { min: 0, max: 1 });
  return annealed('epsilonGreedy', schedule, {}, (epsilon, action, _isFirst, rng, mask) => {
    const random = greedy(onlyLegal(rng.uniform([...action.shape, actions]), mask));
    return tf.where(tf.less(rng.uniform(action.shape), epsilon), random, action);
  });
}

/** Options of {@link gaussianNoise}. */
export interface NoiseOptions {
  /** The size of the noise, in the actions' units. */
  readonly sigma: number | Schedule;
  /** Noisy actions are clipped to them. Default −1 to 1. */
  readonly bounds?: Bounds;
}

/** Adds independent normal noise to each dimension of a continuous action. */
export function gaussianNoise(options: NoiseOptions): Exploration {
  checkOptions('gaussianNoise', options, ['sigma', 'bounds']);
  const box = new Box('gaussianNoise', options.bounds ?? UNIT_BOUNDS);
  const schedule = checkSchedule('gaussianNoise', 'sigma', options.sigma, { min: 0 });
  return annealed('gaussianNoise', schedule, {}, (sigma, action, _isFirst, rng) => {
    return box.clip(tf.add(action, tf.mul(sigma, rng.normal(action.shape))));
  });
}

/** Options of {@link ornsteinUhlenbeck}. */
export interface OrnsteinUhlenbeckOptions extends NoiseOptions {
  /** The number of environments, each of which has its own noise. */
  readonly envs: number;
  /** The length of an action. */
  readonly size: number;
  /** The share of the noise that fades in one step. Default 0.15. */
  readonly theta?: number;
}

/** Adds noise that drifts: x ← (1 − θ)·x + σ·ε, from 0 at the start of each episode. Lillicrap et al. 2016. */
export function ornsteinUhlenbeck(options: OrnsteinUhlenbeckOptions): Exploration {
  const name = 'ornsteinUhlenbeck';
  checkOptions(name, options, ['sigma', 'bounds', 'envs', 'size', 'theta']);
  const box = new Box(name, options.bounds ?? UNIT_BOUNDS);
  const schedule = checkSchedule(name, 'sigma', options.sigma, { min: 0 });
  const theta = checkNumber(name, 'theta', options.theta ?? 0.15, { above: 0, max: 1 });
  const shape = [checkCount(name, 'envs', options.envs), checkCount(name, 'size', options.size)];
  const noise = variableFrom(() => tf.zeros(shape), false);
  return annealed(name, schedule, { noise }, (sigma, action, isFirst, rng) => {
    checkShapeIs(name, 'the action', action, shape);
    checkShapeIs(name, 'isFirst', isFirst, shape.with(1, 1));
    noise.assign(
      tf.add(tf.where(isFirst, tf.zeros(shape), tf.mul(noise, 1 - theta)), tf.mul(sigma, rng.normal(shape))),
    );
    return box.clip(tf.add(action, noise));
  });
}
