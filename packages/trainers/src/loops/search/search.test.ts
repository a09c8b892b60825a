import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { loadProgram } from '@rl/compiler';
import { builtInEnv, categorical, composite, defineGame } from '@rl/envs';
import { adam, categoricalActor, defineNetwork, mlp } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { puct } from '@rl/search';
import { ndarray, zeros } from '@rl/tensor';
import { alphazero, defineAlgorithm, train } from '../../index.js';
import { memoryStore } from '../../testing/memory-store.js';
import { smallRun } from '../../testing/small-runs.js';
import sticks from '../../testing/sticks.mjs';

beforeAll(() => useRuntime('wasm'));

const QUICK = { hidden: [32], envs: 16, stepsPerEnv: 16, simulations: 8, batchSize: 64, epochs: 4, openingMoves: 0 };
const learningRate = { from: 0.01, to: 0 };
const pile = (count) => ({ view: count, actionMask: [0, 1, 2].map((move) => Number(move < count)) });
const small = (env = sticks(), options = {}) => smallRun('alphazero', env, options);
const hashOf = async (run) => (await train(run)).summary.weightsSha256;
/** All that a run has learned and reported. */
const outcome = ({ summary: { weightsSha256, ratings, steps, updates }, curve }) => ({
  weightsSha256,
  ratings,
  steps,
  updates,
  curve,
});

/** Keep the face that shows, for a thousand points a pip, or roll again: twice at most. */
const dice = defineGame({
  players: 1,
  observation: composite({ face: categorical(7), rolls: categorical(3) }),
  moves: 2,
  reset: (rng) => ({ face: 1 + rng.integer(6), rolls: 2, score: 0 }),
  observe: ({ face, rolls }) => ({ face, rolls }),
  isLegal: ({ rolls }, move) => move === 0 || rolls > 0,
  step(state, move, _, rng) {
    if (move === 0) state.score = 1000 * state.face;
    else Object.assign(state, { face: 1 + rng.integer(6), rolls: state.rolls - 1 });
    return move === 0 ? 'end' : 'next';
  },
  score: ({ score }) => score,
});

describe('it learns', () => {
  const learn = (env, more = {}, options = {}) =>
    train({ algorithm: alphazero({ ...QUICK, learningRate, ...options }), env, steps: 8000, workers: 0, ...more });

  test('a game of two players, and its rating rises and is logged', async () => {
    const logged = new Map();
    const loggers = [{ log: ({ steps, rating }) => void logged.set(steps, rating) }];
    const { act, summary, policy } = await learn(sticks(), { steps: 40_960, loggers }, { simulations: 3, epochs: 1 });
    // The winning move leaves a multiple of four.
    const piles = [1, 2, 3, 5, 6, 7, 9, 10, 11, 13];
    expect(piles.map((count) => 1 + act(pile(count)))).toEqual(piles.map((count) => count % 4));
    expect(summary.ratings.map(({ steps }) => steps)).toEqual([0, 40_192, 40_960]);
    expect(summary.ratings[1].rating).toBeGreaterThan(50);
    expect([256, 40_192, 40_960].map((steps) => logged.get(steps))).toEqual(
      summary.ratings.map(({ rating }) => rating),
    );
    expect(policy).toMatchObject({ players: 2, search: { unit: 1 } });
  });

  test("a game of three players, with each one's value", async () => {
    const { act, policy } = await learn(sticks({ players: 3 }));
    expect([1, 2, 3].map((count) => 1 + act(pile(count)))).toEqual([1, 2, 3]);
    // Whoever faces four sticks hands the win to the next player.
    using program = loadProgram(policy.program, { runtime: 'wasm' });
    const observation = { view: ndarray(Int32Array.of(4)), actionMask: zeros([1, 3], 'bool') };
    observation.actionMask.data.fill(1);
    const { values } = program.run({ observation, isFirst: zeros([1, 1], 'bool'), key: zeros([1, 2], 'int32') });
    expect([...values.data]).toEqual([-0.5, 1, -0.5].map((value) => expect.closeTo(value, 1)));
  });

  test('a game of one player, with dice and a score in the thousands', async () => {
    const { act, value, summary } = await learn(dice);
    const seen = (face) => ({ view: { face, rolls: 1 }, actionMask: [1, 1] });
    expect([1, 2, 5, 6].map((face) => act(seen(face)))).toEqual([1, 1, 0, 0]);
    expect(value(seen(6)) / 6000).toBeCloseTo(1, 1);
    expect(value(seen(1)) / 3500).toBeCloseTo(1, 1);
    expect(summary.ratings).toBeUndefined();
  });

  test("with a user's own algorithm", async () => {
    const own = defineAlgorithm({
      name: 'own',
      loop: 'search',
      supports: { actions: ['discrete'] },
      steps: 6000,
      defaults: QUICK,
      build(task) {
        const actor = categoricalActor(task.network('actor', { outputs: task.actionSize }));
        const critic = task.network('critic', { outputs: task.players });
        const loss = ({ observation, policyTarget, valueTarget }) => ({
          losses: {
            actor: tf.mean(tf.squaredDifference(actor.apply(observation).probs(), policyTarget)),
            critic: tf.mean(tf.squaredDifference(critic.apply(observation), valueTarget)),
          },
        });
        const optimizers = { both: adam({ actor, critic }, { learningRate: 0.01 }) };
        return { actor, critic, search: puct({ noise: 0.25, temperature: 1 }), loss, optimizers };
      },
    });
    const { act } = await train({ algorithm: own(), env: sticks(), workers: 0 });
    expect([2, 3, 5, 6, 7].map((count) => 1 + act(pile(count)))).toEqual([2, 3, 1, 2, 3]);
  });
});

