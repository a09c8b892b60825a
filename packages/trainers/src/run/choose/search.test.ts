import { afterEach, expect, test } from '@jest/globals';
import { setThreadLimit } from '@rl/compiler/internal';
import { builtInEnv, categorical, defineGame } from '@rl/envs';
import { alphazero, planRun, ppo, withChoices } from '../../index.js';
import poker from '../../testing/kuhn-poker.mjs';
import sticks from '../../testing/sticks.mjs';
import { replanRun } from '../plan.js';

afterEach(() => setThreadLimit(undefined));

const game = sticks();
/** Its state keeps the count in a closure. */
const uncopyable = defineGame({
  observation: categorical(6),
  moves: 2,
  reset() {
    let count = 5;
    return { count: () => count, take: (some) => (count = Math.max(count - some, 0)) };
  },
  observe: (state) => state.count(),
  step: (state, move) => (state.take(move + 1) === 0 ? 'win' : 'next'),
});

async function chosen(request, options = undefined) {
  const { request: settled, reasons } = await withChoices(request, { options });
  const told = reasons.filter(({ settings }) => settings.includes('algorithm')).map(({ message }) => message);
  return [settled.algorithm.name, told.at(-1)];
}

test.each([
  ['that hides nothing', { env: game }, {}, 'alphazero', 'can look ahead'],
  ['of one player', { env: builtInEnv('Pig-v0', { players: 1 }) }, {}, 'alphazero', 'can look ahead'],
  ['with an option that both have', { env: game }, { envs: 16 }, 'alphazero', 'can look ahead'],
  ['with hidden cards', { env: poker }, {}, 'ppo', 'without search. The game hides something'],
  ['whose state cannot be copied', { env: uncopyable }, {}, 'ppo', 'without search.'],
  ['with a pool of opponents', { env: game, selfPlay: { poolSize: 2 } }, {}, 'ppo', 'no use for selfPlay'],
  ['with an option of ppo', { env: game }, { clipEpsilon: 0.1 }, 'ppo', 'no use for clipEpsilon'],
])('the algorithm for a game %s', async (_, request, options, name, reason) => {
  expect(await chosen(request, options)).toEqual([name, expect.stringContaining(reason)]);
});

test.each([
  ['hidden cards', { env: poker }, /^alphazero cannot search this game\. The game hides something/],
  ['a state that cannot be copied', { env: uncopyable }, /^alphazero cannot search this game\..*cop/],
  ['what is no game', { env: builtInEnv('CartPole-v1') }, /CartPole-v1 is not one\. Use ppo/],
  ['a pool of opponents', { env: game, selfPlay: {} }, /selfPlay has no effect/],
  ['other machines', { env: game, remote: () => {} }, /cannot use remote workers/],
])('alphazero refuses %s', async (_, request, message) => {
  const refusal = { name: 'UsageError', message: expect.stringMatching(message) };
  await expect(withChoices({ ...request, algorithm: alphazero() })).rejects.toMatchObject(refusal);
});

test('an option of search asks for search', async () => {
  await expect(chosen({ env: poker }, { simulations: 8 })).rejects.toThrow('cannot search this game');
});

test('a run that starts from another takes its algorithm, and checks the game for that one', async () => {
  const from = (algorithm, env) => ({
    config: planRun({ algorithm, env }),
    policy: { ...env, program: { weights: [] } },
  });
  expect((await chosen({ env: game, from: from(ppo(), game) }))[0]).toBe('ppo');
  await expect(chosen({ env: poker, from: from(alphazero(), poker) })).rejects.toThrow('cannot search this game');
});

test('a run tells of the symmetries that it will use', async () => {
  const told = async (options) => {
    const { reasons } = await withChoices({ env: builtInEnv('TicTacToe-v0'), algorithm: alphazero(options) });
    return reasons.filter(({ settings }) => settings.includes('symmetries')).map(({ message }) => message);
  };
  expect(await told({})).toEqual([expect.stringContaining('7 more forms')]);
  expect(await told({ symmetries: false })).toEqual([]);
});

test.each([
  [1, 128, game, 0],
  [4, 128, game, 4],
  [64, 128, game, 16],
  [4, 4, game, 0],
  [4, 128, poker, 0],
])(
  '%i threads and %i games give search its workers, if they can load the game: case %#',
  (threads, envs, env, workers) => {
    setThreadLimit(threads);
    expect(planRun({ algorithm: alphazero({ envs }), env }).workers).toBe(workers);
  },
);

test('a run that is resumed takes the threads of the machine that it is then on', () => {
  const request = { algorithm: alphazero({ envs: 128 }), env: game };
  setThreadLimit(4);
  const earlier = planRun(request);
  setThreadLimit(2);
  expect([earlier.workers, replanRun(request, earlier).workers]).toEqual([4, 2]);
});
