import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { collector, randomPolicy } from '@rl/collectors';
import { defineNetwork, mlp } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { bounded, Rng } from '@rl/tensor';
import { algorithmNamed, ALGORITHMS, planRun, train } from '../index.js';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

/** Steps of random play, or of `expert` on about three steps in four. */
function recorded(env, steps, expert) {
  const [random, coin] = [randomPolicy(env.action), new Rng(1)];
  const act = (input, output) => {
    random.act(input, output);
    if (expert && coin.uniform() < 0.75) output.action.data[0] = expert(input.observation.data[0]);
  };
  using source = collector({ env, policy: { ...random, act }, stepsPerEnv: steps, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const { observation, action } = env;
  return {
    observation,
    action,
    steps,
    async *[Symbol.asyncIterator]() {
      yield batch;
    },
  };
}

const SMALL = { hidden: [32], batchSize: 32, learningRate: 5e-3 };
const DISCRETE = { ...SMALL, gamma: 0.9, warmupSteps: 200 };
const CONTINUOUS = { ...SMALL, gamma: 0.5, warmupSteps: 200 };
const support = { min: -10, max: 0, atoms: 21 };

/** The task, the steps and the options with which each algorithm learns in about a second. */
const TOYS = {
  a2c: [corridor, 40_000, { hidden: [32] }],
  reinforce: [corridor, 40_000, { hidden: [32], stepsPerEnv: 100 }],
  ppo: [echo, 100_000, { hidden: [32], gamma: 0.5, klTarget: 0.01 }],
  trpo: [echo, 30_000, { hidden: [32], gamma: 0.5, stepsPerEnv: 64, conjugateSteps: 2, lineSearchSteps: 2 }],
  dqn: [corridor, 4000, DISCRETE],
  pqn: [corridor, 20_000, { ...SMALL, gamma: 0.9, envs: 8 }],
  c51: [corridor, 4000, { ...DISCRETE, support }],
  rainbow: [corridor, 4000, { ...DISCRETE, support }],
  'qr-dqn': [corridor, 4000, { ...DISCRETE, quantiles: 5 }],
  iqn: [
    corridor,
    4000,
    { ...DISCRETE, quantiles: 4, policyQuantiles: 4, cosines: 4, embeddingSize: 16, headHidden: [] },
  ],
  'discrete-sac': [corridor, 4000, DISCRETE],
  sac: [echo, 3000, CONTINUOUS],
  td3: [echo, 3000, CONTINUOUS],
  ddpg: [echo, 3000, { ...CONTINUOUS, exploration: 'ornstein-uhlenbeck' }],
  redq: [echo, 400, CONTINUOUS],
  crossq: [echo, 4000, CONTINUOUS],
  tqc: [echo, 3000, { ...CONTINUOUS, quantiles: 5, droppedQuantiles: 1 }],
  cql: [echo, 3000, { ...SMALL, gamma: 0.5, samples: 2 }],
  iql: [echo, 3000, { ...SMALL, gamma: 0.5, learningRate: { from: 5e-3, to: 0 } }],
  'td3-bc': [echo, 3000, { ...SMALL, gamma: 0.5 }],
  'discrete-cql': [corridor, 2000, { ...SMALL, gamma: 0.9 }],
  'discrete-iql': [corridor, 2000, { ...SMALL, gamma: 0.9 }],
  bc: [corridor, 500, SMALL],
};

const listingOf = (name) => ALGORITHMS.find((listing) => listing.name === name);

function request(name, more = {}) {
  const [env, steps, options] = TOYS[name];
  const dataset = listingOf(name).offline ? recorded(env, 2000, name === 'bc' ? () => 1 : undefined) : undefined;
  return { algorithm: algorithmNamed(name, { ...options, ...more }), env, steps, dataset };
}

test.each(Object.keys(TOYS))('%s learns a toy task, and leaves no tensor', async (name) => {
  const before = tf.memory().numTensors;
  const { summary } = await train(request(name));
  expect(summary.returnMean).toBeGreaterThanOrEqual(TOYS[name][0] === corridor ? -5 : -0.25);
  expect(tf.memory().numTensors).toBe(before);
});

describe('eagerly, where every step makes tensors', () => {
  beforeAll(() => useRuntime('tfjs-cpu'));
  afterAll(() => useRuntime('wasm'));

  test.each(Object.keys(TOYS))('the count of live tensors of %s stays flat over 100 updates', async (name) => {
    const counts = [];
    const network = ({ inputs, outputs, rng }) => {
      const layer = mlp({ inputs, hidden: [], outputs, rng });
      const apply = (input, mode) => (mode.training && counts.push(tf.memory().numTensors), layer.apply(input, mode));
      return defineNetwork({ parts: { layer }, apply });
    };
    const { defaults } = listingOf(name);
    const quick = { envs: 1, stepsPerEnv: 1, warmupSteps: 0, updatesPerStep: 1, epochs: 1, batchSize: 2, critics: 2 };
    const options = Object.fromEntries(Object.entries(quick).filter(([key]) => key in defaults));
    const run = { ...request(name, { ...options, network, hidden: undefined }), steps: 104, episodes: 1 };
    expect((await train(run)).summary.updates).toBe(104);
    const half = counts.length / 2;
    expect(half).toBeGreaterThanOrEqual(52);
    expect(Math.max(...counts.slice(half))).toBe(Math.max(...counts.slice(0, half)));
  });
});

const Q_LEARNERS = ALGORITHMS.filter(({ defaults, needsAgents }) => 'nSteps' in defaults && !needsAgents).map(
  ({ name }) => name,
);
const hashOf = async (name, more) => {
  const { summary } = await train({ ...request(name, more), steps: 240, episodes: 1 });
  return summary.weightsSha256;
};

describe.each(Q_LEARNERS)('%s', (name) => {
  test('n-step returns and priorities each change what is learned', async () => {
    const plain = { nSteps: 1, prioritized: { alpha: 0 }, hidden: [4], batchSize: 4 };
    const hashes = [];
    for (const more of [{}, { nSteps: 3 }, { prioritized: { alpha: 1 } }])
      hashes.push(await hashOf(name, { ...plain, ...more }));
    expect(new Set(hashes).size).toBe(3);
  });
});

test('rainbow has its six parts, and redq ten critics and ten updates a step', () => {
  expect(listingOf('rainbow').defaults).toMatchObject({
    dueling: true,
    noise: 0.5,
    nSteps: 3,
    prioritized: { alpha: 0.5 },
  });
  expect(listingOf('redq').defaults).toMatchObject({ critics: 10, updatesPerStep: 10 });
});

test('rainbow without its noisy layers explores by random actions, unless told otherwise', () => {
  const epsilonOf = (options) =>
    planRun({ algorithm: algorithmNamed('rainbow', options), env: corridor }).options.epsilon;
  const { epsilon } = listingOf('c51').defaults;
  const given = [{}, { network: mlp }, { noise: null }, { network: mlp, epsilon: 0 }];
  expect(given.map(epsilonOf)).toEqual([0, epsilon, epsilon, 0]);
});

test('a dataset is needed offline, refused on-policy, and must have the specs of the environment', () => {
  const { dataset, ...offline } = request('iql');
  expect(() => planRun(offline)).toThrow('needs a dataset');
  expect(() => planRun({ ...request('ppo'), dataset })).toThrow(/takes no dataset. These do: cql/);
  const action = bounded({ shape: [1], low: -1, high: 1 });
  expect(() => planRun({ ...offline, dataset: { ...dataset, action } })).toThrow(
    `${action}, but the environment's is ${echo.action}`,
  );
});

test('a dataset that gives no step, or more than it declares, is refused', async () => {
  const { dataset, ...run } = request('bc');
  await expect(train({ ...run, dataset: { ...dataset, steps: 10 } })).rejects.toThrow('more than the 10 steps');
  await expect(train({ ...run, dataset: { ...dataset, async *[Symbol.asyncIterator]() {} } })).rejects.toThrow(
    'gave none',
  );
});

test('a signal stops the loading of a dataset', async () => {
  const [{ dataset, ...run }, stop] = [request('bc'), new AbortController()];
  let reads = 0;
  async function* twice() {
    for (; reads < 2; reads++, stop.abort()) yield* dataset;
  }
  const long = { ...dataset, steps: 2 * dataset.steps, [Symbol.asyncIterator]: twice };
  await expect(train({ ...run, dataset: long, signal: stop.signal })).rejects.toThrow('aborted');
  expect(reads).toBe(1);
});

test.each([
  ['dqn', { gamma: 1.5 }, 'gamma'],
  ['sac', { temperature: { min: 2, max: 1 } }, 'whose min is below its max'],
  ['c51', { support: { min: 1, max: 0, atoms: 5 } }, 'support.max'],
  ['ppo', { klTarget: 0.01, clipEpsilon: 0.1 }, 'no effect'],
  ['td3', { prioritized: { alfa: 1 } }, 'alpha'],
])('%s refuses %j at once', (name, options, message) => {
  expect(() => algorithmNamed(name, options)).toThrow(message);
});