test('each option alone changes what is learned', async () => {
  const env = builtInEnv('TicTacToe-v0');
  const usual = { search: 'gumbel', symmetries: true, inputs: {} };
  const changes = {
    ...{
      search: 'puct',
      learningRate: 0.1,
      weightDecay: 0.9,
      criticWeight: 7,
      simulations: 7,
      envs: 6,
      stepsPerEnv: 8,
    },
    ...{ openingMoves: 1, symmetries: false, bufferSize: 12, epochs: 2, batchSize: 7, gamma: 0.5, lambda: 0.1 },
  };
  const hashWith = (options) => hashOf({ ...small(env, { ...usual, ...options }), steps: 48, episodes: 1 });
  const plain = await hashWith({});
  const idle = [];
  for (const [key, value] of Object.entries(changes)) if ((await hashWith({ [key]: value })) === plain) idle.push(key);
  expect(idle).toEqual([]);
});

describe('a seed gives the same run', () => {
  test('on any number of workers, with a board', async () => {
    const inputs = { 'observation.view': { as: 'board', codes: [[0, 1, 2]] } };
    const run = small(builtInEnv('ConnectFour-v0'), { inputs, envs: 5, simulations: 2 });
    const alone = outcome(await train(run));
    for (const workers of [1, 2]) expect(outcome(await train({ ...run, workers }))).toEqual(alone);
  });

  test.each([1, 3])('if it is resumed on other threads, with dice and %i players', async (players) => {
    const run = { ...small(builtInEnv('Pig-v0', { players }), { simulations: 2 }), episodes: 1 };
    const { saved, options } = memoryStore();
    const whole = await train({ ...run, checkpoints: { ...options, seconds: 0 } });
    const resumed = memoryStore([saved[3]]);
    expect(outcome(await train({ ...run, workers: 1, checkpoints: resumed.options }))).toEqual(outcome(whole));
    expect(resumed.events[0]).toEqual({ kind: 'resumed', steps: 48 });
  });

  test('if it is made longer', async () => {
    const run = small(sticks(), { learningRate: 0.01 });
    const checkpoints = memoryStore().options;
    await train({ ...run, steps: 48, checkpoints });
    const { summary } = await train({ ...run, checkpoints });
    expect(summary.weightsSha256).toBe(await hashOf(run));
    expect(summary.ratings.map(({ steps }) => steps)).toEqual([0, 48, 96]);
  });
});

describe('a run that fails is resumed exactly', () => {
  let unbroken;
  beforeAll(async () => void (unbroken = outcome(await train(small()))));

  async function expectToResume({ options, events }) {
    expect(events).toEqual([expect.objectContaining({ kind: 'saved' })]);
    expect(outcome(await train({ ...small(), checkpoints: options }))).toEqual(unbroken);
  }

  test("after a worker's game has thrown, while this thread learned", async () => {
    const store = memoryStore();
    const run = train({ ...small(sticks({ fault: 'throws' })), workers: 1, checkpoints: store.options });
    const message = expect.stringMatching(/the game's step threw "the pile fell over" at .*sticks\.mjs:\d+\.$/);
    await expect(run).rejects.toMatchObject({ name: 'WorkerError', message, cause: { name: 'UsageError' } });
    await expectToResume(store);
  });

  test("after a worker's game has hung", async () => {
    const store = memoryStore();
    const run = { ...small(sticks({ fault: 'hangs' })), workers: 1, workerTimeout: 2, checkpoints: store.options };
    await expect(train(run)).rejects.toThrow('hung');
    await expectToResume(store);
  });

  /** A game that throws some way into the duel that follows the log entry of a step: a batch makes fewer moves. */
  function failingInDuel(after) {
    const { rules } = sticks();
    let left = Infinity;
    const step = (...values) => (--left < 0 ? JSON.parse('a fault') : rules.step(...values));
    const log = ({ steps }) => void (steps === after && (left = 500));
    return { ...small(defineGame({ ...rules, step })), loggers: [{ log }] };
  }

  test('after the game has thrown in a duel', async () => {
    const store = memoryStore();
    const run = train({ ...failingInDuel(84), checkpoints: store.options });
    await expect(run).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining("game's step threw"),
    });
    await expectToResume(store);
    expect(store.events[0].steps).toBe(84);
  });

  test('after it has thrown in the duel that follows an early end', async () => {
    const { options, events } = memoryStore();
    const stopWhen = ({ steps }) => steps === 48;
    await expect(train({ ...failingInDuel(48), stopWhen, checkpoints: options })).rejects.toThrow('a fault');
    expect(events[0]).toMatchObject({ kind: 'saved', steps: 48 });
    const { summary } = await train({ ...small(), checkpoints: options });
    expect(summary.ratings.map(({ steps }) => steps)).toEqual([0, 48]);
  });
});

