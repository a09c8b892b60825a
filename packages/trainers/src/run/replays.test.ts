import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { actingFunction, ppo, sac, train } from '../index.js';
import { claimRunFolder, loadReplays } from '../node.js';
import { echo, TINY } from '../testing/tasks.js';

const root = fs.mkdtempSync(join(tmpdir(), 'rl-replays-'));
afterAll(() => fs.rmSync(root, { recursive: true }));
beforeAll(() => useRuntime('wasm'));

const RUN = { algorithm: ppo(TINY.ppo), env: echo, steps: 160, episodes: 1, actions: 'greedy' };
const stepsIn = (directory) => loadReplays(directory).map(({ steps }) => steps);

async function trainIn(directory, { loggers = [], ...more } = {}, claim = {}) {
  using folder = claimRunFolder(directory, { resume: true, ...claim });
  const checkpoints = { store: folder.checkpoints };
  const agent = await train({ ...RUN, checkpoints, loggers: [folder.logger, ...loggers], ...more });
  folder.save(agent);
  return agent;
}

test.each([ppo(TINY.ppo), sac(TINY.sac)])(
  '$name learns the same weights with replays as without',
  async (algorithm) => {
    const [recorded, plain] = ['recorded', 'plain'].map((name) => join(root, name + algorithm.name));
    const agent = await trainIn(recorded, { algorithm });
    const { summary } = await trainIn(plain, { algorithm }, { replays: false });
    expect(agent.summary.weightsSha256).toBe(summary.weightsSha256);
    expect([stepsIn(recorded), stepsIn(plain)]).toEqual([[0, 80, 160], []]);
    const firsts = loadReplays(recorded).map(({ replay }) => replay.steps[0]);
    const [{ values: seen }] = firsts[2].observation;
    expect(firsts.map(({ observation }) => observation[0].values)).toEqual([seen, seen, seen]);
    expect(new Set(firsts.map(({ decisions }) => decisions[0].value)).size).toBe(3);
    expect(firsts[2].decisions[0].action[0].values[0]).toBeCloseTo(actingFunction(agent.policy)(seen)[0], 4);
  },
);

test('a run that is stopped, resumed and made longer keeps its start, and moves its middle', async () => {
  const directory = join(root, 'resumed');
  const stop = new AbortController();
  const stopping = { log: ({ steps }) => void (steps === 48 && stop.abort(new Error('stopped'))) };
  await expect(trainIn(directory, { signal: stop.signal, loggers: [stopping] })).rejects.toThrow('stopped');
  const [start] = loadReplays(directory);
  expect(stepsIn(directory)).toEqual([0, 48]);
  const { summary } = await trainIn(directory);
  expect(summary.weightsSha256).toBe((await train(RUN)).summary.weightsSha256);
  expect(stepsIn(directory)).toEqual([0, 80, 160]);
  await trainIn(directory, { steps: 320 });
  expect(stepsIn(directory)).toEqual([0, 160, 320]);
  expect(loadReplays(directory)[0]).toEqual(start);
  fs.truncateSync(join(directory, 'report.html'), 2000);
  await trainIn(directory, { steps: 352 });
  expect(stepsIn(directory)).toEqual([352]);
});

test('an environment that fails only in a replay does not fail the run', async () => {
  let isTrained = false;
  const create = (rng) => {
    if (isTrained) throw new Error('no licence left');
    return echo.create(rng);
  };
  const store = { load() {}, save: () => void (isTrained = true) };
  const directory = join(root, 'failing');
  const { summary } = await trainIn(directory, { env: { ...echo, create }, checkpoints: { store } });
  expect([summary.steps, isTrained, stepsIn(directory)]).toEqual([160, true, []]);
});
