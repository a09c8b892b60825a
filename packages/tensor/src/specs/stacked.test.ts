import { expect, test } from '@jest/globals';
import { binary, bounded, categorical, composite, decodeState, encodeState, multiCategorical } from '../index.js';
import { ndarray, Rng, sameSpec, specFromState, specToState, stacked, TensorDict, unbounded } from '../index.js';

const one = composite({
  choice: categorical(3),
  choices: multiCategorical([2, 5]),
  flags: binary({ shape: [2] }),
  place: bounded({ low: [0, 10], high: [1, 11] }),
  inner: composite({ speed: unbounded({ dtype: 'float64' }) }),
});

test('a stack is a batch of the single spec, drawn from the same numbers', () => {
  for (const spec of Object.values(one.entries)) {
    expect(stacked(stacked(spec, 3), 4).sample(new Rng(0), [2])).toEqual(spec.sample(new Rng(0), [2, 4, 3]));
  }
  expect(stacked(one, 3).contains(new TensorDict(one.sample(new Rng(1), [3]), [3]).fields)).toBe(true);
});

test('every entry of a stack keeps the limits of its place', () => {
  const spec = stacked(multiCategorical([2, 5]), 2);
  const value = (...values) => ndarray(Int32Array.from(values), { shape: [2, 2] });
  expect([spec.contains(value(1, 4, 1, 4)), spec.contains(value(1, 4, 2, 4))]).toEqual([true, false]);
  expect([...spec.project(value(9, 9, 9, 9)).data]).toEqual([1, 4, 1, 4]);
  expect(() => spec.check(value(0, 0, 2, 0))).toThrow(
    'value[1, 0] is 2, but its spec is stacked(multiCategorical([2, 5]), 2)',
  );
});

test('stacks survive a file, and differ from each other and from the single spec', () => {
  const specs = Object.values(one.entries).flatMap((spec) => [spec, stacked(spec, 1), stacked(spec, 2)]);
  for (const spec of specs) {
    const restored = specFromState(decodeState(encodeState(specToState(spec))));
    expect(specs.filter((other) => sameSpec(other, restored))).toEqual([spec]);
  }
  expect(specToState(categorical(3))).toEqual({ kind: 'categorical', count: 3 });
});

test('refuses what is no spec, count or shape', () => {
  expect(() => stacked(one, 0)).toThrow('stacked: count must be a whole number');
  expect(() => stacked({}, 2)).toThrow('give a spec');
  expect(() => specFromState({ kind: 'categorical', count: 3, stack: [-1] })).toThrow('spec');
});