test.each([0, 1])('a divergence on %i workers is told as one, and is not saved', async (workers) => {
  const { options, saved } = memoryStore();
  const run = train({ ...small(sticks(), { learningRate: 1e30, batchSize: 12 }), workers, checkpoints: options });
  await expect(run).rejects.toMatchObject({ name: 'GuardError', message: expect.stringMatching(/^Training diverged/) });
  expect(saved).toEqual([]);
});

describe('the end of a run', () => {
  test('may be a time', async () => {
    const entries = [];
    const loggers = [{ log: (entry) => void entries.push(entry) }];
    const { summary } = await train({ ...small(), steps: undefined, minutes: 1e-6, loggers });
    expect(entries.at(-1).rating).toBe(summary.ratings[1].rating);
    expect(summary).toMatchObject({ ending: 'minutes', ratings: [{ steps: 0 }, { steps: summary.steps }] });
  });

  test('may be a return: in training for one player, and in an evaluation for several', async () => {
    expect((await train({ ...small(dice), stopAtReturn: 1000 })).summary.ending).toBe('until');
    const run = { ...small(), stopAtReturn: -1 };
    await expect(train(run)).rejects.toThrow('stopAtReturn needs evaluation.every');
    expect((await train({ ...run, evaluation: { every: 24 } })).summary).toMatchObject({ ending: 'until', steps: 24 });
    await expect(train({ ...small(), stopAtPlateau: true })).rejects.toThrow('does not suit self-play');
  });
});

describe('a run can start from', () => {
  const named = ({ policy }, part) =>
    policy.program.weights.filter(({ name }) => name.startsWith(part)).map(({ value }) => [...value.data]);
  const still = { learningRate: 0 };

  test.each([
    ['alphazero', 'alphazero', ['actor0', 'critic0'], dice],
    ['ppo', 'alphazero', ['actor0'], dice],
    ['alphazero', 'ppo', ['actor0'], sticks()],
  ])('%s with %s', async (earlier, later, parts, env) => {
    const from = await train({ ...smallRun(earlier, env), steps: 24, seed: 1 });
    const agent = await train({ ...smallRun(later, env, still), steps: 12, from });
    for (const part of parts) {
      expect(named(from, part)).not.toEqual([]);
      expect(named(agent, part)).toEqual(named(from, part));
    }
  });
});

test('the trained policy samples only if it is asked to', async () => {
  const [usual, sampling] = [await train(small()), await train({ ...small(), actions: 'sample' })];
  const moves = ({ act }) => new Set(Array.from({ length: 50 }, () => act(pile(2))));
  expect([moves(usual).size, usual.summary.actionTrial]).toEqual([1, undefined]);
  expect(moves(sampling)).toEqual(new Set([0, 1]));
});

test("eagerly, with a user's network, the count of live tensors stays flat", async () => {
  await useRuntime('tfjs-cpu');
  const counts = [];
  const network = ({ inputs, outputs, rng }) => {
    const layer = mlp({ inputs, hidden: [], outputs, rng });
    const apply = (input, mode) => (mode?.training && counts.push(tf.memory().numTensors), layer.apply(input, mode));
    return defineNetwork({ parts: { layer }, apply });
  };
  const { summary } = await train({ ...small(dice, { network, hidden: undefined }), steps: 120, episodes: 1 });
  expect(summary.updates).toBe(20);
  expect(counts.length).toBeGreaterThanOrEqual(40);
  expect(Math.max(...counts.slice(-20))).toBe(Math.max(...counts.slice(0, -20)));
});
