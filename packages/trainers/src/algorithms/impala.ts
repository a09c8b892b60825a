import * as tf from '@tensorflow/tfjs-core';
import { adam, policy } from '@rl/nn';
import { a2cLoss, vtrace } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { onPolicyLoop, onPolicyUpdates, type Estimator } from '../loops/on-policy.js';
import { IMPALA_PRESETS } from '../presets/impala.js';
import { positive, withDefaults } from '../settings.js';
import { ACTOR_CRITIC_SETTINGS, actorAndCritic, optimizerOptions, type ActorCriticOptions } from './actor-critic.js';

/** Options of {@link impala}. `envs` is the number of environments in each worker. */
export interface ImpalaOptions extends Omit<ActorCriticOptions, 'lambda'> {
  /** ρ̄, the limit of a step's importance weight. Higher corrects more for old weights, with more noise. */
  readonly maxRho?: number;
  /** c̄, the limit of the weight with which later errors flow back. Lower trusts the critic more. */
  readonly maxTrace?: number;
}

const { lambda: _, ...SHARED_SETTINGS } = ACTOR_CRITIC_SETTINGS;

export const IMPALA: Recipe<ImpalaOptions> = {
  name: 'impala',
  description: 'Actor-critic whose workers never wait for the learner, corrected by V-trace',
  actions: ['discrete', 'bounded', 'unbounded'],
  freeRunning: true,
  steps: 1_000_000,
  presets: IMPALA_PRESETS,
  settings: withDefaults<ImpalaOptions>(
    { ...SHARED_SETTINGS, maxRho: [1, positive], maxTrace: [1, positive] },
    { stepsPerEnv: 20, normalizeAdvantage: false },
  ),
  build(setup, options) {
    const { gamma, maxRho, maxTrace, criticWeight, entropyWeight, normalizeAdvantage } = options;
    const passes = { ...options, lambda: 1, epochs: 1, batchSize: options.envs * options.stepsPerEnv };
    const { actor, critic } = actorAndCritic(setup, passes);
    const learner = setup.learner({
      loss: a2cLoss({ actor, critic, criticWeight, entropyWeight, normalizeAdvantage }),
      optimizers: [adam({ actor, critic }, optimizerOptions(passes, onPolicyUpdates(setup.steps, passes)))],
    });
    const estimator: Estimator = (steps, { observation, action, actionLogProb }) => {
      const flat = setup.action.kind === 'categorical' ? action : tf.reshape(action, [...action.shape.slice(0, 2), -1]);
      const logProb = tf.expandDims(actor.apply(setup.encoded(observation)).logProb(flat), -1);
      return vtrace({ ...steps, logProb, actionLogProb }, { gamma, maxRho, maxTrace });
    };
    const loop = onPolicyLoop(setup, passes, { actor, critic, learner, estimator, freeRunning: true });
    return { loop, policy: policy(actor, 'deterministic') };
  },
};

/**
 * IMPALA, for discrete and continuous actions: workers run free on weights that are a few updates old, and V-trace
 * corrects for that. Espeholt et al. 2018. With workers, a seed does not repeat a run.
 */
export function impala(options: ImpalaOptions = {}): Algorithm {
  return configure(IMPALA, options);
}
