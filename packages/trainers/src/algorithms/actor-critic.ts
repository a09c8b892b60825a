import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor, normalActor, orthogonal, type Actor, type Network } from '@rl/nn';
import { moduleOf, variableFrom } from '@rl/nn/internal';
import { annealed, nonNegative, number, orNull, positive, type Annealed, type SettingsOf } from '../settings.js';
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
  /** For continuous actions: the first standard deviation, in units of half the action's range. */
  readonly initialScale?: number;
}

export const ACTOR_CRITIC_SETTINGS: SettingsOf<ActorCriticOptions> = {
  ...NETWORK_SETTINGS,
  ...ON_POLICY_SETTINGS,
  activation: ['tanh', NETWORK_SETTINGS.activation[1]],
  normalizeObservation: [true, NETWORK_SETTINGS.normalizeObservation[1]],
  learningRate: [{ from: 1e-3, to: 0 }, annealed({ min: 0 })],
  entropyWeight: [0, nonNegative],
  criticWeight: [0.5, positive],
  maxGradientNorm: [0.5, orNull(positive)],
  initialScale: [1, number({ min: 1e-4 })],
};

/** A categorical or a normal actor that starts close to uniform or centred, and a separate critic of states. */
export function actorAndCritic(
  setup: Setup,
  { initialScale }: Required<ActorCriticOptions>,
): { actor: Actor; critic: Network } {
  const body = setup.network('actor', { outputs: setup.actionSize, initializer: orthogonal({ outputGain: 0.01 }) });
  const critic = setup.network('critic', { outputs: 1, initializer: orthogonal() });
  if (setup.action.kind === 'categorical') return { actor: categoricalActor(body), critic };
  const scale = variableFrom(() => tf.fill([setup.actionSize], Math.log(initialScale)), true);
  setup.own('scale', moduleOf('the scale', { logScale: scale }));
  return { actor: normalActor(body, { scale }), critic };
}
