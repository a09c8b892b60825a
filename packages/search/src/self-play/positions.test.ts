import { expect, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import { refereeFor } from '../game.js';
import { gumbel } from '../methods.js';
import { playPositions } from './positions.js';
import { Table } from './table.js';

/** A game with no choice: it ends after `length` moves, and the nth earns the mover `gain(n)`, or the last one wins. */
function forced(players, length, gain?) {
  return defineGame({
    players,
    observation: categorical(100),
    moves: 1,
    reset: () => ({ made: 0, scores: [0, 0, 0] }),
    observe: ({ made }) => made,
    step(state, _, player) {
      state.scores[player] += gain?.(state.made) ?? 0;
      return ++state.made < length ? 'next' : gain ? 'end' : 'win';
    },
    ...(gain && { score: ({ scores }, player) => scores[player] }),
  });
}

/** One stream, with γ = λ = 1/2. The evaluator gives every position the same `values`, by seat. */
function play(game, { steps, values, simulations = 1, maxSteps = 100, moves = null }) {
  const referee = refereeFor(game);
  const settings = { method: gumbel(), proofs: true, discount: 0.5, simulations, openingMoves: 0, maxSteps };
  const evaluate = (leaves) => leaves.forEach((leaf) => leaf.values.set(values));
  const playing = {
    referee,
    view: game.rules.observation,
    evaluate,
    rng: new Rng(0),
    steps,
    discount: 0.5,
    lambda: 0.5,
  };
  const { positions, ...rest } = playPositions(
    [new Table(referee, settings)],
    [{ stream: 0, number: 0, moves }],
    playing,
  );
  return { seen: [...positions.observation.view.data], targets: [...positions.valueTarget.data], ...rest };
}

test('the λ-return mixes what the search expected with what followed, and stops at the end of a game and of the batch', () => {
  // With the rewards 1, 2 and 4, the search expects 1 + 8/2 = 5, 2 + 8/2 = 6, and 4.
  // Backwards, G = 4, (6 + 2 + 4/2)/2 = 5, and (5 + 1 + 5/2)/2 = 4.25. The next game has 6, and (5 + 1 + 6/2)/2 = 4.5.
  expect(
    play(
      forced(1, 3, (n) => 2 ** n),
      { steps: 5, values: [8] },
    ),
  ).toEqual({
    seen: [0, 1, 2, 0, 1],
    targets: [4.25, 5, 4, 4.5, 6],
    finished: [{ stream: 0, step: 3, return: 7, length: 3 }],
    games: [{ stream: 0, number: 1, moves: [0, 0] }],
  });
});

test('a game that is cut off is worth what the search expected, and takes nothing from the next one', () => {
  const { targets, finished } = play(
    forced(1, 50, (n) => 2 ** n),
    { steps: 3, values: [8], maxSteps: 2 },
  );
  expect(targets).toEqual([4.5, 6, 5]);
  expect(finished).toEqual([{ stream: 0, step: 2, return: 3, length: 2 }]);
});

test("a row has the mover's target first, and then those of the players after it", () => {
  // By seat, the search expects [4, 2, −6] of the first two moves, and the third wins: [−1/2, −1/2, 1].
  // Backwards, G = [1.875, 0.875, −2.75], and [2.46875, 1.21875, −3.6875].
  const { targets, finished } = play(forced(3, 3), { steps: 3, values: [8, 4, -12] });
  expect(targets).toEqual([2.46875, 1.21875, -3.6875, 0.875, -2.75, 1.875, 1, -0.5, -0.5]);
  expect(finished).toEqual([{ stream: 0, step: 3, return: -0.5, length: 3 }]);
});

test('a proven position has its exact value, whatever the evaluator says', () => {
  const { targets } = play(forced(2, 3), { steps: 3, values: [-8, 8], simulations: 8 });
  expect(targets).toEqual([0.25, -0.25, -0.5, 0.5, 1, -1]);
});

test('a recorded game goes on, unless the rules have changed and no longer allow it', () => {
  const seenAfter = (game) => play(game, { steps: 2, values: [0, 0], moves: [0, 0, 0] }).seen;
  expect(seenAfter(forced(2, 10))).toEqual([3, 4]);
  expect(seenAfter(forced(2, 2))).toEqual([0, 1]);
  const { rules } = forced(2, 10);
  expect(seenAfter(defineGame({ ...rules, moves: 2, isLegal: (_, move) => move === 1 }))).toEqual([0, 1]);
});

test('a game has what the moves of player 0 reported, also those of an earlier batch', () => {
  const { rules } = forced(2, 4);
  const step = (state, ...rest) => ({
    result: rules.step(state, ...rest),
    info: { made: state.made, text: 'no number' },
  });
  const { finished } = play(defineGame({ ...rules, step }), { steps: 6, values: [0, 0], moves: [0, 0] });
  expect(finished.map(({ info }) => info)).toEqual(Array(2).fill({ 'made.sum': 1 + 3, 'made.last': 3 }));
});
