import { expect, test } from '@jest/globals';
import { copyState } from './copy-state.js';

class Pile {
  cards = [1, 2];
  get top() {
    return this.cards.at(-1);
  }
}

test.each([
  ['a list', () => [[1], [2, [3]]], (value) => value[1][1].push(4)],
  ['a record', () => ({ at: { x: 1 }, none: null }), (value) => value.at.x++],
  ['a record without a prototype', () => Object.assign(Object.create(null), { at: [1] }), (value) => value.at.pop()],
  ['an instance', () => new Pile(), (value) => value.cards.pop()],
  ['a set', () => new Set([[1]]), (value) => [...value][0].pop()],
  ['a map', () => new Map([['key', [1]]]), (value) => value.get('key').pop()],
  ['a Float64Array', () => Float64Array.of(0.5, -1), (value) => value[0]++],
  ['a BigUint64Array', () => BigUint64Array.of(2n ** 63n), (value) => value[0]++],
  ['a part of an Int8Array', () => Int8Array.of(1, -2, 3).subarray(1), (value) => value[0]++],
  ['a Buffer', () => Buffer.from([1, 2]), (value) => value[0]++],
  ['a sealed record', () => Object.seal({ x: 1 }), (value) => value.x++],
  ['a frozen record that holds a list', () => Object.freeze({ at: [1] }), (value) => value.at.pop()],
  ['a frozen map', () => Object.freeze(new Map()), (value) => value.set(1, 2)],
])('the copy of %s is equal, and changes alone', (_, make, change) => {
  const state = { value: make() };
  const copy = copyState(state);
  expect(copy).toStrictEqual(state);
  change(copy.value);
  expect(state.value).toStrictEqual(make());
  expect(copy).not.toEqual(state);
});

test.each([1, 40])('each of %d objects that are reached twice is one in the copy', (count) => {
  const pieces = Array.from({ length: count }, () => ({}));
  const places = new Map(pieces.map((piece, place) => [piece, place]));
  const copy = copyState({ pieces, places, alive: new Set(pieces) });
  expect(copy.pieces.map((piece) => copy.places.get(piece))).toEqual([...pieces.keys()]);
  expect(copy.pieces.every((piece) => copy.alive.has(piece) && !places.has(piece))).toBe(true);
});

test.each([
  ['a', (value) => value],
  ['a frozen', Object.freeze],
])('%s cycle is closed within the copy', (_, lock) => {
  const table = { seats: [], moves: [] };
  table.seats.push(lock({ table }));
  lock(table.seats);
  const copy = copyState(lock(table));
  expect(copy.seats[0].table).toBe(copy);
  expect(copy.moves).not.toBe(table.moves);
});

test('constants that are frozen throughout keep their identity, as functions do', () => {
  const KING = Object.freeze({ steps: Object.freeze([1, -1]) });
  const state = { board: [KING, null], owner: new Map([[KING, 1]]), rule: () => 0 };
  const copy = copyState(state);
  expect([copy.board[0] === KING, copy.owner.get(KING), copy.rule === state.rule]).toEqual([true, 1, true]);
});

test('a state that is frozen throughout gives a copy that can be changed', () => {
  const state = Object.freeze({ scores: Object.freeze([0, 0]) });
  const copy = copyState(state);
  copy.scores[1] = 5;
  expect([state, copy]).toEqual([{ scores: [0, 0] }, { scores: [0, 5] }]);
});
