import { describe, expect, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import { randomPlayouts } from '../evaluators/playouts.js';
import { gumbel, puct } from '../methods.js';
import { ignorant, rerolls } from '../testing/games.js';
import { treeSearch } from '../tree-search.js';
import type { Evaluator } from './evaluator.js';

const showing = (face: number, left: number) => ({ state: { face, left, scores: [0, 0], noise: 0 }, player: 0 });

// By expectimax, one roll is worth 3.5, and two are worth (3 · 3.5 + 4 + 5 + 6) / 6 = 4.25.
test.each([
  { method: gumbel, players: 1, face: 3, left: 1, move: 0, value: 3.5 },
  { method: gumbel, players: 1, face: 4, left: 1, move: 1, value: 4 },
  { method: puct, players: 1, face: 3, left: 1, move: 0, value: 3.5 },
  { method: puct, players: 1, face: 4, left: 2, move: 0, value: 4.25 },
  { method: puct, players: 1, face: 5, left: 2, move: 1, value: 5 },
  { method: puct, players: 2, face: 6, left: 0, move: 1, value: 6 - 4.25 },
] as const)(
  '$method.name finds the move and the value of expectimax (%#)',
  ({ method, players, face, left, ...best }) => {
    const game = rerolls(players, 2);
    // Values are scaled by a die's range, and not by the spread of two moves, which one lucky roll would decide.
    const options = { simulations: 30_000, method: method({ leastSpread: 5 }), discount: 1 };
    const [result] = treeSearch({ game, evaluator: randomPlayouts(game), ...options })(
      [showing(face, left)],
      new Rng(0),
    );
    expect(result).toMatchObject({ move: best.move, isProven: false });
    expect(Math.abs(result.values[0] - best.value)).toBeLessThan(0.1);
  },
);

test('below the root, Gumbel search returns to a move that the first rolls spoke against', () => {
  const game = rerolls(1, 2);
  const search = treeSearch({
    game,
    evaluator: randomPlayouts(game),
    simulations: 6000,
    method: gumbel(),
    discount: 1,
  });
  for (const { values } of search(Array(10).fill(showing(1, 2)), new Rng(0)))
    expect(Math.abs(values[0] - 4.25)).toBeLessThan(0.2);
});

describe.each([puct(), gumbel()].map((method) => [method.kind, method] as const))('%s with dice', (_, method) => {
  test('outcomes that look alike share a node, whatever else their states hold', () => {
    const faces: number[] = [];
    const evaluator: Evaluator<{ face: number }> = (leaves) => {
      faces.push(leaves[0].state.face);
      ignorant(leaves);
    };
    treeSearch({ game: rerolls(1, 1), evaluator, simulations: 500, method })([showing(0, 1)], new Rng(0));
    expect(faces.sort()).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  test('a roll that shows only in the legal moves is not taken for the first one', () => {
    // Move 0 rolls, and the player must then take as many points as the die shows.
    const game = defineGame({
      players: 1,
      observation: categorical(1),
      moves: 7,
      reset: () => ({ face: 0, points: 0 }),
      observe: () => 0,
      isLegal: ({ face }, move) => move === face,
      step: (state, move, _, rng) =>
        move ? ((state.points = move), 'end') : ((state.face = 1 + rng.integer(6)), 'next'),
      score: ({ points }) => points,
    });
    const search = treeSearch({ game, evaluator: ignorant, simulations: 2000, method, discount: 1 });
    const [{ values }] = search([{ state: { face: 0, points: 0 }, player: 0 }], new Rng(0));
    expect(Math.abs(values[0] - 3.5)).toBeLessThan(0.15);
  });

  /** Whoever calls a coin wins. */
  const coin = defineGame({
    observation: categorical(1),
    moves: 2,
    reset: () => ({}),
    observe: () => 0,
    step: (_, call, __, rng) => (rng.integer(2) === call ? 'win' : 'loss'),
  });

  test('a lucky roll proves nothing', () => {
    const search = treeSearch({ game: coin, evaluator: ignorant, simulations: 2000, method });
    for (const { isProven, values } of search(Array(4).fill({ state: {}, player: 0 }), new Rng(0))) {
      expect(isProven).toBe(false);
      expect(Math.abs(values[0])).toBeLessThan(0.15);
    }
  });

  test("it cannot foresee the roll of a game whose generator is a copy of the search's, or the same one", () => {
    const search = treeSearch({ game: coin, evaluator: ignorant, simulations: 1, method });
    for (const isShared of [false, true]) {
      const wins = Array.from({ length: 400 }, (_, seed) => {
        const rng = new Rng(seed);
        const [{ move }] = search([{ state: {}, player: 0 }], rng);
        return coin.rules.step({}, move, 0, isShared ? rng : new Rng(seed));
      }).filter((result) => result === 'win');
      // Three standard deviations.
      expect(Math.abs(wins.length - 200)).toBeLessThan(30);
    }
  });
});
