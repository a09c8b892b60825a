import { adam, rmsprop } from '@rl/nn';
import { a2cLoss, reinforceLoss } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import type { Training } from '../loops/loop.js';
import { onPolicyTraining, onPolicyUpdates } from '../loops/on-policy.js';
import { A2C_PRESETS, REINFORCE_PRESETS } from '../presets/on-policy.js';
import { withDefaults } from '../settings.js';
import type { Setup } from '../setup.js';
import { ACTOR_CRITIC_SETTINGS, actorAndCritic, optimizerOptions, type ActorCriticOptions } from './actor-critic.js';

/** Options of {@link a2c}. */
export type A2cOptions = ActorCriticOptions;

/** Options of {@link reinforce}. */
export type ReinforceOptions = Omit<ActorCriticOptions, 'lambda'>;

/** One update from each batch. */
function oneUpdateEach(
  setup: Setup,
  options: Required<A2cOptions>,
  makeLoss: typeof a2cLoss,
  optimize: typeof adam | typeof rmsprop,
): Training {
  const { criticWeight, entropyWeight, normalizeAdvantage } = options;
  const passes = { ...options, epochs: 1, batchSize: options.envs * options.stepsPerEnv };
  return onPolicyTraining(setup, passes, (group) => {
    const { actor, critic } = actorAndCritic(setup, group, options);
    const settings = optimizerOptions(options, onPolicyUpdates(setup.steps, passes));
    const learner = group.learner({
      loss: makeLoss({ actor, critic, criticWeight, entropyWeight, normalizeAdvantage }),
      optimizers: [optimize(group.withMemory({ actor, critic }), settings)],
    });
    return { actor, critic, learner };
  });
}

export const A2C: Recipe<A2cOptions> = {
  name: 'a2c',
  description: 'Advantage actor-critic: one small update after every few steps',
  actions: ['discrete', 'bounded', 'unbounded', 'composite'],
  steps: 500_000,
  presets: A2C_PRESETS,
  settings: withDefaults(ACTOR_CRITIC_SETTINGS, {
    stepsPerEnv: 5,
    lambda: 1,
    learningRate: { from: 7e-4, to: 0 },
    normalizeAdvantage: false,
  }),
  build: (setup, options) => oneUpdateEach(setup, options, a2cLoss, rmsprop),
};

const { lambda: _, ...WHOLE_RETURN_SETTINGS } = ACTOR_CRITIC_SETTINGS;

export const REINFORCE: Recipe<ReinforceOptions> = {
  name: 'reinforce',
  description: 'REINFORCE with a baseline: the plain policy gradient, from whole returns',
  actions: ['discrete', 'bounded', 'unbounded', 'composite'],
  steps: 1_000_000,
  presets: REINFORCE_PRESETS,
  settings: withDefaults<ReinforceOptions>(WHOLE_RETURN_SETTINGS, {
    envs: 2,
    stepsPerEnv: 1000,
    learningRate: { from: 3e-3, to: 0 },
  }),
  build: (setup, options) => oneUpdateEach(setup, { ...options, lambda: 1 }, reinforceLoss, adam),
};

/** Advantage actor-critic with RMSprop, for any action. Mnih et al. 2016. */
export function a2c(options: A2cOptions = {}): Algorithm {
  return configure(A2C, options);
}

/** REINFORCE with a learned baseline. Only an episode that a batch cuts off is bootstrapped. Williams 1992. */
export function reinforce(options: ReinforceOptions = {}): Algorithm {
  return configure(REINFORCE, options);
}
