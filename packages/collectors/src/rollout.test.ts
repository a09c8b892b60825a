import { expect, test } from '@jest/globals';
import { asyncBatchEnv, batchEnv } from '@rl/envs';
import { assertEqual, decodeState, encodeState, Rng, zeros } from '@rl/tensor';
import { collector, evaluate, padTrajectories, randomPolicy, rollout, splitTrajectories } from './index.js';
import { counters } from './testing/counters.js';
import { screen } from './testing/sources.mjs';

const rng = new Rng(0);
const [quick, slow] = [screen(), screen({ slow: true })];
const policy = randomPolicy(quick.action);
const values = ({ data }) => [...data];

test('a rollout goes through the ends of episodes, and the next one goes on from there', async () => {
  using envs = batchEnv(counters(2, 4), { size: 2, rng });
  const options = { steps: 3, rng: new Rng(1) };
  const [first, second] = [await rollout(envs, options), await rollout(envs, options)];
  expect(first.batchShape).toEqual([2, 3]);
  expect([first, second].map(({ fields }) => values(fields.observation))).toEqual([
    [1, 2, 1, 1, 2, 3],
    [2, 1, 2, 4, 1, 2],
  ]);
  expect(values(first.fields.next.observation)).toEqual([2, 3, 2, 2, 3, 4]);
  expect(second.fields.action).not.toEqual(first.fields.action);
  await expect(rollout(quick, options)).rejects.toThrow('give a batch of environments');
});

test.each([
  ['on this thread, with promises', slow, 0],
  ['on 2 workers', quick, 2],
  ['on 3 workers, with promises', slow, 3],
])('a batch %s gives the record of a serial one, also after a restore', async (_, env, workers) => {
  const record = (envs) => rollout(envs, { steps: 20, rng: new Rng(1) });
  using serial = batchEnv(quick, { size: 5, firstStream: 3, rng });
  await using envs = await asyncBatchEnv(env, { size: 5, firstStream: 3, rng, workers });
  assertEqual(await record(envs), await record(serial));
  const [saved, wanted] = [encodeState(await envs.saveState()), await record(serial)];
  assertEqual(await record(envs), wanted);
  await envs.restoreState(decodeState(saved));
  assertEqual(await record(envs), wanted);

  expect(() => serial.step(zeros([5, 2]))).toThrow('give an NdArray of float32 [5, 1]');
  await expect((async () => envs.step(zeros([5, 2])))()).rejects.toThrow('give an NdArray of float32 [5, 1]');
  const step = async () => envs.step(zeros([5, 1]));
  const stepping = step();
  await expect(step()).rejects.toThrow('await the earlier call');
  for (await stepping; !envs.outcome.done.data.includes(1);) await step();
  await expect(step()).rejects.toThrow('call resetFinished() first');
});

test('promises change nothing in what is collected and evaluated', async () => {
  const options = { envs: 3, policy, stepsPerEnv: 10, totalSteps: 90, rng };
  using serial = collector({ ...options, env: quick });
  await using waiting = collector({ ...options, env: slow });
  expect(() => waiting.collect()).toThrow('use nextBatch() or for await');
  for await (const batch of waiting) assertEqual(batch, serial.collect());
  expect([waiting.steps, waiting.takeEpisodes()]).toEqual([90, serial.takeEpisodes()]);
  expect(() => waiting.collect()).toThrow(/step returned a promise.*nextBatch/);

  const play = (env, signal) => evaluate({ env, policy, episodes: 5, envs: 2, rng, signal });
  expect(await play(slow)).toEqual(await play(quick));
  await expect(play(slow, AbortSignal.abort(new Error('enough')))).rejects.toThrow('enough');
});

test('a batch splits into trajectories at the ends of episodes and between environments', () => {
  using batches = collector({
    env: counters(2, 9),
    envs: 2,
    policy: randomPolicy(counters().action),
    stepsPerEnv: 3,
    rng,
  });
  batches.collect();
  const batch = batches.collect();
  const observations = (steps) => splitTrajectories(steps).map(({ fields }) => values(fields.observation));
  expect(observations(batch)).toEqual([[2], [1, 2], [4, 5, 6]]);
  expect(observations(batch.index(1).index([0, 2]))).toEqual([[4], [6]]);
  const padded = padTrajectories(batch);
  expect(padded.batchShape).toEqual([3, 3]);
  expect(values(padded.fields.observation)).toEqual([2, 0, 0, 1, 2, 0, 4, 5, 6]);
  expect(values(padded.fields.valid)).toEqual([1, 0, 0, 1, 1, 0, 1, 1, 1]);
  expect(() => splitTrajectories(batch.exclude('episodeId'))).toThrow('give a batch with streamId, episodeId');
});
