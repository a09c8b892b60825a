import * as tf from '@tensorflow/tfjs-core';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { collector, randomPolicy } from '@rl/collectors';
import { builtInEnv, defineAgentsEnv, defineEnv, defineGame } from '@rl/envs';
import { mlp } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, decodeState, encodeState, Rng } from '@rl/tensor';
import { algorithmNamed, ALGORITHMS, dqn, planRun, ppo, train } from '../index.js';
import { frameOptions } from '../loops/frames.js';
import { corridor } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

const pixels = (...shape) => bounded({ shape, dtype: 'uint8', low: 0, high: 255 });
const IMAGE = pixels(2, 2, 1);
/** The upper or the lower row is lit. */
const lit = (row) => [0, 0, 1, 1].map((own) => 255 * Number(own === row));
const ACTIONS = { discrete: categorical(2), bounded: bounded({ shape: [1], low: -1, high: 1 }) };
const score = (action, row) =>
  typeof action === 'number' ? Number(action === row) : 1 - 2 * (action[0] + 0.5 - row) ** 2;

/** Name the lit row. The best return is 1, and 0.5 without looking. */
const lamp = (kind) =>
  defineEnv({
    observation: IMAGE,
    action: ACTIONS[kind],
    reset: (rng) => ({ row: rng.integer(2) }),
    observe: ({ row }) => lit(row),
    step: ({ row }, action) => ({ reward: score(action, row), terminated: true }),
  });

/** The same as a game of one player. */
const lampGame = defineGame({
  players: 1,
  observation: IMAGE,
  moves: 2,
  reset: (rng) => ({ row: rng.integer(2) }),
  observe: ({ row }) => lit(row),
  step: ({ row }, move) => (move === row ? 'win' : 'draw'),
});

/** The same for each of two agents, perhaps with an image as the global state. */
const lamps = (kind, hasState) =>
  defineAgentsEnv({
    agents: { team: { count: 2, observation: IMAGE, action: ACTIONS[kind] } },
    ...(hasState && { state: pixels(2, 2, 2) }),
    reset: (rng) => ({ rows: [rng.integer(2), rng.integer(2)] }),
    observe: { team: ({ rows }, i) => lit(rows[i]), ...(hasState && { state: ({ rows }) => rows.flatMap(lit) }) },
    step: ({ rows }, { team }) => ({ reward: { team: rows.map((row, i) => score(team[i], row)) }, terminated: true }),
  });

