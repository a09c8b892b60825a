import { describe, expect, test } from '@jest/globals';
import { builtInEnv, categorical, defineGame } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState } from '@rl/tensor';
import { algorithmNamed, bc, dqn, impala, planRun, ppo, scorePolicy, train } from '../../index.js';
import race from '../../testing/race.mjs';

await useRuntime('wasm');

const ticTacToe = builtInEnv('TicTacToe-v0');
/** Take one or two sticks; the last one wins. Only a player who leaves a multiple of three is safe. */
const NIM = {
  observation: categorical(12),
  moves: 2,
  reset: () => ({ sticks: 11 }),
  observe: ({ sticks }) => sticks,
  isLegal: ({ sticks }, move) => move < sticks,
  step: (state, move) => ((state.sticks -= move + 1) === 0 ? 'win' : 'next'),
};
const smallPpo = (options = {}) =>
  ppo({ envs: 4, stepsPerEnv: 16, epochs: 1, batchSize: 64, hidden: [16], ...options });
const small = { algorithm: smallPpo(), env: ticTacToe, steps: 640, episodes: 2 };
const hashOf = async (changes) => (await train({ ...small, ...changes })).summary.weightsSha256;

test('learns the winning moves of a game, and counts its results against a random player', async () => {
  const env = defineGame(NIM);
  const agent = await train({
    algorithm: ppo({ hidden: [16], entropyWeight: 0.02, learningRate: 0.01 }),
    env,
    steps: 20_000,
  });
  const taken = (sticks) => agent.act({ view: sticks, actionMask: [1, +(sticks > 1)] }) + 1;
  expect([1, 2, 4, 5, 7, 8, 10, 11].map(taken)).toEqual([1, 2, 1, 2, 1, 2, 1, 2]);
  const { games, returnMean } = agent.summary;
  expect(games).toEqual({ wins: 100 - games.losses, draws: 0, losses: Math.round(50 * (1 - returnMean)) });
  expect((await scorePolicy(agent.policy, env)).games).toEqual(games);
});

test("the opponent is the agent's own past: a copy's moves are those that the policy then made", async () => {
  const replies = [];
  const game = defineGame({ ...NIM, reset: (rng) => ({ sticks: 4 + rng.integer(8) }) });
  const createAgainst = (opponent, rng) => {
    const move = opponent.move.bind(opponent);
    opponent.move = (seen, rng) => {
      const choice = move(seen, rng);
      replies.push([seen.view.data[0], choice]);
      return choice;
    };
    return game.createAgainst(opponent, rng);
  };
  const run = (steps) => {
    const selfPlay = { copyEvery: 384, randomGames: 0, randomMoves: 0 };
    return train({
      ...small,
      algorithm: smallPpo({ learningRate: 0.05 }),
      env: { ...game, createAgainst },
      steps,
      selfPlay,
    });
  };
  const past = await run(384);
  const matches = ([sticks, choice]) => past.act({ view: sticks, actionMask: [1, +(sticks > 1)] }) === choice;
  const early = replies.splice(0);
  await run(768);
  // Games that were under way when the copy was taken stay with the random player.
  const late = replies.slice(early.length + 30);
  expect([early.every(matches), late.length > 200, late.every(matches)]).toEqual([false, true, true]);
});

test('a seed repeats a run, and each option changes it', async () => {
  const variants = [{}, { poolSize: 1 }, { copyEvery: 200 }, { randomGames: 0.9 }, { randomMoves: 0.9 }];
  const hashes = [];
  for (const selfPlay of variants) hashes.push(await hashOf({ selfPlay }));
  expect(await hashOf({})).toBe(hashes[0]);
  expect(new Set(hashes).size).toBe(variants.length);
});

test.each([
  ['ppo with memory', 0, smallPpo({ memory: { cell: 'gru', size: 8 } }), ticTacToe],
  ['ppo with memory and three players', 2, smallPpo({ memory: { cell: 'gru', size: 8 } }), race],
  ['dqn', 0, dqn({ hidden: [16], warmupSteps: 64, updatesPerStep: 0.1 }), ticTacToe],
  ['dqn', 1, dqn({ hidden: [16], warmupSteps: 64, updatesPerStep: 0.1, stepsPerEnv: 16 }), ticTacToe],
])(
  '%s on %i workers goes on from a checkpoint to the weights of a run with none',
  async (_, workers, algorithm, env) => {
    const saved = [];
    const checkpoints = (from) => ({
      store: { load: () => from && decodeState(from), save: (state) => void saved.push(encodeState(state)) },
      seconds: from ? undefined : 0,
    });
    const options = { algorithm, env, workers, selfPlay: { poolSize: 3, copyEvery: 64 } };
    const whole = await hashOf({ ...options, checkpoints: checkpoints() });
    if (workers > 0) expect(await hashOf({ ...options, workers: 0 })).toBe(whole);
    const middle = saved[saved.length >> 1];
    expect(decodeState(middle).parts.pastPolicies.added).toBeGreaterThan(3);
    expect(await hashOf({ ...options, checkpoints: checkpoints(middle) })).toBe(whole);
    const other = { ...options, selfPlay: { poolSize: 4 }, checkpoints: checkpoints(middle) };
    await expect(hashOf(other)).rejects.toThrow('selfPlay.poolSize was 3 and is now 4');
  },
);

// The game throws at an illegal move of either player.
test.each(['a2c', 'reinforce', 'impala', 'c51', 'rainbow', 'discrete-sac'])(
  '%s plays only legal moves',
  async (name) => {
    const replays = ['c51', 'rainbow', 'discrete-sac'].includes(name);
    const sizes = replays ? { warmupSteps: 64, updatesPerStep: 0.05 } : { envs: 2, stepsPerEnv: 32 };
    const algorithm = algorithmNamed(name, { hidden: [8], ...sizes });
    const { games } = (await train({ ...small, algorithm, steps: 256, episodes: 20, selfPlay: { copyEvery: 64 } }))
      .summary;
    expect(games.wins + games.draws + games.losses).toBe(20);
  },
);

describe('planning', () => {
  test('a game is learned by self-play on this thread unless told otherwise', () => {
    expect(planRun({ algorithm: impala(), env: ticTacToe, steps: 5000 })).toMatchObject({
      workers: 0,
      options: { entropyWeight: 0.2 },
      selfPlay: { poolSize: 20, copyEvery: 100, randomGames: 0.2, randomMoves: 0.2 },
    });
  });

  test.each([
    [{ algorithm: dqn(), remote() {} }, 'cannot be played on other machines'],
    [{ env: builtInEnv('CartPole-v1'), selfPlay: {} }, 'CartPole-v1 is not a game'],
    [{ selfPlay: { pool: 3 } }, 'Did you mean "poolSize"?'],
    [{ selfPlay: { randomGames: 2 } }, 'selfPlay.randomGames must be'],
    [{ algorithm: bc() }, 'needs a dataset'],
  ])('refuses %#', (changes, message) => {
    expect(() => planRun({ ...small, ...changes })).toThrow(message);
  });
});
