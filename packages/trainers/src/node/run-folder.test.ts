import { existsSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { actingFunction, ppo, scorePolicy, train } from '../index.js';
import { claimRunFolder, loadRun, saveRun } from '../node.js';
import { corridor, echo, TINY } from '../testing/tasks.js';

const root = mkdtempSync(join(tmpdir(), 'rl-runs-'));
const fresh = () => join(mkdtempSync(join(root, 'case-')), 'run');
let agent;

beforeAll(async () => {
  await useRuntime('wasm');
  agent = await train({ algorithm: ppo(TINY.ppo), env: echo, steps: 64 });
});
afterAll(() => rmSync(root, { recursive: true }));

function saved() {
  const directory = fresh();
  saveRun(directory, agent);
  return directory;
}

test('a loaded run acts and scores as the agent did, observation statistics included', async () => {
  const { policy, config, summary, curve } = loadRun(saved());
  expect({ config, summary, curve }).toEqual({ config: agent.config, summary: agent.summary, curve: agent.curve });
  expect(actingFunction(policy)([0.5])[0]).toBe(agent.act([0.5])[0]);
  expect(summary).toMatchObject(await scorePolicy(policy, echo, { runtime: 'wasm' }));
  await expect(scorePolicy(policy, corridor)).rejects.toThrow('was trained with the observation');
});

test('a folder with a run, finished or not, is never overwritten', () => {
  const directory = saved();
  expect(() => saveRun(directory, { ...agent, curve: [] })).toThrow('never overwritten');
  expect(loadRun(directory).curve).toEqual(agent.curve);

  const claimed = claimRunFolder(fresh());
  expect(() => claimRunFolder(claimed.directory)).toThrow(`in use by process ${process.pid}`);
  expect(() => loadRun(claimed.directory)).toThrow('has not finished');
  claimed.close();
  expect(existsSync(claimed.directory)).toBe(false);
});

test("giving a folder up keeps the user's own files", () => {
  const folder = claimRunFolder(fresh());
  writeFileSync(join(folder.directory, 'notes.txt'), 'mine');
  folder.close();
  expect(readFileSync(join(folder.directory, 'notes.txt'), 'utf8')).toBe('mine');
});

const edit = (change) => (path) =>
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), ...change }));

test.each([
  ['a missing', 'run.json', rmSync, 'holds no run'],
  ['a cut', 'run.json', (path) => truncateSync(path, 50), 'cannot be read'],
  ["another program's", 'run.json', edit({ format: 'other' }), 'does not describe a run'],
  ['a newer', 'run.json', edit({ version: 1000 }), 'Upgrade rl'],
  ['an incomplete', 'run.json', edit({ config: 3 }), 'is damaged'],
  ['a missing', 'policy.safetensors', rmSync, 'policy.safetensors'],
  ['a cut', 'policy.safetensors', (path) => truncateSync(path, readFileSync(path).length - 4), 'policy.safetensors'],
])('%s %s is refused', (_, file, damage, message) => {
  const directory = saved();
  damage(join(directory, file));
  expect(() => loadRun(directory)).toThrow(UsageError);
  expect(() => loadRun(directory)).toThrow(message);
});
