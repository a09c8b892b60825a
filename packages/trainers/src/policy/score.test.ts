import { expect, test } from '@jest/globals';
import { categorical, defineGame } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { planRun, ppo, scorePolicy, train } from '../index.js';

await useRuntime('wasm');

/** Everyone moves once, to no effect, and the last move has this result. */
const round = (players, result, changes = {}) =>
  defineGame({
    players,
    observation: categorical(2),
    moves: 2,
    reset: () => ({ isOver: false }),
    observe: () => 0,
    step(state, _, player) {
      state.isOver = player === players - 1;
      return state.isOver ? result : 'next';
    },
    ...changes,
  });
const endingWith = (scores) =>
  round(scores.length, 'end', { score: ({ isOver }, player) => (isOver ? scores[player] : 0) });

const algorithm = ppo({ envs: 4, stepsPerEnv: 8, epochs: 1, batchSize: 32, hidden: [4] });
const { policy } = await train({ algorithm, env: endingWith([1]), steps: 32, episodes: 1 });

test.each([
  ['a second place above the mean of the others', endingWith([9, 10, 0]), { wins: 4, draws: 0, losses: 8 }],
  ['a shared first place', endingWith([4, 1, 4, 2]), { wins: 0, draws: 6, losses: 6 }],
  ['one winner of four', round(4, 'win'), { wins: 3, draws: 0, losses: 9 }],
  ['one loser of three', round(3, 'loss'), { wins: 8, draws: 0, losses: 4 }],
  ['a puzzle', round(1, 'win'), { wins: 12, draws: 0, losses: 0 }],
  ['one player with a score', endingWith([1]), undefined],
])('counts the games of %s', async (_, game, games) => {
  expect((await scorePolicy(policy, game, { episodes: 12 })).games).toEqual(games);
});

test('a game of one player is planned as an ordinary task', () => {
  const plan = planRun({ algorithm: ppo(), env: endingWith([1]), stopAtPlateau: true });
  expect(plan.selfPlay).toBeUndefined();
  expect(plan.options.entropyWeight).toBe(ppo.listing.defaults.entropyWeight);
});
