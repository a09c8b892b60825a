import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor, normalActor, orthogonal, type Actor, type Network, type OptimizerOptions } from '@rl/nn';
import { moduleOf, variableFrom } from '@rl/nn/internal';
import {
  annealed,
  flag,
  nonNegative,
  number,
  orNull,
  positive,
  scheduleOver,
  withDefaults,
  type Annealed,
  type SettingsOf,
} from '../settings.js';
import { ON_POLICY_SETTINGS, type OnPolicyOptions } from '../loops/on-policy.js';
import { NETWORK_SETTINGS, type NetworkOptions, type Setup } from '../setup.js';

/** The options that the policy-gradient algorithms share. */
export interface ActorCriticOptions extends NetworkOptions, OnPolicyOptions {
  readonly learningRate?: Annealed;
  /** The weight of the entropy bonus. Raise it if the policy settles too early. */
  readonly entropyWeight?: number;
  /** The weight of the critic's loss. */
  readonly criticWeight?: number;
  /** The limit of the gradients' joint norm, or null for none. */
  readonly maxGradientNorm?: number | null;
  /** Standardise the advantages within each update. */
  readonly normalizeAdvantage?: boolean;
  /** For continuous actions: the first standard deviation, in units of half the action's range. */
  readonly initialScale?: number;
}

export const ACTOR_CRITIC_SETTINGS: SettingsOf<ActorCriticOptions> = {
  ...withDefaults(NETWORK_SETTINGS, { activation: 'tanh', normalizeObservation: true }),
  ...ON_POLICY_SETTINGS,
  learningRate: [{ from: 1e-3, to: 0 }, annealed({ min: 0 })],
  entropyWeight: [0, nonNegative],
  criticWeight: [0.5, positive],
  maxGradientNorm: [0.5, orNull(positive)],
  normalizeAdvantage: [true, flag],
  initialScale: [1, number({ min: 1e-4 })],
};

/** A categorical actor, or a normal one with a free deviation, that starts close to uniform or centred. */
export function stochasticActor(setup: Setup, initialScale = 1): Actor {
  const body = setup.network('actor', { outputs: setup.actionSize, initializer: orthogonal({ outputGain: 0.01 }) });
  if (setup.action.kind === 'categorical') return categoricalActor(body);
  const scale = variableFrom(() => tf.fill([setup.actionSize], Math.log(initialScale)), true);
  setup.own('scale', moduleOf('the scale', { logScale: scale }));
  return normalActor(body, { scale });
}

/** Such an actor, and a separate critic of states. */
export function actorAndCritic(
  setup: Setup,
  { initialScale }: Required<ActorCriticOptions>,
): { actor: Actor; critic: Network } {
  return {
    actor: stochasticActor(setup, initialScale),
    critic: setup.network('critic', { outputs: 1, initializer: orthogonal() }),
  };
}

export function optimizerOptions(
  options: Required<ActorCriticOptions>,
  updates: number,
): OptimizerOptions & { epsilon: number } {
  return {
    learningRate: scheduleOver(options.learningRate, updates),
    epsilon: 1e-5,
    maxGradientNorm: options.maxGradientNorm ?? undefined,
  };
}
