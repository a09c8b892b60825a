import { expectedValues, greedyActor, policy, type Support } from '@rl/nn';
import { atomsOf } from '@rl/nn/internal';
import { c51Loss } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { offPolicyLoop, offPolicyUpdates, type OffPolicyOptions } from '../loops/off-policy.js';
import { C51_PRESETS, RAINBOW_PRESETS } from '../presets/off-policy.js';
import { withDefaults, type Check } from '../settings.js';
import { DQN_REPLAY_SETTINGS } from './dqn.js';
import { EPSILON_SETTINGS, exploringPolicy, Q_NETWORK_SETTINGS, qNetwork } from './q-network.js';
import type { EpsilonOptions, QNetworkOptions } from './q-network.js';

/** Options of {@link c51} and {@link rainbow}. */
export interface C51Options extends QNetworkOptions, EpsilonOptions, OffPolicyOptions {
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
  settings: {
    ...Q_NETWORK_SETTINGS,
    ...EPSILON_SETTINGS,
    ...DQN_REPLAY_SETTINGS,
    support: [{ min: -100, max: 100, atoms: 51 }, checkSupport],
  },
  build(setup, options) {
    const { gamma, support } = options;
    const { networks, updates } = qNetwork(setup, options, offPolicyUpdates(setup.steps, options), support.atoms);
    const learner = setup.learner({ loss: c51Loss({ ...networks, gamma, support }), ...updates });
    const actor = greedyActor(expectedValues(networks.critic, support));
    const loop = offPolicyLoop(setup, options, { learner, exploring: exploringPolicy(setup, options, actor) });
    return { loop, policy: policy(actor, 'deterministic') };
  },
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
  // Without the built-in noisy layers nothing else would explore.
  implied: ({ network, noise }: C51Options): C51Options =>
    network || noise === null ? { noise: null, epsilon: EPSILON_SETTINGS.epsilon[0] } : {},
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
