import { expect, test } from '@jest/globals';
import { builtInEnv, envFromSource, Rng } from '../index.js';
import { Referee } from './referee.js';

/** Plays a script, in which a digit is a roll that shows it, and `h` holds. */
function after(script, players, banked = new Array(players).fill(0)) {
  const referee = new Referee(builtInEnv('Pig-v0', { players }).rules, new Float32Array(players + 1));
  const state = { ...referee.begin(new Rng(0)), banked };
  let player = 0;
  let earned = 0;
  for (const event of script) {
    player = referee.play(state, event === 'h' ? 1 : 0, player, { integer: () => event - 1 });
    earned += referee.rewards[0];
  }
  return { referee, state, player, earned, view: [...referee.observe(state, Math.max(player, 0))] };
}

test.each([
  ['65', 2, 0, [0, 0, 11]],
  ['65h', 2, 1, [0, 11, 0]],
  ['651', 2, 1, [0, 0, 0]],
  ['2h3h4', 3, 2, [0, 2, 3, 4]],
  ['2h11', 3, 0, [2, 0, 0, 0]],
])('after %s among %d players, player %d moves and sees %j', (script, players, player, view) => {
  expect(after(script, players)).toMatchObject({ player, view, earned: 0 });
});

test('reaching 100 wins without a hold, and 99 does not', () => {
  expect(after('54', 2, [90, 0])).toMatchObject({ player: 0, earned: 0 });
  expect(after('55', 2, [90, 0])).toMatchObject({ player: -1, earned: 1, view: [100, 0, 0] });
  expect(after('16', 3, [0, 99, 0])).toMatchObject({ player: -1, earned: -0.5, view: [0, 105, 0, 0] });
});

test('one player pays for each turn', () => {
  expect(after('615h6', 1, [90])).toMatchObject({ player: -1, earned: -3 });
});

test('holding needs a point at stake', () => {
  const mayHold = ({ referee, state, player }) => referee.allows(state, 1, player);
  expect(['', '2', '21', '2h'].map((script) => mayHold(after(script, 2)))).toEqual([false, true, false, false]);
});

test.each([
  ['never hold', () => 0],
  ['hold at once', ({ actionMask }) => actionMask.data[1]],
])('a game ends well within its limit if the players %s', (_, move) => {
  const game = builtInEnv('Pig-v0');
  const env = game.createAgainst({ move }, new Rng(0));
  for (let games = 0; games < 20; games++) {
    let result = { observation: env.reset() };
    for (let steps = 0; !result.terminated && steps < game.maxSteps / 2; steps++)
      result = env.step(move(result.observation));
    expect(result.terminated).toBe(true);
  }
});

test('a copy goes its own way', () => {
  const { referee, state } = after('65', 2);
  referee.play(referee.copy(state), 1, 0, new Rng(0));
  expect(state).toEqual(after('65', 2).state);
});

test('is described from a seat', () => {
  const { referee, state } = after('65h4', 3);
  expect(referee.rules.describe(state, 1)).toBe(
    'Player 1: 11   You: 0   Player 3: 0   Goal: 100\nYou rolled a 4.\nAt stake: 4',
  );
});

test('its source keeps the number of players', async () => {
  expect((await envFromSource(builtInEnv('Pig-v0', { players: 3 }).source)).rules.players).toBe(3);
});
