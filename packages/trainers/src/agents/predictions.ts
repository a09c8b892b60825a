import * as tf from '@tensorflow/tfjs-core';
import { Categorical, rebatched, type Actor, type Distribution, type Ensemble, type Network } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { actionKind, UsageError, type Spec } from '@rl/tensor';
import { formatShape, messageOf, sameShape } from '@rl/tensor/internal';
import type { SequenceModel } from '../algorithm/sequence-model.js';
import type { EncodedObservation } from '../model/preprocessor.js';
import { batchAxes, encodeStep, mapBounded, ownState } from './acting.js';
import { actionSummary } from './action-summary.js';
import type { Agents } from './agents.js';
import type { CriticContext } from './central.js';
import type { Group } from './group.js';
import { modelledStep } from './modelled-step.js';

/* What `agent.value` and `agent.probabilities` compute, and what a replay shows of a step. */

/** The networks that one group's predictions come from. */
export interface Predictor {
  readonly actor: Actor<Distribution<Tensors>> | Network;
  readonly sequenceModel?: SequenceModel;
  readonly stateCritic?: Network;
  readonly actionCritic?: Network | Ensemble;
  readonly context?: CriticContext;
  /** What the rewards are divided by at this moment. */
  rewardScale(): number;
}

type Step = { observation: Tensors; action: Tensors; isFirst: tf.Tensor; recurrentState?: tf.Tensor };

function withShape(what: string, x: tf.Tensor, shape: readonly number[]): tf.Tensor {
  if (sameShape(x.shape, shape)) return x;
  const [wanted, given] = [shape, x.shape].map((axes) => formatShape(axes).replace(/\d+/, 'batch'));
  throw new UsageError(`${what} must be ${wanted}, but is ${given}.`);
}

/** Each prediction that a group's networks can make, as `[rows, size]`, in the units that they learn in. */
export function predict(
  { action: spec, actionSize, isContinuous }: Group,
  { actor, stateCritic, actionCritic }: Omit<Predictor, 'rewardScale'>,
  { observation, action }: { readonly observation: EncodedObservation; readonly action: Tensors },
  output = actor.apply(observation),
): Partial<Record<'value' | 'actionValues' | 'probabilities' | 'logProbability', tf.Tensor>> {
  const [rows] = observation.features.shape;
  const best = output instanceof tf.Tensor ? output : output.deterministicSample();
  const isDiscrete = actionKind(spec) === 'discrete';
  if (isDiscrete || isContinuous)
    withShape("The actor's action", best as tf.Tensor, isDiscrete ? [rows] : [rows, actionSize]);
  const oneHot = (): tf.Tensor =>
    tf.cast(tf.equal(tf.expandDims(best as tf.Tensor, 1), tf.range(0, actionSize, 1, 'int32')), 'float32');
  const probabilities = isDiscrete
    ? withShape("The actor's output", output instanceof Categorical ? output.probs() : oneHot(), [rows, actionSize])
    : undefined;
  const logProbability = output instanceof tf.Tensor ? undefined : tf.expandDims(output.logProb(action), -1);
  const policy = { probabilities, logProbability };
  if (stateCritic)
    return { ...policy, value: withShape("The critic's value", stateCritic.apply(observation), [rows, 1]) };
  if (!actionCritic) return policy;
  let mean: tf.Tensor;
  try {
    const members = [actionCritic.apply(isDiscrete ? observation : [observation, best])].flat();
    mean = withShape('Its output', tf.div(tf.addN(members), members.length), [rows, isDiscrete ? actionSize : 1]);
  } catch (cause) {
    const advice = 'The critic that build returns only serves agent.value. It must give action values, or be left out.';
    throw new UsageError(`${advice} ${messageOf(cause)}`, { cause });
  }
  if (!probabilities) return { ...policy, value: mean };
  return { ...policy, actionValues: mean, value: tf.sum(tf.mul(probabilities, mean), -1, true) };
}

/**
 * The predictions for one step of the environment, in its own units. With many agents, each is a record by group.
 *
 * @param actions - The spec of one agent's action in each group, in the environment's units.
 */
export function jointPredictions(
  { groups }: Agents,
  predictors: readonly Predictor[],
  actions: readonly Spec[],
): (step: Step) => Record<string, Tensors> {
  const widths = groups.map(
    ({ count, memory }, i) => count * ((memory ?? predictors[i].sequenceModel)?.stateSize ?? 0),
  );
  // A scale may be held in variables, which a trace cannot read.
  const rewardScales = predictors.map((predictor) => predictor.rewardScale());
  const predictAs = (group: Group, i: number, step: Step): Record<string, tf.Tensor | undefined> => {
    const { context, sequenceModel } = predictors[i];
    const own = { ...step, recurrentState: ownState(step.recurrentState, widths, i)! };
    const encoded = encodeStep(group, own);
    const { observation } = sequenceModel ? modelledStep(sequenceModel, { ...own, ...encoded }) : encoded;
    let logVolume: tf.Tensor = tf.scalar(0);
    const action = mapBounded(actions[i], group.pick(step.action), (x, { middle, half }) => {
      logVolume = tf.add(logVolume, tf.sum(tf.log(half)));
      return tf.div(tf.sub(x, middle), half);
    });
    const seen = { ...observation, ...(context && { context: context({ observation: step.observation }) }) };
    const rows = rebatched(
      { observation: seen, action: group.actionView.toLearned(action) },
      batchAxes(group, step).length,
    );
    const output = predictors[i].actor.apply(rows.observation);
    const { value, actionValues, probabilities, logProbability } = predict(group, predictors[i], rows, output);
    return {
      ...actionSummary(output, actions[i], group.isContinuous),
      value: value && tf.mul(value, rewardScales[i]),
      actionValues: actionValues && tf.mul(actionValues, rewardScales[i]),
      probabilities,
      logProbability: logProbability && tf.sub(logProbability, logVolume),
    };
  };
  return (step) => {
    const joint: Record<string, Tensors> = {};
    groups.forEach((group, i) => {
      for (const [key, x] of Object.entries(predictAs(group, i, step)))
        if (x) joint[key] = group.name === undefined ? x : { ...(joint[key] as object), [group.name]: x };
    });
    return joint;
  };
}
