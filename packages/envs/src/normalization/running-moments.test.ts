import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, decodeState, encodeState, ndarray, zeros } from '@rl/tensor';
import fc from 'fast-check';
import { RunningMoments } from '../index.js';

function momentsOf(...batches: number[][]): RunningMoments {
  const moments = new RunningMoments([]);
  for (const batch of batches) moments.update(ndarray(Float64Array.from(batch)));
  return moments;
}
const summary = ({ mean, variance, count }: RunningMoments) => ({ mean, variance, count });

test('values added one at a time give the same moments, and one that is not finite is refused', () => {
  const moments = new RunningMoments([1]);
  for (const value of [8, 12, 14, 14]) moments.add(Float32Array.of(value));
  expect(() => moments.add(Float32Array.of(NaN))).toThrow('1 finite numbers');
  assertAllClose([moments.count, moments.mean.data[0], moments.variance.data[0]], [4, 12, 6]);
});

test('starts at mean 0 and variance 1, which leave no trace in the data', () => {
  assertEqual(summary(momentsOf([])), { mean: 0, variance: 1, count: 0 });
  assertEqual(summary(momentsOf([7])), { mean: 7, variance: 0, count: 1 });
});

test('reduces every leading axis, element by element', () => {
  const moments = new RunningMoments([2]);
  moments.update(ndarray([8, 1, 12, 1, 8, 1, 12, 1], { shape: [2, 2, 2] }));
  assertEqual(summary(moments), { mean: [10, 1], variance: [4, 0], count: 4 });
});

test('stays exact when the mean dwarfs the deviation', () => {
  assertEqual(momentsOf([1e12 - 1, 1e12 + 1], [1e12 - 1, 1e12 + 1]).variance, 1);
});

test('updating in pieces, or merging, equals updating at once', () => {
  const values = fc.array(fc.double({ min: -100, max: 100, noNaN: true }));
  const property = fc.property(values, values, (a, b) => {
    const merged = momentsOf(a);
    merged.merge(momentsOf(b));
    for (const moments of [merged, momentsOf(a, b)]) {
      assertAllClose(summary(moments), summary(momentsOf([...a, ...b])), { rtol: 1e-12, atol: 1e-12 });
    }
  });
  fc.assert(property, { seed: 1 });
});

test('continues from a file', () => {
  const loaded = momentsOf([99]);
  loaded.restoreState(decodeState(encodeState(momentsOf([8, 12]).saveState())));
  loaded.update(ndarray([1]));
  assertEqual(summary(loaded), summary(momentsOf([8, 12], [1])));
});

test('bad input changes nothing', () => {
  const moments = momentsOf([8, 12]);
  for (const bad of [NaN, Infinity]) expect(() => moments.update(ndarray([1, bad]))).toThrow('not finite');
  expect(() => moments.merge(new RunningMoments([2]))).toThrow('[2] is not []');
  const variance = ndarray(-1, { dtype: 'float64' });
  expect(() => moments.restoreState({ ...moments.saveState(), variance })).toThrow('no data can give');
  expect(() => new RunningMoments([2]).update(zeros([2, 1]))).toThrow('ends in [2]');
  assertEqual(summary(moments), { mean: 10, variance: 4, count: 2 });
});
