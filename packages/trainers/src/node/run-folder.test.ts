import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { testOnPosix } from '../../../../testing/platforms.js';
import { actingFunction, ppo, scorePolicy, train } from '../index.js';
import { claimRunFolder, loadRun, loadRunPlan, saveRun } from '../node.js';
import { corridor, echo, TINY } from '../testing/tasks.js';
import { replaceRun } from './run-folder.js';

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
  await expect(scorePolicy(policy, corridor)).rejects.toThrow(/was trained with the observation.* train a new policy/);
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

/** A new folder with one file of the user's. */
function holding(name, content = 'mine') {
  const directory = fresh();
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return { directory, path };
}

const ENTRY = { steps: 1, updates: 1, episodes: 1, seconds: 1, metrics: {} };

test.each([
  'run.json',
  'policy.safetensors',
  'best.safetensors',
  'log.csv',
  'log.jsonl',
  'report.html',
  'checkpoints',
  'checkpoints/step-1.checkpoint',
  'checkpoints/step-1.checkpoint.damaged',
])("a user's %s is named, and nothing is touched", (name) => {
  const { directory, path } = holding(name);
  const before = readdirSync(directory, { recursive: true });
  for (const resume of [false, true]) {
    expect(() => claimRunFolder(directory, { resume })).toThrow(UsageError);
    expect(() => claimRunFolder(directory, { resume })).toThrow(path);
  }
  expect([readdirSync(directory, { recursive: true }), readFileSync(path, 'utf8')]).toEqual([before, 'mine']);
});

test("a policy that was copied into a folder is not taken for a failed run's", () => {
  const { directory, path } = holding('best.safetensors', readFileSync(join(saved(), 'policy.safetensors')));
  expect(() => saveRun(directory, agent)).toThrow(path);
});

test.each(['log.csv', 'run.json.tmp', 'policy.safetensors.tmp', 'checkpoints/notes.txt', 'events.out.tfevents.1.host'])(
  "saving a run leaves a user's %s",
  (name) => {
    const { directory, path } = holding(name);
    saveRun(directory, agent);
    replaceRun(directory, { ...agent, curve: [] });
    expect([loadRun(directory).curve, readFileSync(path, 'utf8')]).toEqual([[], 'mine']);
  },
);

testOnPosix('a link is not written through, but the checkpoints may be on another disk', () => {
  const [{ directory }, elsewhere] = [holding('notes.txt'), dirname(fresh())];
  symlinkSync(join(elsewhere, 'absent'), join(directory, 'log.csv'));
  expect(() => claimRunFolder(directory)).toThrow('log.csv: it is a link');
  rmSync(join(directory, 'log.csv'));
  symlinkSync(elsewhere, join(directory, 'checkpoints'));
  using folder = claimRunFolder(directory);
  folder.checkpoints.save({ steps: 1 });
  expect(readdirSync(elsewhere)).toEqual(['step-1.checkpoint']);
  folder.save(agent);
  expect([readdirSync(elsewhere), existsSync(join(directory, 'checkpoints'))]).toEqual([[], true]);
});

test("a run that failed is tried again in its folder, and a file that comes later is the user's", () => {
  const [directory, warnings] = [fresh(), []];
  for (const steps of [1, 2]) {
    using folder = claimRunFolder(directory);
    folder.logger.start({ config: agent.config, steps: 0 });
    folder.logger.log({ ...ENTRY, steps });
  }
  expect(readFileSync(join(directory, 'log.csv'), 'utf8')).toMatch(/^steps,.*\n2,.*\n$/);
  using folder = claimRunFolder(directory, { onWarning: (message) => warnings.push(message) });
  writeFileSync(join(directory, 'report.html'), 'mine');
  folder.logger.log(ENTRY);
  folder.save(agent);
  expect(readFileSync(join(directory, 'report.html'), 'utf8')).toBe('mine');
  expect(warnings).toEqual([expect.stringContaining('report.html')]);
});

test('a process whose lock was taken over writes and deletes nothing more there, and keeps its policy', () => {
  const stalled = claimRunFolder(fresh());
  const { directory } = stalled;
  rmSync(
    join(
      directory,
      readdirSync(directory).find((name) => name.startsWith('lock.')),
    ),
  );
  expect(() => stalled.checkpoints.save({ steps: 1 })).toThrow('no longer reserved');
  expect(() => stalled.save(agent)).toThrow(`The trained policy is safe in ${directory}-rescued-`);
  stalled.close();
  expect(readdirSync(directory)).toEqual(['run.json']);
});

test('a resumed run records where its environment has moved', () => {
  const directory = fresh();
  for (const env of ['../old.js', '../new.js']) {
    using folder = claimRunFolder(directory, { resume: true, plan: { config: agent.config, env } });
    // Until the run starts, its checkpoint may still be refused.
    expect(loadRunPlan(directory).env).toBe('../old.js');
    folder.logger.start({ config: agent.config, steps: 0 });
    folder.checkpoints.save({ steps: 1 });
    expect(loadRunPlan(directory).env).toBe(env);
  }
});

test('a finished run keeps its result while it is made longer, and only a run that goes on from it replaces that', () => {
  const directory = fresh();
  const first = claimRunFolder(directory);
  for (const steps of [1, agent.summary.steps]) first.checkpoints.save({ steps });
  first.save(agent);
  const checkpoints = () => readdirSync(join(directory, 'checkpoints'));
  expect(checkpoints()).toEqual([`step-${agent.summary.steps}.checkpoint`]);

  const longer = { ...agent, config: { ...agent.config, steps: 999 }, summary: { ...agent.summary, steps: 999 } };
  function goOn() {
    const folder = claimRunFolder(directory, { resume: true });
    expect(() => folder.logger.start({ config: longer.config, steps: 0 })).toThrow('never overwritten');
    folder.logger.start({ config: longer.config, steps: folder.checkpoints.load(console.warn).steps });
    return folder;
  }
  const stopped = goOn();
  for (const steps of [500, 600]) stopped.checkpoints.save({ steps });
  stopped.close();
  expect(loadRun(directory)).toMatchObject({ config: agent.config, summary: agent.summary });
  expect(loadRunPlan(directory)).toMatchObject({ config: longer.config, isFinished: false });

  const unrelated = claimRunFolder(directory, { resume: true });
  expect(() => unrelated.save(longer)).toThrow('The trained policy is safe in');
  unrelated.close();
  expect(loadRun(directory).summary).toEqual(agent.summary);

  const last = goOn();
  last.checkpoints.save({ steps: 999 });
  last.save(longer);
  expect(loadRunPlan(directory)).toMatchObject({ config: longer.config, isFinished: true });
  expect([loadRun(directory).summary.steps, checkpoints()]).toEqual([999, ['step-999.checkpoint']]);
});

test('a finished run without a checkpoint is not resumed', () => {
  expect(() => claimRunFolder(saved(), { resume: true })).toThrow('no checkpoint to go on from');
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
