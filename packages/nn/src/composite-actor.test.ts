import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, tensorRng, toArrays, useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, multiCategorical, Rng, unbounded } from '@rl/tensor';
import { onRuntimes } from '../../../testing/runtimes.js';
import { expectValues, valuesOf } from '../../../testing/tensors.js';
import { compositeActor, compositeActorOutputs, defineNetwork } from './index.js';

const action = composite({
  tool: categorical(2),
  arm: composite({ gears: multiCategorical([2, 3]), push: unbounded({ shape: [1, 2] }) }),
  fire: binary(),
});
const ln = Math.log;
/** The tool is 1 in 3 of 4, the gears are [0, 2] in 4 of 5 and 1 of 2, the push is about [1, −1], and it fires in 9 of 10. */
const OUTPUT = [0, ln(3), ln(4), 0, 0, 0, ln(2), 1, -1, ln(9)];
const passing = defineNetwork({ parts: {}, apply: ({ output }) => output });
const given = (rows, more = {}) => ({ output: tf.tile(tf.tensor([OUTPUT]), [rows, 1]), ...more });
const gearsMask = (flags, rows = 1) => ({ arm: { gears: tf.tile(tf.tensor([flags], undefined, 'bool'), [rows, 1]) } });
const entropyOf = (...probs) => -probs.reduce((sum, p) => sum + p * ln(p), 0);

onRuntimes(['native', 'wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test("the log-probability and the entropy are the sums of the parts', and the best action has the spec", () => {
    using actor = compositeActor(passing, { action, initialScale: 2 });
    using run = compile(() => {
      const distribution = actor.apply(given(1));
      const best = distribution.deterministicSample();
      return { best, logProb: distribution.logProb(best), entropy: distribution.entropy() };
    });
    const { best, logProb, entropy } = run();
    expect(compositeActorOutputs(action)).toBe(OUTPUT.length);
    action.check(best);
    expect([best.tool, best.arm.gears, best.arm.push, best.fire].map(valuesOf)).toEqual([[1], [0, 2], [1, -1], [1]]);
    const peak = -ln(2 * Math.sqrt(2 * Math.PI));
    expectValues(logProb, [ln(0.75 * 0.8 * 0.5 * 0.9) + 2 * peak]);
    const choices = entropyOf(0.25, 0.75) + entropyOf(0.8, 0.2) + entropyOf(0.25, 0.25, 0.5) + entropyOf(0.9, 0.1);
    expectValues(entropy, [choices + 2 * (0.5 - peak)]);
  });

  test('draws have their probabilities, obey a mask, and come with their own log-probability', () => {
    using actor = compositeActor(passing, { action });
    using rng = tensorRng(new Rng(0));
    using run = compile(() => {
      const distribution = actor.apply(given(4000, { actionMask: gearsMask([1, 1, 1, 1, 0], 4000) }));
      const { value, logProb } = distribution.sample(rng);
      const means = [value.tool, value.arm.gears, value.fire].map((x) => tf.mean(tf.cast(x, 'float32'), 0));
      const error = tf.max(tf.abs(tf.sub(logProb, distribution.logProb(value))));
      return { means: { ...means }, highest: tf.max(value.arm.gears, 0), error };
    });
    const { means, highest, error } = run();
    [[0.75], [0.2, 0.5], [0.9]].forEach((wanted, i) => expectValues(means[i], wanted, 1.3));
    expect(valuesOf(highest)).toEqual([1, 1]);
    expectValues(error, [0]);
  });
});

test('the divergence from stored parameters is the sum of the parts, and the deviations get gradients', async () => {
  await useRuntime('tfjs-cpu');
  const actor = compositeActor(passing, { action });
  const now = () => actor.apply(given(1, { actionMask: gearsMask([1, 1, 1, 1, 0]) }));
  const { loc2, loc3, ...others } = now().parameters();
  expect(loc2).toBeUndefined();
  const old = now().withParameters({ ...others, logits0: tf.zeros([1, 2]), loc3: tf.add(loc3, 1) });
  expectValues(old.kl(now()), [0.5 * ln(0.5 / 0.25) + 0.5 * ln(0.5 / 0.75) + 2 * 0.5]);
  const { grads } = tf.variableGrads(() => tf.sum(now().entropy()), Object.values(actor.variables));
  expect(Object.values(toArrays(grads)).map(valuesOf)).toEqual([[1, 1]]);
});

test('what it cannot do is refused with the cause', async () => {
  await useRuntime('tfjs-cpu');
  const actor = compositeActor(passing, { action });
  const counts = composite({ n: bounded({ shape: [1], low: 0, high: 9, dtype: 'int32' }) });
  expect(() => compositeActor(passing, { action: counts })).toThrow('action.n is bounded int32');
  expect(() => actor.apply({ output: tf.zeros([1, 3]) })).toThrow('must give 10 values, but gives 3');
  expect(() => actor.apply(given(1, { actionMask: gearsMask([0, 0, 1, 1, 1]) }))).toThrow('allows no action');
  expect(() => actor.apply(given(1, { actionMask: gearsMask([1, 1, 1]) }))).toThrow('is [1, 3], but must be [1, 5]');
  expect(() => actor.apply(given(1, { actionMask: { fire: tf.tensor([true]) } }))).toThrow('actionMask.fire is not');
  expect(() => actor.apply(given(1, { actionMask: tf.ones([1, 7], 'bool') }))).toThrow('actionMask is not');
  expect(() => actor.apply(given(1)).logProb({ tool: tf.tensor([0]) })).toThrow('action.arm.gears is missing');
});
