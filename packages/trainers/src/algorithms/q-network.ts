import { adam, dueling, epsilonGreedy, hardUpdate, policy } from '@rl/nn';
import type { Network, PolicyFunction } from '@rl/nn';
import type { Updates } from '../learner.js';
import { annealed, count, flag, orNull, positive, scheduleOver, type Annealed, type SettingsOf } from '../settings.js';
import { NETWORK_SETTINGS, type NetworkOptions, type Setup } from '../setup.js';

/* What the algorithms with one network of discrete action values share. */

/** The options of that network and its training. */
export interface QNetworkOptions extends NetworkOptions {
  readonly learningRate?: Annealed;
  /** The limit of the gradients' joint norm, or null for none. */
  readonly maxGradientNorm?: number | null;
  /** The updates between two copies to the target network. More is steadier, and spreads rewards more slowly. */
  readonly targetPeriod?: number;
  /** Learn the state's value apart from each action's advantage. */
  readonly dueling?: boolean;
}

export const Q_NETWORK_SETTINGS: SettingsOf<QNetworkOptions> = {
  ...NETWORK_SETTINGS,
  learningRate: [{ from: 1e-3, to: 0 }, annealed({ min: 0 })],
  maxGradientNorm: [10, orNull(positive)],
  targetPeriod: [100, count],
  dueling: [false, flag],
};

/** How such an algorithm explores. */
export interface EpsilonOptions {
  /** The chance of a random action. */
  readonly epsilon?: Annealed;
  /** σ₀ of noisy layers, which learn how much to explore, or null for plain layers. */
  readonly noise?: number | null;
}

export const EPSILON_SETTINGS: SettingsOf<EpsilonOptions> = {
  epsilon: [{ from: 1, to: 0.05, fraction: 0.2 }, annealed({ min: 0, max: 1 })],
  noise: [null, orNull(positive)],
};

/** The network, with `atoms` outputs for each action, its target, and what updates the two. */
export function qNetwork(
  setup: Setup,
  options: Required<QNetworkOptions> & EpsilonOptions,
  updates: number,
  atoms = 1,
): { networks: { critic: Network; targetCritic: Network }; updates: Updates } {
  const outputs = (setup.actionSize + Number(options.dueling)) * atoms;
  const body = setup.network('critic', { outputs, noise: options.noise ?? undefined });
  const critic = options.dueling ? dueling(body, { atoms }) : body;
  const targetCritic = setup.target('critic', critic);
  const learningRate = scheduleOver(options.learningRate, updates);
  return {
    networks: { critic, targetCritic },
    updates: {
      optimizers: [adam({ critic }, { learningRate, maxGradientNorm: options.maxGradientNorm ?? undefined })],
      after: [hardUpdate(critic, targetCritic, { period: options.targetPeriod })],
    },
  };
}

/** The ε-greedy policy of a greedy actor. ε is annealed over the steps after the warm-up. */
export function exploringPolicy(
  setup: Setup,
  options: Required<EpsilonOptions> & { warmupSteps: number },
  actor: Network,
): PolicyFunction {
  const epsilon = scheduleOver(options.epsilon, setup.steps - options.warmupSteps);
  return policy(actor, 'random', setup.own('exploration', epsilonGreedy({ actions: setup.actionSize, epsilon })));
}
