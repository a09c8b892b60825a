import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { binary, bounded, categorical, composite, unbounded } from '@rl/tensor';
import { unzipSync, zipSync } from 'fflate';
import { openDataset, playRecorder } from './node.js';
import { encodeSpecs, SPECS_MEMBER } from './recorded-specs.js';
import { readAll, scratchFolder } from './testing/files.js';

const folder = scratchFolder();
const LINE = { observation: unbounded({ shape: [1] }), action: bounded({ shape: [1], low: -2, high: 2 }), id: 'Line' };
const GOING_ON = { observation: [1], reward: 0, terminated: false };

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

function started(env = LINE, observation = [0]) {
  const recorder = playRecorder(env);
  recorder.begin(observation);
  return recorder;
}

test('it copies each step, clips the action, and truncates an episode that was left', async () => {
  const reused = new Float32Array(1);
  const at = (x) => reused.fill(x);
  const recorder = started(LINE, at(0));
  recorder.step([0.5], { observation: at(1), reward: 1, terminated: false });
  recorder.step([9], { observation: at(2), reward: 2, terminated: true });
  recorder.begin(at(10));
  recorder.step([-9], { observation: at(11), reward: 3, terminated: false });
  recorder.begin(at(20));
  recorder.begin(at(30));
  recorder.step([1], { observation: at(31), reward: 4, terminated: false });
  expect(recorder).toMatchObject({ steps: 4, episodes: 3 });
  expect(await readAll(saved('line.npz', recorder.toNpz()))).toMatchObject({
    observation: [0, 1, 10, 30],
    action: [0.5, 2, -2, 1],
    'next.observation': [1, 2, 11, 31],
    'next.reward': [1, 2, 3, 4],
    'next.terminated': [0, 1, 0, 0],
    'next.truncated': [0, 0, 1, 1],
    episodeId: [0, 0, 1, 2],
  });

  recorder.step([1], { observation: at(32), reward: 5, terminated: true });
  expect((await readAll(saved('longer.npz', recorder.toNpz())))['next.truncated']).toEqual([0, 0, 1, 0, 0]);
});

test('the file keeps the specs and the id, and a move that the mask forbids is refused', async () => {
  const observation = composite({ turn: categorical(5), actionMask: binary({ shape: [2] }) });
  const env = { observation, action: categorical(2), id: 'Turns' };
  const recorder = started(env, { turn: 3, actionMask: [false, true] });
  const outcome = { ...GOING_ON, observation: { turn: 4, actionMask: [true, true] } };
  expect(() => recorder.step(0, outcome)).toThrow('forbids the action 0');
  expect(() => recorder.step(2, outcome)).toThrow('action');
  recorder.step(1, outcome);
  const path = saved('turns.npz', recorder.toNpz());
  using dataset = await openDataset(path);
  expect(dataset).toMatchObject({ observation, action: env.action, envId: 'Turns', steps: 1 });
  expect(await readAll(path)).toMatchObject({ 'observation.turn': [3], 'observation.actionMask': [0, 1], action: [1] });
});

test.each([
  [[0, 0], GOING_ON, 'action does not fit its spec'],
  [[0], { ...GOING_ON, observation: [NaN] }, 'must be finite'],
  [[0], { ...GOING_ON, reward: undefined }, '{ observation, reward, terminated }'],
  [[0], { ...GOING_ON, reward: '1' }, '{ observation, reward, terminated }'],
  [[0], { observation: [1], reward: 0, done: true }, '{ observation, reward, terminated }'],
  [[0], Promise.resolve(GOING_ON), 'got a promise'],
])('the step %j, %j is refused, and leaves nothing', (action, outcome, message) => {
  const recorder = started();
  expect(() => recorder.step(action, outcome)).toThrow(message);
  expect(() => recorder.toNpz()).toThrow('no step has been recorded');
});

test('a step after the end of an episode is refused', () => {
  const recorder = started();
  recorder.step([0], { ...GOING_ON, truncated: true });
  expect(() => recorder.step([0], GOING_ON)).toThrow('Call begin(observation)');
});

test.each([
  ['do not fit the arrays', encodeSpecs({ ...LINE, observation: unbounded({ shape: [2] }) }), 'its specs say'],
  ['are cut short', encodeSpecs(LINE).subarray(0, 40), 'altered.npz'],
])('specs that %s are refused', async (_, specs, message) => {
  const recorder = started();
  recorder.step([0], GOING_ON);
  const path = saved('altered.npz', zipSync({ ...unzipSync(recorder.toNpz()), [SPECS_MEMBER]: specs }));
  const failure = { name: 'UsageError', message: expect.stringContaining(message) };
  await expect(openDataset(path)).rejects.toMatchObject(failure);
});
