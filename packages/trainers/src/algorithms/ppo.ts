import { adam } from '@rl/nn';
import { klPenalty, ppoKlLoss, ppoLoss } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { onPolicyTraining, onPolicyUpdates } from '../loops/on-policy.js';
import { PPO_PRESETS } from '../presets/on-policy.js';
import { annealed, count, orNull, positive, scheduleOver, type Annealed } from '../settings.js';
import { ACTOR_CRITIC_SETTINGS, actorAndCritic, optimizerOptions, type ActorCriticOptions } from './actor-critic.js';

/** Options of {@link ppo}. */
export interface PpoOptions extends ActorCriticOptions {
  /** Passes over each collected batch. More needs fewer steps, but strays further from the policy that collected. */
  readonly epochs?: number;
  /** The steps of one update. With memory it is rounded up to whole sequences. */
  readonly batchSize?: number;
  /** How far one batch may change an action's probability. */
  readonly clipEpsilon?: Annealed;
  /** Replaces clipping by a penalty that adapts to keep each batch's KL divergence near this, or null to clip. */
  readonly klTarget?: number | null;
}

/** β adapts on every minibatch, not once a batch as in the paper, so it takes smaller steps. */
const KL_STEPS = { increase: 1.1, decrease: 1 / 1.1 };

export const PPO: Recipe<PpoOptions> = {
  name: 'ppo',
  description: 'Proximal policy optimisation: the robust first choice',
  actions: ['discrete', 'bounded', 'unbounded', 'composite'],
  steps: 300_000,
  presets: PPO_PRESETS,
  settings: {
    ...ACTOR_CRITIC_SETTINGS,
    epochs: [10, count],
    batchSize: [256, count],
    clipEpsilon: [0.2, annealed({ min: 0 })],
    klTarget: [null, orNull(positive)],
  },
  replaces: { klTarget: ['clipEpsilon'] },
  build: (setup, options) =>
    onPolicyTraining(setup, options, (group) => {
      const { criticWeight, entropyWeight, normalizeAdvantage } = options;
      const { actor, critic } = actorAndCritic(setup, group, options);
      const updates = onPolicyUpdates(setup.steps, options);
      const shared = { actor, critic, criticWeight, entropyWeight, normalizeAdvantage };
      const optimizers = [adam(group.withMemory({ actor, critic }), optimizerOptions(options, updates))];
      const penalty = options.klTarget === null ? undefined : klPenalty({ target: options.klTarget, ...KL_STEPS });
      const learner = penalty
        ? group.learner({ loss: ppoKlLoss({ ...shared, penalty }), optimizers, after: [penalty] })
        : group.learner({
            loss: ppoLoss({ ...shared, clipEpsilon: scheduleOver(options.clipEpsilon, updates) }),
            optimizers,
          });
      return { actor, critic, learner, withOldPolicy: penalty !== undefined };
    }),
};

/** Proximal policy optimisation, for any action. Schulman et al. 2017. */
export function ppo(options: PpoOptions = {}): Algorithm {
  return configure(PPO, options);
}
