import { expectedValues, type Support } from '@rl/nn';
import { atomsOf } from '@rl/nn/internal';
import { c51Loss } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { C51_PRESETS, RAINBOW_PRESETS } from '../presets/off-policy.js';
import { withDefaults, type Check } from '../settings.js';
import { defaultsWithMemory, EPSILON_SETTINGS, Q_LEARNING_SETTINGS, qNetwork, qTraining } from './q-network.js';
import type { QLearningOptions } from './q-network.js';

/** Options of {@link c51} and {@link rainbow}. */
export interface C51Options extends QLearningOptions {
  /** The returns that can be predicted. It must span the task's discounted returns, and not much more. */
  readonly support?: Support;
}

const checkSupport: Check = (where, _name, value) => atomsOf(where, value);

export const C51: Recipe<C51Options> = {
  name: 'c51',
  description: 'Distributional Q-learning: learns the spread of returns, not only their mean',
  actions: ['discrete'],
  steps: 100_000,
  presets: C51_PRESETS,
  settings: { ...Q_LEARNING_SETTINGS, support: [{ min: -100, max: 100, atoms: 51 }, checkSupport] },
  implied: defaultsWithMemory,
  build: (setup, options) =>
    qTraining(setup, options, (group, total) => {
      const { gamma, support } = options;
      const { networks, updates } = qNetwork(group, options, total, { atoms: support.atoms });
      return {
        loss: c51Loss({ ...networks, gamma, support }),
        ...updates,
        values: expectedValues(networks.critic, support),
      };
    }),
};

export const RAINBOW: Recipe<C51Options> = {
  ...C51,
  name: 'rainbow',
  description: 'C51 with double Q-learning, a dueling head, noisy layers, n-step returns and prioritized replay',
  presets: RAINBOW_PRESETS,
  settings: withDefaults(C51.settings, {
    dueling: true,
    noise: 0.5,
    epsilon: 0,
    nSteps: 3,
    prioritized: { alpha: 0.5 },
  }),
  implied: (given: C51Options): C51Options => ({
    ...defaultsWithMemory(given),
    // Without the built-in noisy layers nothing else would explore.
    ...((given.network || given.noise === null) && { noise: null, epsilon: EPSILON_SETTINGS.epsilon[0] }),
  }),
};

/** Distributional Q-learning, for discrete actions. Bellemare et al. 2017. */
export function c51(options: C51Options = {}): Algorithm {
  return configure(C51, options);
}

/**
 * C51 with five more improvements switched on. Hessel et al. 2018. With your own `network`, or with `noise: null`,
 * `epsilon` has the default of {@link c51}.
 */
export function rainbow(options: C51Options = {}): Algorithm {
  return configure(RAINBOW, options);
}