/** Random play, in which a discrete choice is put right half of the time. */
function recorded(env, steps) {
  const [random, coin] = [randomPolicy(env.action), new Rng(1)];
  const act = (input, output) => {
    random.act(input, output);
    if (env.action.kind === 'categorical' && coin.integer(2)) output.action.data[0] = input.observation.data[2] / 255;
  };
  using source = collector({ env, policy: { ...random, act }, stepsPerEnv: steps, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  return {
    observation: env.observation,
    action: env.action,
    steps,
    async *[Symbol.asyncIterator]() {
      yield batch;
    },
  };
}

const SMALL = {
  imageEncoder: { layers: [{ outputs: 4, size: 2 }], outputs: 8 },
  hidden: [16],
  learningRate: { from: 1e-2, to: 0 },
  envs: 4,
  stepsPerEnv: 4,
  batchSize: 16,
  epochs: 2,
  warmupSteps: 100,
  updatesPerStep: 0.5,
  critics: 2,
  samples: 2,
  size: 8,
  layers: 1,
  context: 2,
  support: { min: -1, max: 2, atoms: 7 },
  ...{ beliefSize: 4, latents: 2, classes: 4, sequenceLength: 2, horizon: 2, modelLearningRate: 1e-2 },
};

function request(name, more = {}, chosen = undefined) {
  const { defaults, needsDataset, needsAgents, searches, actions } = ALGORITHMS.find(
    (listing) => listing.name === name,
  );
  const kind = actions.includes('discrete') ? 'discrete' : 'bounded';
  const env = chosen ?? (needsAgents ? lamps(kind, false) : searches ? lampGame : lamp(kind));
  const small = Object.fromEntries(Object.entries(SMALL).filter(([key]) => key in defaults));
  const dataset = needsDataset ? recorded(env, 500) : undefined;
  return { algorithm: algorithmNamed(name, { ...small, ...more }), env, dataset, steps: 2000, workers: 0 };
}

const returnOf = async (run) => (await train(run)).summary.returnMean;

/** The policy has no signal until the discriminator has learned, and meanwhile large steps would kill so few filters. */
const GAIL = {
  imageEncoder: { layers: [{ outputs: 16, size: 2 }], outputs: 16 },
  learningRate: { from: 2e-3, to: 0 },
  discriminatorLearningRate: 1e-2,
};

test.each(ALGORITHMS.map(({ name }) => name))('%s learns from an image, and leaves no tensor', async (name) => {
  const before = tf.memory().numTensors;
  expect(await returnOf(request(name, name === 'gail' ? GAIL : {}))).toBeGreaterThan(0.9);
  expect(tf.memory().numTensors).toBe(before);
});

test.each([
  ['mappo', 'discrete', 2000],
  ['qmix', 'discrete', 2000],
  ['maddpg', 'bounded', 6000],
])('%s learns with an image as the global state, and weights for each agent', async (name, kind, steps) => {
  const run = request(name, { sharedWeights: false }, lamps(kind, true));
  expect(await returnOf({ ...run, steps })).toBeGreaterThan(0.9);
});

/** Each agent sees its row on the first step. On the second a number says whether to name the other, and action 2 is barred. */
const riddles = defineAgentsEnv({
  agents: {
    team: {
      count: 2,
      observation: composite({
        eyes: composite({ image: IMAGE }),
        flip: bounded({ shape: [1], low: 0, high: 1 }),
        actionMask: binary({ shape: [3] }),
      }),
      action: categorical(3),
    },
  },
  reset: (rng) => ({ time: 0, rows: [rng.integer(2), rng.integer(2)], flip: rng.integer(2) }),
  observe: {
    team: ({ time, rows, flip }, i) => ({
      eyes: { image: lit(time === 0 ? rows[i] : -1) },
      flip: [time * flip],
      actionMask: [1, 1, 1 - time],
    }),
  },
  step(state, { team }) {
    const terminated = state.time === 1;
    state.time = 1;
    return {
      reward: { team: state.rows.map((row, i) => Number(terminated && team[i] === (row ^ state.flip))) },
      terminated,
    };
  },
});

test.each([
  ['mappo', { memory: { size: 8 }, batchSize: 32, envs: 16 }, 20_000],
  ['qmix', { memory: { size: 8, sequenceLength: 4, burnIn: 2 }, updatesPerStep: 0.25 }, 10_000],
])('%s joins an image, a vector, a mask, memory and many agents', async (name, more, steps) => {
  expect(await returnOf({ ...request(name, more, riddles), steps })).toBeGreaterThan(0.9);
});

describe.each(['tfjs-cpu', 'tfjs-wasm'])('on %s', (runtime) => {
  afterAll(() => useRuntime('wasm'));

  test.each(['dqn', 'mappo'])('%s makes the same few updates as compiled', async (name) => {
    const weights = [];
    for (const chosen of ['wasm', runtime]) {
      await useRuntime(chosen);
      const run = request(name, name === 'dqn' ? { warmupSteps: 24 } : {});
      const { program } = (await train({ ...run, steps: 32, episodes: 1 })).policy;
      weights.push(program.weights.flatMap(({ value }) => [...value.data]));
    }
    expect(weights[1]).toEqual(weights[0].map((weight) => expect.closeTo(weight, 3)));
  });
});

test("the encoder's options set what a user's network reads, and null gives it the pixels", async () => {
  const inputsWith = async (imageEncoder) => {
    const sizes = [];
    const network = ({ inputs, outputs, rng }) => (sizes.push(inputs), mlp({ inputs, outputs, hidden: [], rng }));
    await train({ ...request('dqn', { imageEncoder, network, hidden: undefined }), steps: 16, episodes: 1 });
    return sizes;
  };
  expect([await inputsWith({}), await inputsWith({ outputs: 5 }), await inputsWith(null)]).toEqual([[128], [5], [4]]);
});

test('a buffer stores the frames of the largest image once', () => {
  const alone = (observation) => frameOptions({ observation, count: 1 });
  expect(alone(pixels(4, 84, 84))).toEqual({ key: ['observation'], stack: 4 });
  expect(alone(composite({ a: IMAGE, b: pixels(32, 32, 3) }))).toEqual({ key: ['observation', 'b'], stack: 1 });
  expect(frameOptions({ observation: pixels(4, 84, 84), name: 'red', count: 3 })).toEqual({
    key: ['observation', 'red'],
    stack: 3,
  });
  expect([alone(pixels(12, 8, 8)), alone(corridor.observation)]).toEqual([undefined, undefined]);
});

test('a run on Catch-v0 keeps about one frame a step, and continues exactly from saved state', async () => {
  const imageEncoder = { layers: [{ outputs: 2, size: 8, stride: 8 }], outputs: 4 };
  const run = { ...request('dqn', { imageEncoder, nSteps: 3 }, builtInEnv('Catch-v0')), steps: 160, episodes: 1 };
  const saved = [];
  const store = { load: () => undefined, save: (checkpoint) => void saved.push(encodeState(checkpoint)) };
  const whole = await train({ ...run, checkpoints: { store, seconds: 1e-9 } });
  const late = saved.find((bytes) => decodeState(bytes).steps === 128);
  expect(late.length).toBeLessThan(1.5 * 128 * run.env.observation.size);
  const resumed = await train({ ...run, checkpoints: { store: { load: () => decodeState(late), save() {} } } });
  expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
});

test('settings for images are refused where they are wrong, or there is no image', async () => {
  expect(() => ppo({ imageEncoder: { layers: [{ size: 3 }] } })).toThrow('imageEncoder.layers[0].outputs must be');
  expect(() => ppo({ imageEncoder: { channel: 'first' } })).toThrow('Did you mean "channels"?');
  const algorithm = dqn({ imageEncoder: { layers: [{ outputs: 2, size: 3 }] } });
  expect(() => planRun({ algorithm, env: corridor })).toThrow('imageEncoder is for uint8 images');
  await expect(train({ algorithm, env: lamp('discrete') })).rejects.toThrow('a window of 3×3 does not fit in the 2×2');
});

test('an encoder for nothing but the global state needs a network that reads that', () => {
  const env = defineAgentsEnv({
    agents: { team: { count: 2, observation: categorical(2), action: categorical(2) } },
    state: bounded({ shape: [8, 8, 1], dtype: 'uint8', low: 0, high: 255 }),
    reset: () => ({}),
    observe: { team: () => 0, state: (_, out) => out },
    step: () => ({ reward: 0, terminated: true }),
  });
  const plan = (name, more) => () =>
    planRun({ algorithm: algorithmNamed(name, { imageEncoder: { outputs: 3 }, ...more }), env });
  for (const name of ['ppo', 'ippo', 'vdn']) expect(plan(name)).toThrow('no central critic reads it');
  for (const planned of [plan('mappo'), plan('qmix'), plan('ppo', { centralCritic: true })])
    expect(planned().options.imageEncoder).toEqual({ outputs: 3 });
});
