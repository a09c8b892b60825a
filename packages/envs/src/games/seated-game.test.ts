import { describe, expect, test } from '@jest/globals';
import { decodeState, encodeState } from '@rl/tensor';
import { copyOfDefinition, gameRules } from '../env.js';
import { categorical, checkEnv, defineGame, Rng, timeFeature, transformEnv } from '../index.js';

/** Each move is the points that it takes, and everyone has two turns. A player sees its own seat. */
const points = (players, changes = {}) =>
  defineGame({
    players,
    observation: categorical(4),
    moves: 10,
    reset: () => ({ scores: [0, 0, 0, 0], turns: 0 }),
    observe: (_, player) => player,
    score: ({ scores }, player) => scores[player],
    step(state, move, player) {
      state.scores[player] += move;
      return ++state.turns === 2 * players ? 'end' : 'next';
    },
    ...changes,
  });
const taking = (move) => ({ move: () => move });
const seatIn = (env) => env.reset().view.data[0];

function seated(game, opponents, seat) {
  const env = game.createAgainst(opponents, new Rng(0));
  while (seatIn(env) !== seat);
  return env;
}

test.each([
  // The agent takes 3 twice. The player after it takes 6 each time, and any others 0.
  [2, 0, [-3, -3]],
  [2, 1, [-9, 3]],
  [3, 0, [0, 0]],
  [3, 2, [-3, 3]],
  [4, 1, [1, 1]],
  [4, 3, [-1, 3]],
])('of %d players, that in seat %d earns %j, which adds up to its lead, and is second', (players, seat, rewards) => {
  const env = seated(points(players), [6, 0, 0].slice(0, players - 1).map(taking), seat);
  expect([{ ...env.step(3) }, env.step(3)]).toMatchObject([
    { reward: rewards[0], terminated: false },
    { reward: rewards[1], terminated: true, standing: -1 },
  ]);
});

test.each([
  [4, 1],
  [3, 0],
])('two moves of %d against 3 end with the standing %d', (move, standing) => {
  const env = seated(points(3), taking(3), 1);
  expect([env.step(move).standing, env.step(move).standing]).toEqual([undefined, standing]);
});

test('the agent moves on by one seat with each game, and a list of opponents sits down after it', () => {
  const log = [];
  const named = (name) => ({ move: ({ view }) => (log.push(name + view.data[0]), 0) });
  const env = seated(points(4), ['a', 'b', 'c'].map(named), 3);
  expect([0, 1, 2, 3, 4, 5, 6].map(() => seatIn(env))).toEqual([0, 1, 2, 3, 0, 1, 2]);
  expect(log.splice(0).slice(-2)).toEqual(['b0', 'c1']);
  env.step(0);
  expect(log).toEqual(['a3', 'b0', 'c1']);
});

test('step may name the next player, and one opponent in several seats begins once', () => {
  const log = [];
  const opponent = { begin: () => log.push('begin'), move: ({ view }) => (log.push(view.data[0]), 0) };
  const backwards = points(4, { step: (_, move, player) => ({ result: 'next', player: (player + 3) % 4 }) });
  const env = seated(backwards, opponent, 0);
  log.length = 0;
  env.reset();
  env.step(0);
  expect(log).toEqual(['begin', 0, 3, 2, 0, 3, 2]);
});

test('the points of a game that is dealt again are not paid', () => {
  const deals = [9, 1];
  const step = (state, move, player) => ((state.scores[player] += move), move === 9 || player === 1 ? 'end' : 'next');
  const env = seated(points(2, { step }), { move: () => deals.shift() }, 1);
  expect(env.step(5).reward).toBe(4);
});

describe('saving', () => {
  /** Takes 0, 1, 2 and so on, from where it starts. */
  const counting = (count) => ({
    move: () => count++ % 10,
    saveState: () => ({ count }),
    restoreState: (saved) => void (count = saved.count),
  });
  class Table {
    scores = [0, 0, 0];
    turns = 0;
  }

  test.each([
    ['plain', {}],
    ['replayed', { reset: () => new Table() }],
  ])('a %s game of three goes on exactly, from before any step', (_, changes) => {
    const game = points(3, changes);
    for (const stepsBefore of [0, 1]) {
      const env = seated(game, [counting(1), counting(6)], 2);
      if (stepsBefore > 0) env.step(5);
      const resumed = game.createAgainst([counting(0), counting(0)], new Rng(9));
      resumed.restoreState(decodeState(encodeState(env.saveState())));
      const goOn = (each) => [each.step(2).reward, seatIn(each), each.step(4).reward, each.saveState()];
      expect(goOn(resumed)).toEqual(goOn(env));
    }
  });

  test('one opponent with state is refused for several seats', () => {
    expect(() => points(3).createAgainst(counting(0), new Rng(0))).toThrow('would mix up the seats');
  });
});

test('a game of one player is an ordinary task that keeps its rules, until it is transformed', async () => {
  const alone = points(1);
  const env = alone.create(new Rng(0));
  env.reset();
  expect([env.step(3).reward, env.step(4)]).toMatchObject([3, { reward: 4, terminated: true }]);
  expect(await checkEnv(alone, { steps: 20 })).toMatchObject({ errors: [] });
  expect(alone.createAgainst).toBeUndefined();
  expect(gameRules(copyOfDefinition(alone))).toBe(alone.rules);
  expect(gameRules(transformEnv(alone, [timeFeature()]))).toBeUndefined();
  expect(gameRules({ ...points(2), createAgainst: undefined })).toBeUndefined();
});
