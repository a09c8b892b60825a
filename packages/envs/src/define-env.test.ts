import { expect, test } from '@jest/globals';
import { decodeState, encodeState, Rng } from '@rl/tensor';
import { isEnvDefinition } from './index.js';
import { counter } from './testing/envs.js';

/** What `make` returns, after being saved to bytes as an environment's state and restored into another instance. */
function restored<S extends object>(make: (rng: Rng) => S, rng = new Rng(1)): S {
  let seen: unknown;
  const definition = counter(9, { reset: make, observe: (state: unknown) => ((seen = state), [0]), step: () => ({}) });
  const [first, second] = [definition.create(new Rng(0)), definition.create(rng)];
  first.reset();
  second.restoreState(decodeState(encodeState(first.saveState())));
  second.step(0);
  return seen as S;
}

test('saves collections, typed arrays and odd values', () => {
  const make = () => ({
    map: new Map<unknown, unknown>([[{ x: 1 }, new Set(['a', NaN])]]),
    arrays: [Int16Array.of(-3), Uint8ClampedArray.of(9), BigInt64Array.of(2n ** 60n), new Float32Array(0)],
    odd: [undefined, null, -0, Infinity, 7n],
    lookalike: { $type: 'Set', entries: [] },
  });
  expect(restored(make)).toStrictEqual(make());
});

test('objects and memory that were shared are shared after a restore', () => {
  const state = restored(() => {
    const grid = Int32Array.of(1, 2, 3, 4);
    const players = [{ rival: {} }, { rival: {} }];
    [players[0].rival, players[1].rival] = [players[1], players[0]];
    return { grid, row: grid.subarray(2), players, current: players[1] };
  });
  expect(state.current).toBe(state.players[1]);
  expect(state.current.rival).toBe(state.players[0]);
  state.row[0] = 9;
  expect([...state.grid]).toEqual([1, 2, 9, 4]);
});

test('generators in the state carry on', () => {
  const rng = new Rng(1);
  const state = restored((own) => ({ own, wind: own.split('wind') }), rng);
  expect(state.own).toBe(rng);
  expect([state.own.bits(), state.wind.bits()]).toEqual([new Rng(0).bits(), new Rng(0).split('wind').bits()]);
});

test('save and restore decide how a state is saved', () => {
  class Game {
    constructor(public n = 0) {}
  }
  const definition = counter(9, {
    reset: () => new Game(4),
    save: (game: Game) => ({ at: game.n }),
    restore: (saved: { at: number }) => new Game(saved.at),
  });
  const [first, second] = [0, 1].map((seed) => definition.create(new Rng(seed)));
  first.reset();
  second.restoreState(first.saveState());
  expect(second.step(0).observation).toEqual([5]);
});

test('an instance needs a reset first, and refuses the snapshot of another id', () => {
  const env = counter(3, { id: 'A' }).create(new Rng(0));
  expect(() => env.step(0)).toThrow('Call reset()');
  expect(() => env.restoreState({ ...env.saveState(), id: 'B' })).toThrow('Saved state of A belongs to B');
});

test.each([
  [{ maxStep: 3 }, 'Did you mean "maxSteps"?'],
  [{ maxSteps: 2.5 }, 'maxSteps must be a whole number'],
  [{ action: 2 }, 'action must be a spec, such as categorical(2)'],
  [{ observe: undefined }, 'observe must be a function'],
  [{ save: () => 0 }, 'both save and restore'],
])('refuses the definition %j', (changes, words) => {
  expect(() => counter(3, changes)).toThrow(words);
});

test('a definition is recognised by its form, not by its classes', () => {
  const foreign = { kind: 'categorical', sample: () => 0 };
  expect(isEnvDefinition({ observation: foreign, action: foreign, create: () => 0 })).toBe(true);
  expect([null, 'CartPole-v1', { ...counter(1), create: 1 }].some(isEnvDefinition)).toBe(false);
});
