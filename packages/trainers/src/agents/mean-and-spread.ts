import * as tf from '@tensorflow/tfjs-core';
import { Normal, TanhNormal, type Distribution } from '@rl/nn';
import { clamp, type Tensors } from '@rl/runtime';
import { actionKind, type Spec } from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';

/** The largest float32, for a number without bounds. */
const NO_BOUND = 3.4e38;

/** Brings a row of a policy's floats, whose bounds are at ±1, into the environment's units. */
function toEnvUnits(row: tf.Tensor, action: Spec): tf.Tensor {
  const columns = leafSpecs(action).flatMap(([, leaf]) =>
    leaf.kind === 'bounded' && actionKind(leaf) === 'bounded'
      ? leaf.low.map((low, i) => ({ low, high: leaf.high[i], half: (leaf.high[i] - low) / 2 }))
      : Array.from({ length: leaf.size }, () => ({ low: -NO_BOUND, high: NO_BOUND, half: 1 })),
  );
  const each = (value: (column: (typeof columns)[number]) => number): tf.Tensor => tf.tensor1d(columns.map(value));
  const middle = each(({ low, high }) => (low + high) / 2);
  const scaled = tf.add(
    middle,
    tf.mul(
      each(({ half }) => half),
      row,
    ),
  );
  return clamp(
    scaled,
    each(({ low }) => low),
    each(({ high }) => high),
  );
}

/**
 * Where a continuous action lies, as `[rows, size]` in the environment's units. `actionMean` is the greedy action. Only a
 * normal policy, squashed or not, has an `actionSpread`: half the way from its action at −σ to that at +σ.
 *
 * @param output - What the actor gives.
 */
export function meanAndSpread(
  output: tf.Tensor | Distribution<Tensors>,
  action: Spec,
): { actionMean?: tf.Tensor; actionSpread?: tf.Tensor } {
  if (leafSpecs(action).some(([, { dtype }]) => !dtype.startsWith('float'))) return {};
  const greedy = output instanceof tf.Tensor ? output : (output.deterministicSample() as tf.Tensor);
  const actionMean = toEnvUnits(greedy, action);
  if (!(output instanceof Normal || output instanceof TanhNormal)) return { actionMean };
  const { loc, scale } = output.parameters();
  const at = (moved: tf.Tensor): tf.Tensor =>
    toEnvUnits(output.withParameters({ loc: moved, scale }).deterministicSample(), action);
  return { actionMean, actionSpread: tf.mul(tf.sub(at(tf.add(loc, scale)), at(tf.sub(loc, scale))), 0.5) };
}
