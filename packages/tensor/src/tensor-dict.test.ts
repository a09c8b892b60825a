import { inspect } from 'node:util';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { assertEqual, ndarray, Rng, TensorDict, unbounded, zeros, type Fields } from './index.js';

const example = () => {
  const action = ndarray([0, 1, 2, 3, 4, 5], { shape: [2, 3], dtype: 'int32' });
  const reward = ndarray([10, 11, 12, 13, 14, 15], { shape: [2, 3, 1] });
  return new TensorDict({ action, next: { reward, done: zeros([2, 3, 1], 'bool') } }, [2, 3]);
};
const keys = (dict: TensorDict<unknown>) => Object.keys(dict.flatten());

test('every entry must be an array that starts with the batch shape', () => {
  expect(() => new TensorDict({ a: { b: zeros([3]) } }, [2])).toThrow('a.b is [3], which does not start with');
  expect(() => new TensorDict({ a: { ...zeros([3]), shape: [2] } }, [2])).toThrow('holds 3 values');
  expect(() => new TensorDict({ a: [1, 2] }, [2])).toThrow('wrap values in ndarray()');
});

test('index drops an axis for one index, keeps it for a list, and counts back', () => {
  assertEqual(example().index(-1).fields.action, [3, 4, 5]);
  const picked = example().index([2, 0], 1);
  expect(picked.batchShape).toEqual([2, 2]);
  expect([...picked.fields.next.reward.data]).toEqual([12, 10, 15, 13]);
  expect([...example().slice(1, undefined, 1).fields.action.data]).toEqual([1, 2, 4, 5]);
  expect(() => example().index(2)).toThrow('index must be');
  expect(() => example().index(0, 2)).toThrow('axis must be');
});

test('stack undoes index, and concatenate undoes slice, along any axis', () => {
  const shapes = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(shapes, fc.nat(), fc.nat(3), fc.constantFrom(0, 1, 40), (shape, pick, cut, width) => {
    const axis = pick % shape.length;
    const rng = new Rng(pick);
    const wide = unbounded({ shape: [width] }).sample(rng, shape);
    const dict = new TensorDict({ wide, inner: { byte: unbounded({ dtype: 'uint8' }).sample(rng, shape) } }, shape);
    const rows = Array.from({ length: shape[axis] }, (_, row) => dict.index(row, axis));
    assertEqual(TensorDict.stack(rows, axis), dict);
    assertEqual(TensorDict.concatenate([dict.slice(0, cut, axis), dict.slice(cut, undefined, axis)], axis), dict);
  });
  fc.assert(property, { seed: 1 });
});

test('joining refuses other keys, dtypes and shapes', () => {
  const join = (a: Fields, b: Fields) => () => TensorDict.concatenate([a, b].map((f) => new TensorDict(f, [1])));
  const a = zeros([1]);
  expect(join({ a }, { a, b: a })).toThrow('only some have the array b');
  expect(join({ a, b: a }, { a })).toThrow('only some have the array b');
  expect(join({ a }, { a: zeros([1], 'int32') })).toThrow('float32 [1] in one and int32 [1] in another');
  expect(join({ a }, { a: zeros([1, 1]) })).toThrow('[1, 1] in another');
  expect(() => TensorDict.stack([])).toThrow('at least one');
});

test('reshape shares memory, and clone does not', () => {
  const dict = example();
  expect(dict.reshape([-1]).fields.next.reward.shape).toEqual([6, 1]);
  expect(dict.reshape([3, -1]).fields.action.data).toBe(dict.fields.action.data);
  for (const shape of [[4], [4, -1], [-1, -1]]) expect(() => dict.reshape(shape)).toThrow('cannot become');
  dict.clone().fields.action.data.fill(9);
  assertEqual(dict, example());
});

test('select, exclude and with take keys and paths', () => {
  expect(keys(example().select('action', ['next', 'done']))).toEqual(['action', 'next.done']);
  expect(keys(example().exclude(['next', 'done']))).toEqual(['action', 'next.reward']);
  expect(keys(example().with({ next: zeros([2, 3]) }))).toEqual(['action', 'next']);
});

test('a missing key is named, and a path stops at an array', () => {
  expect(() => example().get('acton' as 'action')).toThrow('Did you mean "action"?');
  expect(() => example().get('next.reward' as 'next')).toThrow('Give a nested key as a list');
  expect(example().has(['action', 'shape'])).toBe(false);
  expect(example().has('toString')).toBe(false);
});

test('keys that collide when joined are an error', () => {
  const dict = new TensorDict({ 'a.b': ndarray(1), a: { b: ndarray(2) } }, []);
  expect(() => dict.flatten()).toThrow('used twice');
  assertEqual(TensorDict.unflatten(dict.flatten('/'), [], '/'), dict);
  expect(() => TensorDict.unflatten({ a: ndarray(1), 'a.b': ndarray(2) }, [])).toThrow('used twice');
});

test('__proto__ is a key like any other', () => {
  expect(keys(TensorDict.unflatten({ '__proto__.x': ndarray(1) }, []).clone())).toEqual(['__proto__.x']);
  expect('x' in {}).toBe(false);
});

test('prints its keys, types and first values', () => {
  const dict = new TensorDict({ next: { reward: ndarray([0.123456, 1, 2, 3, 4, 5, 6]) } }, [7]);
  expect(inspect(dict)).toBe('TensorDict [7] {\n  next: {\n    reward: float32 [7] 0.1235, 1, 2, 3, 4, 5, …\n  }\n}');
});
