import { beforeAll, expect, test } from '@jest/globals';
import { letEventsRun } from '@rl/collectors/internal';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { decodeState } from '@rl/tensor';
import { builtInTensorEnv } from '@rl/tensor-envs';
import { trafficSoFar } from '../../../../testing/cuda.js';
import { onEmulator } from '../../../../testing/runtimes.js';
import { ppo, seedBatch, train } from '../index.js';
import { memoryStore } from '../testing/memory-store.js';

const SMALL = { hidden: [4], envs: 2, stepsPerEnv: 4, batchSize: 8, epochs: 1 };
const env = builtInTensorEnv('TensorCartPole-v1', { maxSteps: 10 });
const run = (seed, more = {}) => ({
  env,
  algorithm: ppo(SMALL),
  steps: 48,
  episodes: 1,
  actions: 'greedy',
  seed,
  ...more,
});
const learned = ({ summary, curve }) => ({ weights: summary.weightsSha256, updates: summary.updates, curve });

/** Options that abort a controller once the run has logged this many steps. */
const stoppedAt = (steps, stop = new AbortController()) => ({
  signal: stop.signal,
  logEvery: 8,
  loggers: [{ log: (entry) => void (entry.steps >= steps && stop.abort(new Error('Enough.'))) }],
});

beforeAll(() => useRuntime('wasm'));

test('each seed learns what it learns alone, though others diverge, are stopped or resume from another step', async () => {
  const [first, second] = [learned(await train(run(0))), learned(await train(run(1)))];
  expect(first.weights).not.toBe(second.weights);

  const { options: checkpoints, events } = memoryStore();
  const batch = seedBatch();
  const [whole, stopped, diverged] = await Promise.allSettled([
    batch.train(run(0)),
    batch.train(run(1, { checkpoints, ...stoppedAt(16) })),
    batch.train(run(2, { algorithm: ppo({ ...SMALL, learningRate: 1e30 }) })),
  ]);
  expect(learned(whole.value)).toEqual(first);
  expect(stopped.reason.message).toBe('Enough.');
  expect(diverged.reason.message).toMatch(/Training diverged at step \d+, update \d+/);

  const again = await Promise.all([batch.train(run(0)), batch.train(run(1, { checkpoints }))]);
  expect(events).toContainEqual(expect.objectContaining({ kind: 'resumed', steps: 16 }));
  expect(again.map(learned)).toEqual([first, second]);
});

test('a run that is stopped while it waits for a paused one ends its round, and saves it', async () => {
  const batch = seedBatch();
  const stop = new AbortController();
  const { options: checkpoints, saved } = memoryStore();
  const waiting = batch.train(run(0, { checkpoints, signal: stop.signal }));
  const pause = async () => {
    // More turns than the other run takes to ask for its second iteration.
    for (let turn = 0; turn < 20; turn++) await letEventsRun();
    stop.abort(new Error('Enough.'));
    await waiting.catch(() => {});
  };
  const paused = batch.train(run(1, { steps: 8, logEvery: 8, loggers: [{ log: pause }] }));
  await expect(waiting).rejects.toThrow('Enough.');
  await paused;
  expect(saved.map((bytes) => decodeState(bytes).steps)).toEqual([16]);
});

test('a run on an ordinary environment is refused', async () => {
  await expect(seedBatch().train(run(0, { env: builtInEnv('CartPole-v1') }))).rejects.toThrow(
    'cannot be one of a batch, since the environment is no tensor environment',
  );
});

onEmulator((runtime) => {
  test('an iteration of two seeds is one CUDA graph', async () => {
    await useRuntime(runtime);
    const graphs = [];
    const counting = { logEvery: 8, loggers: [{ log: () => void graphs.push(trafficSoFar().graphs) }] };
    const batch = seedBatch();
    await Promise.all([run(0, { steps: 24, ...counting }), run(1, { steps: 24 })].map(batch.train));
    expect(graphs.map((count) => count - graphs[0])).toEqual([0, 1, 2]);
  });
});
