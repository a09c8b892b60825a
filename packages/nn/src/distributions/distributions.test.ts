import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, tensorRng, useRuntime } from '@rl/runtime';
import { Rng } from '@rl/tensor';
import { expectValues, valuesOf } from '../../../../testing/tensors.js';
import { Categorical, Normal, TanhNormal } from '../index.js';

beforeAll(() => useRuntime('wasm'));

const row = (...values) => tf.tensor([values]);
const drawing = (noise) => ({ normal: (shape) => tf.fill(shape, noise) });

describe('Normal', () => {
  test('scores the draw itself, however far outside [−1, 1]', () => {
    const normal = new Normal(row(0), row(1));
    const { value, logProb } = normal.sample(drawing(2));
    expectValues(value, [2]);
    expectValues(logProb, [-2.9189]);
    expectValues(normal.logProb(row(2)), [-2.9189]);
  });

  test('sums entropy and divergence over the last axis, with one scale for the batch', () => {
    const normal = new Normal(tf.zeros([2, 2]), tf.tensor([1, 2]));
    expectValues(normal.entropy(), [3.531, 3.531]);
    expectValues(normal.kl(new Normal(tf.ones([2, 2]), tf.tensor([1, 1]))), [1.80685, 1.80685]);
  });

  test('refuses shapes that would broadcast, and another kind', () => {
    const normal = new Normal(tf.zeros([3, 1]), tf.ones([3, 1]));
    expect(() => normal.logProb(tf.zeros([3]))).toThrow('is [3], but must be [3, 1]');
    expect(() => new Normal(tf.zeros([3, 2]), tf.ones([3, 1]))).toThrow('scale');
    expect(() => normal.kl(new Categorical(row(0)))).toThrow('only be compared');
  });
});

describe('TanhNormal', () => {
  test('stays exact where tanh rounds to 1', () => {
    const logProb = (loc) => new TanhNormal(loc, row(0.1)).sample(drawing(0)).logProb;
    const run = compile((x) => tf.valueAndGrad((loc) => logProb(tf.reshape(loc, [1, 1])))(x));
    const { value, grad } = run(10);
    expectValues(value, [19.9974], 3);
    expectValues(grad, [2]);
    run.close();
  });

  test('includes the bounds in the log-probability', () => {
    expectValues(new TanhNormal(row(0), row(1)).sample(drawing(1)).logProb, [-0.5514]);
    const wide = new TanhNormal(row(0), row(1), { low: -2, high: 2 });
    const { value, logProb } = wide.sample(drawing(1));
    expectValues(value, [1.5232]);
    expectValues(logProb, [-1.2445]);
    expectValues(wide.logProb(value), [-1.2445]);
  });

  test('keeps each dimension within its own bounds, and counts each scale', () => {
    const squashed = new TanhNormal(row(0, 0, 0), row(1, 1, 1), { low: [-10, -5, 100], high: [10, -2, 200] });
    expect(valuesOf(squashed.sample(drawing(50)).value)).toEqual([10, -2, 200]);
    expect(valuesOf(squashed.sample(drawing(-50)).value)).toEqual([-10, -5, 100]);
    expect(valuesOf(squashed.deterministicSample())).toEqual([0, -3.5, 150]);
    expectValues(squashed.sample(drawing(0)).logProb, [-1.5 * Math.log(2 * Math.PI) - Math.log(10 * 1.5 * 50)]);
    expect(valuesOf(squashed.logProb(row(10, -5, 200))).every(Number.isFinite)).toBe(true);
  });

  test('refuses bounds that are empty, infinite or of another length', () => {
    const make = (low, high) => () => new TanhNormal(row(0), row(1), { low, high }).deterministicSample();
    expect(make(1, 1)).toThrow('below its high');
    expect(make(0, Infinity)).toThrow('finite');
    expect(make([0, 0], [1, 1])).toThrow('2 dimensions');
  });
});

describe('Categorical', () => {
  test('a choice that is ruled out adds nothing to the entropy or its gradient', () => {
    const logits = row(0, -Infinity, Math.log(3));
    expectValues(new Categorical(logits).probs(), [0.25, 0, 0.75]);
    expectValues(new Categorical(logits).entropy(), [0.5623]);
    expectValues(tf.grad((x) => new Categorical(x).entropy())(logits), [0.206, 0, -0.206]);
  });

  test('draws by the probabilities', () => {
    const rng = tensorRng(new Rng(0));
    const draw = compile(() => new Categorical(tf.tile(row(0, -Infinity, Math.log(3)), [20_000, 1])).sample(rng));
    const values = valuesOf(draw({}).value);
    expect(values).not.toContain(1);
    // The standard error is 0.003.
    expect(Math.abs(values.filter((value) => value === 2).length / 20_000 - 0.75)).toBeLessThan(0.012);
    draw.close();
  });

  test('takes the first of equal choices, and only integer actions', () => {
    expect(valuesOf(new Categorical(row(1, 5, 5)).deterministicSample())).toEqual([1]);
    expect(() => new Categorical(row(0, 0)).logProb(tf.tensor([1]))).toThrow('int32');
  });
});
