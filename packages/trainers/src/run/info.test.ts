import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { categorical, decodeState, encodeState, unbounded } from '@rl/tensor';
import { train } from '../index.js';
import { claimRunFolder } from '../node.js';
import { smallRun } from '../testing/small-runs.js';
import { corridor } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

const walk = (length) =>
  defineEnv({
    observation: unbounded({ shape: [1] }),
    action: categorical(2),
    reset: (rng) => ({ time: 0, luck: rng.uniform() }),
    observe: ({ time }) => [time],
    step(state) {
      const terminated = ++state.time === length;
      return { reward: 1, terminated, info: { fuel: 2, luck: state.luck, '<b>won': terminated } };
    },
  });

test('info reaches the log, the report and the evaluations, of which the scheduled ones play a variant', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'rl-info-'));
  using folder = claimRunFolder(directory);
  const evaluation = { every: 48, episodes: 2, env: walk(7) };
  const agent = await train({ ...smallRun('ppo', walk(3)), loggers: [folder.logger], evaluation });
  folder.save(agent);
  const read = (name) => readFileSync(join(directory, name), 'utf8');
  expect(JSON.parse(read('log.jsonl').trim().split('\n').at(-1))).toMatchObject({
    'info.fuel.sum': 6,
    'info.<b>won.last': 1,
    'evaluation.returnMean': 7,
    'evaluation.info.fuel.sum': 14,
  });
  expect(agent.summary).toMatchObject({ returnMean: 3, info: { 'fuel.sum': 6, 'fuel.last': 2 } });
  expect(read('report.html')).toContain('"info.fuel.sum":6');
  expect(read('report.html')).not.toContain('<b>won');
  rmSync(directory, { recursive: true });
});

test('a resumed run logs the same info', async () => {
  const saved = [];
  const logged = async (store) => {
    const entries = [];
    const loggers = [{ log: ({ steps, info }) => void entries.push([steps, info]) }];
    await train({ ...smallRun('dqn', walk(5)), loggers, checkpoints: { store, seconds: 1e-9 } });
    return entries.filter(([steps]) => steps > 48);
  };
  const whole = await logged({ load() {}, save: (checkpoint) => void saved.push(encodeState(checkpoint)) });
  expect(whole.at(-1)[1]['luck.last']).toBeGreaterThan(0);
  expect(await logged({ load: () => saved.map(decodeState).find(({ steps }) => steps === 48), save() {} })).toEqual(
    whole,
  );
});

test('a variant with other specs is refused before the run', async () => {
  const request = { ...smallRun('ppo', walk(3)), loggers: [{ log() {} }], evaluation: { every: 48, env: corridor } };
  await expect(train(request)).rejects.toThrow('evaluation.env must have the specs of env');
});
