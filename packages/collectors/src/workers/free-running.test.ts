import { expect, test } from '@jest/globals';
import { inMemory, replayBuffer, sharedWriter } from '@rl/buffers';
// Workers load the build, so these tests do too.
import { collector, freeRunningCollector, programPolicy, randomPolicy } from '@rl/collectors';
import { assertEqual, ndarray, Rng, TensorDict } from '@rl/tensor';
import { sumProgram } from '../testing/programs.js';
import { screen } from '../testing/sources.mjs';

const base = { env: screen(), envs: 2, stepsPerEnv: 5, rng: new Rng(0) };
const make = (changes = {}) => freeRunningCollector({ ...base, workers: 2, ...changes });
const pause = () => new Promise((resume) => setTimeout(resume, 100));

test('each worker has streams of its own, which go on from batch to batch', async () => {
  await using batches = make({ totalSteps: 400 });
  await batches.ready;
  const byWorker = [[], []];
  for await (const batch of batches) byWorker[batch.fields.streamId.data[0] / 2].push(batch.exclude('policyVersion'));
  expect(byWorker.flat().map((batch) => batch.batchShape)).toEqual(Array(40).fill([2, 5]));
  using serial = collector({ ...base, envs: 4, stepsPerEnv: 200, policy: randomPolicy(base.env.action) });
  const whole = serial.collect();
  byWorker.forEach((parts, worker) => {
    const wanted = whole.slice(2 * worker, 2 * worker + 2).slice(0, 5 * parts.length, 1);
    assertEqual(TensorDict.concatenate(parts, 1), wanted);
  });
  const ends = batches.takeEpisodes().map(({ endStep }) => endStep);
  expect(ends.length).toBe(
    byWorker.flat().reduce((n, batch) => n + batch.fields.next.done.data.filter(Boolean).length, 0),
  );
  expect(ends).toEqual(ends.toSorted((a, b) => a - b));
  expect(ends.at(-1)).toBeLessThanOrEqual(400);
});

test("a row's version names the weights that chose its action, which are at most batchesAhead batches old", async () => {
  await using batches = make({ program: sumProgram(2), runtime: 'wasm', batchesAhead: 3, totalSteps: 300 });
  const [versions, deliveredAt, lags] = [[[], []], [[], []], new Set()];
  for await (const { fields } of batches) {
    const [worker, version] = [fields.streamId.data[0] / 2, fields.policyVersion.data[0]];
    expect([...fields.policyVersion.data, ...fields.action.data.map((a) => a - 1)]).toEqual(Array(20).fill(version));
    expect(version).toBe(deliveredAt[worker].at(-3) ?? 0);
    versions[worker].push(version);
    deliveredAt[worker].push(batches.policyVersion);
    lags.add(batches.policyVersion - version);
    batches.setWeights({ mean: ndarray(batches.policyVersion + 1) });
  }
  expect(Math.max(...versions.flat())).toBeGreaterThan(10);
  expect(Math.max(...lags)).toBeGreaterThanOrEqual(3);
});

test('workers write into a shared buffer, and neither they nor the learner get ahead of samplesPerInsert', async () => {
  await using batches = make({ samplesPerInsert: 2, randomSteps: 30, totalSteps: 200, batchesAhead: 1 });
  const storage = inMemory({ capacity: 1000, shared: true, spec: batches.spec });
  const buffer = replayBuffer({ storage, batchSize: 8, rng: new Rng(0) });
  await expect(batches.reserveSamples(8)).rejects.toThrow('call writeTo() first');
  await expect(batches.writeTo({ ...base.env.source })).rejects.toThrow('gave nothing with extend()');
  await batches.writeTo(sharedWriter(storage));
  let sampled = 0;
  while (await batches.reserveSamples(8)) {
    if ((sampled += 8) === 80) await pause();
    expect(buffer.size).toBeGreaterThanOrEqual(30 + sampled / 2);
    expect(buffer.size).toBeLessThan(30 + sampled / 2 + 3 * 10);
    const { action, next } = buffer.sample().batch.fields;
    expect([...next.reward.data]).toEqual([...action.data]);
  }
  expect([sampled, buffer.size]).toEqual([336, 200]);
});

test.each([
  [{ batchesAhead: 0 }, 'batchesAhead must be'],
  [{ samplesPerInsert: -1 }, 'samplesPerInsert must be'],
])('refuses %j', (changes, message) => expect(() => make(changes)).toThrow(message));

test.each([
  [
    'on this thread',
    (options) =>
      collector({
        ...base,
        ...options,
        policy: programPolicy(sumProgram(2), { action: base.env.action, runtime: 'wasm' }),
      }),
  ],
  ['that runs free', (options) => make({ ...options, workers: 1, program: sumProgram(2), runtime: 'wasm' })],
])('a collector %s counts on from earlierSteps, the warm-up too', async (_, open) => {
  await using batches = open({ earlierSteps: 100, randomSteps: 110, totalSteps: 130 });
  const byPolicy = [];
  for await (const { fields } of batches) byPolicy.push(fields.action.data.every((action) => action === 1));
  expect([batches.steps, byPolicy]).toEqual([130, [false, true, true]]);
  expect(Math.min(...batches.takeEpisodes().map(({ endStep }) => endStep))).toBeGreaterThan(100);
});
