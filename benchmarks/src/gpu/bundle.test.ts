import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { onEmulator } from '../../../testing/runtimes.js';
import { V8_FLAGS } from '../../../testing/v8-flags.mjs';

const folder = mkdtempSync(join(tmpdir(), 'rl-bundle-'));
afterAll(() => rmSync(folder, { recursive: true }));

const node = (args, env = {}) =>
  spawnSync(process.execPath, [...V8_FLAGS, ...args], {
    cwd: folder,
    env: { ...process.env, NODE_PATH: '', ...env },
    encoding: 'utf8',
  });
const bundle = (into) => node([fileURLToPath(new URL('../../../scripts/bundle-cuda.mjs', import.meta.url)), into]);

const ROW = 'test_dqn_speed[reduce-overhead-None]';
const run = (env) =>
  node(['bundle/run.mjs', '--cases', 'sac-plain', '--steps', '102', '--rows', 'dqn.*reduce-overhead-None'], env);
const results = () => JSON.parse(readFileSync(join(folder, 'gpu-results.json'), 'utf8'));

onEmulator(() => {
  beforeAll(() => {
    const { stdout, stderr } = bundle('bundle');
    expect(stderr).toBe('');
    expect(Number(/([\d.]+) MB/.exec(stdout)[1])).toBeLessThan(30);
  });

  test('outside the checkout, the bundle runs reference cases, a training and a loss row, and writes JSON', () => {
    const { status } = run();
    expect(results()).toMatchObject({
      doctor: { ok: true },
      reference: { ok: true, passed: 1 },
      training: { ok: true, runtime: 'cuda', updates: 2, learned: false },
      bench: { ok: true, machine: { compiled: expect.stringMatching(/^cuda/) }, rows: [{ name: ROW }] },
    });
    expect(status).toBe(0);
  });

  test('it exits 1 if a part fails', () => {
    // The doctor launches only one graph.
    expect(run({ RL_EMULATOR_FAIL: 'cuGraphLaunch:719:1' }).status).toBe(1);
    expect(results().training).toMatchObject({ ok: false, error: expect.stringContaining('cuGraphLaunch') });
    expect(results().bench.ok).toBe(false);
  });

  test('it exits 2 without a GPU', () => {
    const { status, stderr } = run({ RL_EMULATOR_FAIL: 'cuInit:100:0' });
    expect(stderr).toContain('CUDA_ERROR_NO_DEVICE');
    expect(status).toBe(2);
  });

  test('a folder that holds anything else is not replaced', () => {
    expect(bundle('.').status).toBe(2);
    expect(existsSync(join(folder, 'bundle/run.mjs'))).toBe(true);
  });
});
