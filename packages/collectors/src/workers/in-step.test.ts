import { expect, test } from '@jest/globals';
// Workers load the build, so these tests do too.
import { collector, inStepCollector, programPolicy, randomPolicy } from '@rl/collectors';
import { builtInEnv, rescaleActions } from '@rl/envs';
import { transport } from '@rl/envs/internal';
import { assertEqual, decodeState, encodeState, ndarray, Rng } from '@rl/tensor';
import { InStep } from '../../dist/workers/in-step.js';
import { sumProgram } from '../testing/programs.js';
import { screen } from '../testing/sources.mjs';

const base = { env: screen(), envs: 5, stepsPerEnv: 8, randomSteps: 52, rng: new Rng(0) };
const running = { program: sumProgram(2), runtime: 'wasm' };
const make = (changes = {}) => inStepCollector({ ...base, ...running, workers: 2, ...changes });
const distinct = ({ data }) => [...new Set(data)];

async function expectSameAsOneThread(parallel, options, policy) {
  using serial = collector({ ...options, policy });
  const kept = [];
  for (let i = 0; i < 4; i++) kept.push(await parallel.nextBatch());
  for (const batch of kept) assertEqual(batch.exclude('policyVersion'), serial.collect());
  expect([parallel.steps, parallel.takeEpisodes()]).toEqual([serial.steps, serial.takeEpisodes()]);
}

test.each([
  ['1 worker', () => make({ workers: 1 })],
  ['3 workers with uneven shares', () => make({ workers: 3 })],
  ['environments that return promises', () => make({ env: screen({ slow: true }) })],
  [
    'a transport without shared memory',
    () => new InStep({ ...base, ...running, workers: 2 }, { ...transport, allocate: (n) => new ArrayBuffer(n) }),
  ],
])('with %s the batches are those of one thread, warm-up, frame count and memory included', async (_, open) => {
  await using parallel = open();
  using policy = programPolicy(running.program, { action: base.env.action, runtime: 'wasm' });
  await expectSameAsOneThread(parallel, base, policy);
  const { observation, seen } = (await parallel.nextBatch()).fields;
  expect(observation.pixels).toMatchObject({ dtype: 'uint8', shape: [5, 8, 7, 5] });
  // The policy first acted after 55 steps.
  expect([...seen.data.slice(32, 34)]).toEqual([105, 110]);
});

test('random actions follow the seed, in a wrapped environment with a changed time limit', async () => {
  const options = { ...base, envs: 2, env: { ...rescaleActions(builtInEnv('Pendulum-v1')), maxSteps: 5 } };
  await using parallel = inStepCollector({ ...options, workers: 2 });
  await expectSameAsOneThread(parallel, options, randomPolicy(options.env.action));
  const batch = await parallel.nextBatch();
  expect(batch.index(0).fields.action).not.toEqual(batch.index(1).fields.action);
});

test('every worker acts on the whole of the latest snapshot, and each row has its number', async () => {
  await using batches = make({ randomSteps: 0 });
  const next = async () => {
    const { action, policyVersion } = (await batches.nextBatch()).fields;
    return [distinct(action), distinct(policyVersion)];
  };
  expect(await next()).toEqual([[1], [0]]);
  const w = ndarray(2);
  expect([batches.setWeights({ w }), batches.setWeights({ mean: ndarray(5) })]).toEqual([1, 2]);
  w.data[0] = 100;
  expect(() => batches.setWeights({ w, mean: ndarray([1, 2]) })).toThrow('mean must be an NdArray of float32 []');
  expect(() => batches.setWeights({ means: w })).toThrow('Did you mean "mean"?');
  expect(await next()).toEqual([[7], [2]]);
});

test('resumes exactly, and a snapshot that one worker refuses changes nothing', async () => {
  await using unbroken = make();
  await using resumed = make({ rng: new Rng(9) });
  unbroken.setWeights({});
  for (let i = 0; i < 2; i++) await unbroken.nextBatch();
  await resumed.restoreState(decodeState(encodeState(await unbroken.saveState())));
  const early = await resumed.saveState();
  assertEqual(await resumed.nextBatch(), await unbroken.nextBatch());
  const damaged = { ...early, shares: [early.shares[0], {}] };
  await expect(resumed.restoreState(damaged)).rejects.toThrow('lacks the entry');
  await expect(resumed.restoreState({ ...early, workers: 3 })).rejects.toThrow('workers 3, not 2');
  assertEqual(await resumed.nextBatch(), await unbroken.nextBatch());
  expect([resumed.steps, resumed.takeEpisodes()]).toEqual([160, unbroken.takeEpisodes()]);
});

test('iterates to totalSteps, refills a batch that is passed back, and takes one call at a time', async () => {
  await using batches = make({ totalSteps: 81 });
  const all = [];
  for await (const batch of batches) all.push(batch);
  expect(all.map((batch) => batch.batchShape)).toEqual(Array(3).fill([5, 8]));
  await expect(batches.nextBatch(all[0].slice(0, 1))).rejects.toThrow('Pass back a batch');
  const pending = batches.nextBatch(all[0]);
  await expect(batches.nextBatch()).rejects.toThrow('earlier call');
  expect(await pending).toBe(all[0]);
});

test.each([
  [{ env: { ...screen(), source: undefined } }, /Export it from a module of its own.*import\.meta\.url/],
  [{ env: { ...screen(), source: { module: './env.js', export: 'default' } } }, 'absolute URL'],
  [{ workers: 6 }, '6 workers need at least as many environments'],
  [{ workers: 0 }, 'workers must be'],
  [{ workerTimeout: 0 }, 'workerTimeout must be'],
  [{ program: sumProgram(1, true) }, 'changes its weight w'],
  [{ program: undefined }, 'runtime has no effect'],
  [{ policy: {} }, 'Unknown option "policy"'],
])('refuses bad options (%#)', (changes, message) => {
  expect(() => make(changes)).toThrow(message);
});
