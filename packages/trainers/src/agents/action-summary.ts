import * as tf from '@tensorflow/tfjs-core';
import { Bernoulli, Categorical, Hybrid, Normal, TanhNormal, type Distribution } from '@rl/nn';
import { Joint } from '@rl/nn/internal';
import { clamp, type Tensors } from '@rl/runtime';
import { actionKind, type Spec } from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';
import { actionParts } from './action-view.js';

/* What a replay shows of a policy's distribution, where the action is more than one discrete choice. */

type Output = tf.Tensor | Distribution<Tensors>;

/** About the largest float32, for a number without bounds. */
const NO_BOUND = 3.4e38;

const joined = (columns: tf.Tensor[]): tf.Tensor => (columns.length === 1 ? columns[0] : tf.concat(columns, 1));

/** Brings a row of a policy's floats, whose bounds are at ±1, into the environment's units. */
function toEnvUnits(row: tf.Tensor, action: Spec): tf.Tensor {
  const columns = leafSpecs(action).flatMap(([, leaf]) => {
    if (leaf.kind === 'unbounded' || (leaf.kind === 'bounded' && actionKind(leaf) !== 'bounded'))
      return Array.from({ length: leaf.size }, () => ({ low: -NO_BOUND, high: NO_BOUND, half: 1 }));
    if (leaf.kind !== 'bounded') return [];
    return leaf.low.map((low, i) => ({ low, high: leaf.high[i], half: (leaf.high[i] - low) / 2 }));
  });
  const [low, high, half] = (['low', 'high', 'half'] as const).map((key) => tf.tensor1d(columns.map((at) => at[key])));
  const middle = tf.tensor1d(columns.map((at) => (at.low + at.high) / 2));
  return clamp(tf.add(middle, tf.mul(half, row)), low, high);
}

/** The greedy floats. A normal policy, squashed or not, also has a spread: half the way from its action at −σ to that at +σ. */
function meanAndSpread(parts: readonly Output[], action: Spec): { actionMean: tf.Tensor; actionSpread?: tf.Tensor } {
  const greedy = parts.map((part) => (part instanceof tf.Tensor ? part : (part.deterministicSample() as tf.Tensor)));
  const actionMean = toEnvUnits(joined(greedy), action);
  if (!parts.every((part) => part instanceof Normal || part instanceof TanhNormal)) return { actionMean };
  const [below, above] = [tf.sub, tf.add].map((move) => {
    const moved = parts.map((part) => {
      const { loc, scale } = part.parameters();
      return part.withParameters({ loc: move(loc, scale), scale }).deterministicSample();
    });
    return toEnvUnits(joined(moved), action);
  });
  return { actionMean, actionSpread: tf.mul(tf.sub(above, below), 0.5) };
}

/** From the probabilities of all combinations, in which the last element counts fastest, to those of each element. */
function marginals(combinations: tf.Tensor, counts: readonly number[]): tf.Tensor[] {
  const [rows] = combinations.shape;
  return counts.map((count, i) => {
    const later = counts.slice(i + 1).reduce((a, b) => a * b, 1);
    return tf.sum(tf.reshape(combinations, [rows, -1, count, later]), [1, 3]);
  });
}

function choiceProbabilities(part: Categorical | Bernoulli): tf.Tensor {
  const probabilities = part.probs();
  if (part instanceof Categorical) return probabilities;
  return tf.reshape(tf.stack([tf.sub(1, probabilities), probabilities], 2), [probabilities.shape[0], -1]);
}

/**
 * Each is `[rows, size]`, and only there if the actor can give it. `actionMean` and `actionSpread` have a column for each
 * float of the action, in the environment's units. `partProbabilities` has one for each choice of each discrete element.
 *
 * @param output - What the actor gives.
 * @param action - One agent's, in the environment's units.
 * @param isFlat - Whether the algorithm takes the action as one row of floats.
 */
export function actionSummary(
  output: Output,
  action: Spec,
  isFlat: boolean,
): Partial<Record<'actionMean' | 'actionSpread' | 'partProbabilities', tf.Tensor>> {
  if (actionKind(action) === 'discrete') return {};
  const counts = actionParts(action).flatMap((part) => part.counts ?? []);
  if (counts.length === 0 && isFlat) return meanAndSpread([output], action);
  const parts: readonly Output[] =
    output instanceof Joint
      ? output.parts
      : output instanceof Hybrid
        ? [output.choice, ...(output.amounts ? [output.amounts] : [])]
        : [output];
  const choices = parts.filter((part) => part instanceof Categorical || part instanceof Bernoulli);
  const floats = parts.filter((part) => part instanceof Normal || part instanceof TanhNormal);
  const each =
    output instanceof Joint
      ? choices.map(choiceProbabilities)
      : choices.flatMap((part) => (part instanceof Categorical ? marginals(part.probs(), counts) : []));
  return {
    ...(floats.length > 0 && meanAndSpread(floats, action)),
    ...(each.length > 0 && { partProbabilities: joined(each) }),
  };
}
