import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { redisCollector, serveRuns } from '@rl/distributed';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { algorithmNamed, ALGORITHMS, planRun, train } from '@rl/trainers';
import vault from '../../../packages/trainers/src/testing/vault.mjs';
import { describeWithServer } from '../../../testing/redis.js';

const [cartPole, pendulum, spread, tag] = ['CartPole-v1', 'Pendulum-v1', 'Spread-v0', 'Tag-v0'].map((id) =>
  builtInEnv(id),
);
const remote = () => {
  throw new Error('Planning opens no collector.');
};

test('IMPALA and the off-policy algorithms can collect remotely, and the others say why not', () => {
  const plan = (name, more = {}, env = pendulum) => planRun({ algorithm: algorithmNamed(name), env, remote, ...more });
  const refused = ALGORITHMS.filter(({ name }) => {
    try {
      return !plan(name);
    } catch (error) {
      return /cannot use remote workers: it (collects no steps|needs steps from its present weights)/.test(
        error.message,
      );
    }
  });
  const onPolicy = ['a2c', 'gail', 'ippo', 'mappo', 'ppo', 'pqn', 'reinforce', 'trpo'];
  const offline = ALGORITHMS.filter((listing) => listing.offline).map(({ name }) => name);
  expect(refused.map(({ name }) => name).sort()).toEqual([...onPolicy, ...offline].sort());

  expect(() => plan('alphazero', {}, builtInEnv('TicTacToe-v0'))).toThrow('runs on the threads of one machine');

  expect(plan('impala')).toMatchObject({ workers: 0, remote: true, options: { stepsPerEnv: 20 } });
  expect(plan('sac').options.stepsPerEnv).toBe(32);
  expect(plan('sac', { algorithm: algorithmNamed('sac', { stepsPerEnv: 2 }) }).options.stepsPerEnv).toBe(2);
  expect(() => plan('sac', { workers: 2 })).toThrow('Remove workers');
  expect(() => plan('sac', { workerTimeout: 2 })).toThrow('to the remote collector');
  expect(() => plan('sac', { remote: 'redis://cache' })).toThrow('remote must be a function');
});

describeWithServer('redis', 'train with a remote collector', (startServer) => {
  const memory = { cell: 'gru', size: 4 };
  const replay = { warmupSteps: 64, batchSize: 16, updatesPerStep: 0.125, envs: 1 };
  let stop: () => Promise<void>;
  beforeAll(() => useRuntime('wasm'));
  afterEach(() => stop());

  test.each([
    ['impala', 'a memory, and a composite action with a mask', vault(), { memory, envs: 2, stepsPerEnv: 16 }, 8],
    ['impala', 'two groups of agents', tag, { envs: 2, stepsPerEnv: 16 }, 8],
    ['dqn', 'a memory', cartPole, { ...replay, memory }, 24],
    ['rainbow', 'priorities and n steps', cartPole, replay, 24],
    ['dqn', 'images', builtInEnv('Catch-v0'), replay, 24],
    ['td3', 'rescaled actions', pendulum, replay, 24],
    ['qmix', 'a team', spread, replay, 24],
    ['maddpg', 'two groups of agents', tag, replay, 24],
  ])('%s with %s', async (name, _, env, options, updates) => {
    const [{ url }, controller] = [await startServer(), new AbortController()];
    const onMessage = (line) => /cannot|lost|Dropped/.test(line) && controller.abort(new Error(line));
    const { signal } = controller;
    const serving = serveRuns({ url, envs: { env: () => env }, runtime: 'wasm', signal, onMessage });
    stop = () => (controller.abort(), serving);

    let batches;
    const { summary } = await train({
      ...{ algorithm: algorithmNamed(name, { hidden: [8], ...options }), env, steps: 256, episodes: 1, signal },
      remote: (request) => (batches = redisCollector({ ...request, url, envName: 'env', queueLength: 1, onMessage })),
    });
    expect(summary).toMatchObject({ steps: 256, updates });
    expect(batches.policyVersion).toBe(8);
    await expect(batches.nextBatch()).rejects.toThrow('closed');
  });
});
