import { adam, policy } from '@rl/nn';
import { ppoLoss, type PpoBatch } from '@rl/objectives';
import { configure, type Algorithm, type Recipe } from '../algorithm.js';
import { onPolicyLoop, onPolicyUpdates } from '../loops/on-policy.js';
import { PPO_PRESETS } from '../presets/on-policy.js';
import { annealed, count, flag, scheduleOver, type Annealed } from '../settings.js';
import { ACTOR_CRITIC_SETTINGS, actorAndCritic, type ActorCriticOptions } from './actor-critic.js';

/** Options of {@link ppo}. */
export interface PpoOptions extends ActorCriticOptions {
  /** Passes over each collected batch. More needs fewer steps, but strays further from the policy that collected. */
  readonly epochs?: number;
  /** The rows of one update. */
  readonly batchSize?: number;
  /** How far one batch may change an action's probability. */
  readonly clipEpsilon?: Annealed;
  /** Standardise the advantages within each minibatch. */
  readonly normalizeAdvantage?: boolean;
}

export const PPO: Recipe<PpoOptions> = {
  name: 'ppo',
  description: 'Proximal policy optimisation: the robust first choice',
  actions: ['discrete', 'bounded', 'unbounded'],
  steps: 300_000,
  presets: PPO_PRESETS,
  settings: {
    ...ACTOR_CRITIC_SETTINGS,
    epochs: [10, count],
    batchSize: [256, count],
    clipEpsilon: [0.2, annealed({ min: 0 })],
    normalizeAdvantage: [true, flag],
  },
  build(setup, options) {
    const { criticWeight, entropyWeight, normalizeAdvantage } = options;
    const { actor, critic } = actorAndCritic(setup, options);
    const updates = onPolicyUpdates(setup.steps, options);
    const clipEpsilon = scheduleOver(options.clipEpsilon, updates);
    const loss = ppoLoss({ actor, critic, clipEpsilon, criticWeight, entropyWeight, normalizeAdvantage });
    const optimizer = adam(
      { actor, critic },
      {
        learningRate: scheduleOver(options.learningRate, updates),
        epsilon: 1e-5,
        maxGradientNorm: options.maxGradientNorm ?? undefined,
      },
    );
    const learner = setup.learner<PpoBatch>({ loss, optimizers: [optimizer] });
    return { loop: onPolicyLoop(setup, options, { actor, critic, learner }), policy: policy(actor, 'deterministic') };
  },
};

/** Proximal policy optimisation, for discrete and continuous actions. Schulman et al. 2017. */
export function ppo(options: PpoOptions = {}): Algorithm {
  return configure(PPO, options);
}
