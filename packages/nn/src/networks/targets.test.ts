import { expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { layers, sequential } from '@tensorflow/tfjs-layers';
import { compile, useRuntime } from '@rl/runtime';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues, valuesOf } from '../../../../testing/tensors.js';
import { defineNetwork, hardUpdate, softUpdate, targetNetwork } from '../index.js';

/** A target copied at weight 1 and shift 0, from a network that has since moved to 3 and 10. */
function pair() {
  const [weight, shift] = [tf.variable(tf.scalar(1)), tf.variable(tf.scalar(0), false)];
  const online = defineNetwork({ parts: { weight, shift }, apply: (x) => tf.add(tf.mul(x, weight), shift) });
  const target = targetNetwork(online);
  weight.assign(tf.scalar(3));
  shift.assign(tf.scalar(10));
  return { online, target, weight, output: () => valuesOf(target.apply(tf.scalar(1)))[0] };
}

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  async function compiled(updater) {
    await useRuntime(runtime);
    const run = compile(() => (updater.update(), {}));
    return () => run({});
  }

  test('a soft update blends weights and copies other state', async () => {
    const { online, target, output } = pair();
    expect(output()).toBe(1);
    (await compiled(softUpdate(online, target, { tau: 0.1 })))();
    expectValues(target.variables.weight, [1.2]);
    expect(output()).toBeCloseTo(11.2);
  });

  test('a hard update copies on every third call, counted across a restore', async () => {
    const { online, target, weight, output } = pair();
    const [first, second] = [0, 1].map(() => hardUpdate(online, target, { period: 3 }));
    const [before, after] = [await compiled(first), await compiled(second)];
    expect([0, 1].map(() => (before(), output()))).toEqual([1, 1]);
    second.restoreState(first.saveState());
    after();
    weight.assign(tf.scalar(5));
    expect([output(), ...[0, 1, 2].map(() => (after(), output()))]).toEqual([13, 13, 13, 15]);
  });
});

test('gradients pass through a target to its input only', () => {
  const { target } = pair();
  const x = tf.variable(tf.scalar(2));
  const { grads } = tf.variableGrads(() => target.apply(tf.mul(x, 3)));
  expect(Object.keys(grads)).toEqual([x.name]);
  expectValues(grads[x.name], [3]);
});

test("a model's target keeps its own statistics, and never runs in training mode", () => {
  const model = sequential({ layers: [layers.batchNormalization({ inputShape: [1], epsilon: 1e-9 })] });
  const setMean = (mean) => model.setWeights([1, 0, mean, 4].map((value) => tf.tensor([value])));
  setMean(10);
  const target = targetNetwork(model);
  setMean(0);
  expectValues(target.apply(tf.tensor([[12], [100]]), { training: true }), [1, 45]);
});

test('an empty network and unlike networks are refused', () => {
  expect(() => targetNetwork(defineNetwork({ parts: {}, apply: (x) => x }))).toThrow('build it first');
  const other = { variables: { weight: tf.variable(tf.zeros([2])) } };
  expect(() => softUpdate(pair().online, other, { tau: 0.1 })).toThrow("the target's are");
});
