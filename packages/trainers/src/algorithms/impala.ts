import { adam } from '@rl/nn';
import { a2cLoss, vtrace } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import type { Group } from '../group.js';
import { onPolicyTraining, onPolicyUpdates, type Estimator, type OnPolicyParts } from '../loops/on-policy.js';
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
  actions: ['discrete', 'bounded', 'unbounded', 'composite'],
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
    const estimator: Estimator = (steps, logProbs) =>
      vtrace({ ...steps, ...logProbs() }, { gamma, maxRho, maxTrace, timeAxis: 1 });
    const build = (group: Group): OnPolicyParts => {
      const { actor, critic } = actorAndCritic(setup, group, passes);
      const settings = optimizerOptions(passes, onPolicyUpdates(setup.steps, passes));
      const learner = group.learner({
        loss: a2cLoss({ actor, critic, criticWeight, entropyWeight, normalizeAdvantage }),
        optimizers: [adam(group.withMemory({ actor, critic }), settings)],
      });
      return { actor, critic, learner, estimator };
    };
    return onPolicyTraining(setup, passes, build, true);
  },
};

/**
 * IMPALA, for any action: workers run free on weights that are a few updates old, and V-trace
 * corrects for that. Espeholt et al. 2018. With workers, a seed does not repeat a run.
 */
export function impala(options: ImpalaOptions = {}): Algorithm {
  return configure(IMPALA, options);
}
