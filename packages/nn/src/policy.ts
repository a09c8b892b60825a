import * as tf from '@tensorflow/tfjs-core';
import { keyedRng, type Tensors } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkChoice } from '@rl/tensor/internal';
import type { Actor, ActorLike } from './actors.js';
import type { Distribution } from './distributions/distribution.js';
import type { Exploration } from './exploration.js';
import { actionMask } from './masks.js';
import { asNetwork, type Network, type NetworkLike } from './networks/network.js';

/** Whether a policy explores, or always takes its best guess. */
export type PolicyMode = 'random' | 'deterministic';

/** What a collector gives a policy, for N environments. */
export type PolicyTensors = {
  readonly observation: Tensors;
  /** bool `[N, 1]`. The observation starts an episode. */
  readonly isFirst: tf.Tensor;
  /** int32 `[N, 2]`. Each row's random bits. */
  readonly key: tf.Tensor;
  /** `[N, 1]`. The steps that the policy has taken. Without it, exploration counts them in a variable of its own. */
  readonly policySteps?: tf.Tensor;
  /** What the policy gave under this key on the step before. Without it, exploration keeps its own memory and count. */
  readonly recurrentState?: tf.Tensor;
};

/** What a policy answers. */
export type ActionTensors<Action extends Tensors = tf.Tensor> = {
  readonly action: Action;
  /** `[N, 1]`, from a policy that samples its actor. */
  readonly actionLogProb?: tf.Tensor;
  /** `[N, size]`, from a policy that remembers: what to give it on the next step. */
  readonly recurrentState?: tf.Tensor;
};

/** Chooses actions. Give it to `compile` or `traceProgram`. */
export type PolicyFunction<Action extends Tensors = tf.Tensor> = (input: PolicyTensors) => ActionTensors<Action>;

/**
 * An actor's policy. In `random` mode each row's draws come from its own key: the sample of a distribution, the noise
 * of noisy layers, and the exploration. In `deterministic` mode all three are off.
 *
 * @param actor - Gives a distribution, or the action itself.
 */
export function policy(actor: ActorLike | NetworkLike, mode: PolicyMode, exploration?: Exploration): PolicyFunction;
export function policy(actor: ActorLike<Distribution<Tensors>>, mode: PolicyMode): PolicyFunction<Tensors>;
export function policy(
  actor: ActorLike<Distribution<Tensors>> | NetworkLike,
  mode: PolicyMode,
  exploration?: Exploration,
): PolicyFunction<Tensors> {
  checkChoice('policy', 'mode', mode, ['random', 'deterministic']);
  const network: Network<tf.Tensor | Distribution<Tensors>> = asNetwork(actor as NetworkLike);
  const { heldNoise } = actor as Actor;
  if (heldNoise && exploration)
    throw new UsageError('policy: this actor has noise of its own. Remove the exploration.');
  const best = ({ observation }: PolicyTensors): ActionTensors<Tensors> => {
    const output = network.apply(observation);
    return { action: output instanceof tf.Tensor ? output : output.deterministicSample() };
  };
  const exploring = ({
    observation,
    isFirst,
    key,
    policySteps,
    recurrentState,
  }: PolicyTensors): ActionTensors<Tensors> => {
    const rng = keyedRng(key);
    if (heldNoise) {
      if (!recurrentState)
        throw new UsageError(`policy: this actor keeps its noise in a recurrentState of [N, ${heldNoise.stateSize}].`);
      const { value, logProb, ...kept } = heldNoise.sample({ observation, isFirst, recurrentState }, rng);
      return { action: value, actionLogProb: tf.expandDims(logProb, -1), ...kept };
    }
    const output = network.apply(observation, { rng });
    const { value, logProb } = output instanceof tf.Tensor ? { value: output, logProb: undefined } : output.sample(rng);
    // An action that exploration may have changed no longer has the actor's probability.
    if (exploration) {
      if (!(value instanceof tf.Tensor)) throw new UsageError('policy: exploration cannot change a composite action.');
      const step = [value, isFirst, rng, actionMask(observation)] as const;
      const isKept = policySteps && (recurrentState || exploration.stateSize === 0);
      return isKept
        ? exploration.perturbFrom({ policySteps, recurrentState }, ...step)
        : { action: exploration.perturb(...step) };
    }
    return logProb ? { action: value, actionLogProb: tf.expandDims(logProb, -1) } : { action: value };
  };
  return (input) => tf.tidy(() => (mode === 'random' ? exploring(input) : best(input)));
}
