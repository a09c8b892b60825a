import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, bounded, categorical, composite, ndarray, Rng } from '@rl/tensor';
import { TensorDict, unbounded, zeros, type NdArray } from '@rl/tensor';
import { randomPolicy } from './index.js';

const spec = composite({ force: bounded({ low: [-1, 10], high: [1, 12] }), gear: categorical(4) });
const policy = randomPolicy(spec);

function act(key: NdArray<'int32'>) {
  const rows = [key.shape[0]];
  const action = spec.zeros(rows);
  policy.act({ observation: zeros(rows), isFirst: zeros([...rows, 1], 'bool'), key }, { action });
  return new TensorDict(action, rows);
}

test('a row depends on both words of its key, and on nothing else', () => {
  const actions = act(ndarray(Int32Array.of(1, 2, 1, 3, 0, 2, 1, 2), { shape: [4, 2] }));
  assertEqual(actions.index(0), actions.index(3));
  expect(new Set(actions.fields.force.data).size).toBe(6);
});

test('draws uniformly, with independent dimensions', () => {
  const rows = 40_000;
  const { fields } = act(unbounded({ shape: [2], dtype: 'int32' }).sample(new Rng(0), [rows]));
  expect(spec.contains(fields)).toBe(true);
  const mean = (term: (x: number, y: number, gear: number) => number) =>
    fields.gear.data.reduce((sum, gear, i) => {
      return sum + term(fields.force.data[2 * i], fields.force.data[2 * i + 1] - 11, gear) / rows;
    }, 0);
  const moments = [mean((x) => x), mean((_, y) => y * y), mean((x, y) => x * y), mean((_x, _y, gear) => +(gear === 3))];
  assertAllClose(moments, [0, 1 / 3, 0, 1 / 4], { atol: 0.01 });
});
