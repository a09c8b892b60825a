import { expect, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import { refereeFor } from '../game.js';
import { puct } from '../methods.js';
import { playDuel } from './duel.js';
import { Table } from './table.js';

/** Each of four players moves once, and scores the number of its move. */
const game = defineGame({
  players: 4,
  observation: categorical(1),
  moves: 3,
  reset: () => ({ scores: [0, 0, 0, 0] }),
  observe: () => 0,
  step: ({ scores }, move, player) => ((scores[player] = move / 10), player === 3 ? 'end' : 'next'),
  score: ({ scores }, player) => scores[player],
});

/** Has each seat make its move of these. */
const playing = (moves) => (leaves) =>
  leaves.forEach(({ logits, player }) => logits.fill(-100).fill(0, moves[player], moves[player] + 1));

test('the challenger gets the share of the others that it beats, and half for a tie', () => {
  const settings = { method: puct(), proofs: false, discount: 1, simulations: 1, openingMoves: 0, maxSteps: 9 };
  const pairings = [0, 1, 2, 3].map((seat) => ({ deal: 0, seat }));
  const tables = pairings.map(() => new Table(refereeFor(game), settings));
  const sides = { challenger: playing([1, 1, 1, 1]), holder: playing([0, 1, 2, 2]), rng: new Rng(0) };
  expect(playDuel(tables, pairings, sides)).toEqual([1 / 6, 1 / 3, 1 / 2, 1 / 2].map((x) => expect.closeTo(x, 10)));
});

test('a game that both sides draw out is cut off after 300 moves each, as a tie', () => {
  const rules = { observation: categorical(1), moves: 1, reset: () => ({}), observe: () => 0 };
  const endless = defineGame({ ...rules, step: () => 'next' });
  const settings = { method: puct(), proofs: false, discount: 1, simulations: 1, openingMoves: 0, maxSteps: 5000 };
  const table = new Table(refereeFor(endless), settings);
  const sides = { challenger: playing([0, 0]), holder: playing([0, 0]), rng: new Rng(0) };
  expect(playDuel([table], [{ deal: 0, seat: 0 }], sides)).toEqual([0.5]);
  expect([...table.turns]).toEqual([300, 300]);
});
