import { expect, test } from '@jest/globals';
import { assertEqual, ndarray, Rng, zeros } from '../index.js';
import { statefulArrays, statefulGroup, StateReader } from '../internal.js';

test('an entry that is missing, extra or of another type is named', () => {
  const state = { count: -1, table: zeros([2]) };
  expect(() => new StateReader('X', state, ['count'])).toThrow('unexpected entry "table"');
  expect(() => new StateReader('X', state, ['count', 'table', 'more'])).toThrow('lacks the entry "more"');
  const saved = new StateReader('X', state);
  expect(() => saved.counter('count')).toThrow('Saved state of X: count must be a whole number');
  expect(() => saved.array('table', 'float32', [3])).toThrow('"table" is float32 [2], but float32 [3] is needed');
  expect(() => saved.record('table')).toThrow('a record is needed');
  expect(() => saved.expect('count', 4)).toThrow('was made with count -1, not 4');
});

test('a group is restored whole or not at all', () => {
  const group = statefulGroup('X', { first: new Rng(1), second: new Rng(2) });
  const before = group.saveState();
  expect(() => group.restoreState({ first: new Rng(3).saveState(), second: {} })).toThrow('lacks the entry "words"');
  expect(group.saveState()).toEqual(before);
});

test('arrays are saved as copies, and restored in place and whole', () => {
  const fields = { a: ndarray([1]), inner: { b: ndarray([2]) } };
  const arrays = statefulArrays('X', fields);
  const saved = arrays.saveState();
  fields.a.data[0] = 5;
  expect(() => arrays.restoreState({ ...saved, inner: { b: zeros([2]) } })).toThrow('"b" is float32 [2]');
  assertEqual(fields.a, [5]);
  arrays.restoreState(saved);
  assertEqual(fields, { a: [1], inner: { b: [2] } });
});
