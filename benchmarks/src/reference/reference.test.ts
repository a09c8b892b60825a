import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork } from '@rl/nn';
import { totalLoss } from '@rl/objectives';
import { toArrays, toTensors, useRuntime } from '@rl/runtime';
import { assertAllClose, ndarray } from '@rl/tensor';
import { TOOLKITS } from '../../../testing/cuda.js';
import { ON_GPU, onRuntimes } from '../../../testing/runtimes.js';
import { V8_FLAGS } from '../../../testing/v8-flags.mjs';
import { parseCase } from './case.js';
import { makeLayersModel } from './loss-parts.js';
import { lossOf } from './loss.js';

const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const all = readdirSync(at('reference/cases'));
const named = (prefixes) => all.filter((file) => prefixes.some((prefix) => file.startsWith(prefix)));

const folder = mkdtempSync(join(tmpdir(), 'rl-reference-'));
afterAll(() => rmSync(folder, { recursive: true }));

onRuntimes(['native', 'wasm', 'tfjs-cpu', 'cuda', 'tfjs-node'], (runtime) => {
  const cache = join(folder, `cache-${runtime}`);

  test('the runner passes the checker', () => {
    const runner = [process.execPath, ...V8_FLAGS, at('dist/reference/main.js'), '--runtime', runtime];
    const { status, stdout } = spawnSync(
      process.execPath,
      [at('reference/check.mjs'), at('reference/cases'), '--', ...runner],
      {
        encoding: 'utf8',
        env: runtime === 'cuda' ? { ...process.env, RL_CACHE_DIR: cache } : process.env,
      },
    );
    expect(stdout).toContain(`\n${all.length} passed, 0 failed`);
    expect(status).toBe(0);
  });

  if (runtime !== 'cuda' || ON_GPU) return;
  test('the real NVRTC builds the source that the emulator ran, for sm_80 and sm_90', async () => {
    // What the emulator caches as machine code is the source, with a zero after it.
    const files = readdirSync(cache).filter((file) => file.endsWith('.cubin'));
    expect(files.length).toBeGreaterThan(named(['loss-']).length);
    const builds = TOOLKITS.map(({ major, lib }, i) => {
      const source = `
        import { readFileSync } from 'node:fs';
        import { Nvrtc } from ${JSON.stringify(new URL('../../../packages/compiler/dist/cuda/nvrtc.js', import.meta.url))};
        const nvrtc = new Nvrtc(${JSON.stringify(`${lib}/libnvrtc.so.${major}`)});
        for (const file of process.argv.slice(1)) console.log(nvrtc.compile(readFileSync(file, 'utf8').slice(0, -1), ${[80, 90][i]}).length);`;
      return promisify(execFile)(process.execPath, ['--input-type=module', '-e', source, ...files], { cwd: cache });
    });
    for (const { stdout } of await Promise.all(builds)) expect(stdout.match(/^[1-9]\d+$/gm)).toHaveLength(files.length);
  }, 900_000);
});

/** The same layers, with the first run by plain tfjs code as an encoder that the library knows nothing about. */
function behindOwnEncoder(layout) {
  const [inputs, width] = layout.sizes;
  const kernel = tf.variable(tf.zeros([inputs, width]));
  const bias = tf.variable(tf.zeros([width]));
  const head = makeLayersModel({ ...layout, sizes: layout.sizes.slice(1) });
  const encode = (input) => tf[layout.activation](tf.add(tf.matMul(tf.concat([input].flat(), 1), kernel), bias));
  return defineNetwork({ parts: { kernel, bias, head }, apply: (input) => head.apply(encode(input)) });
}

describe.each([
  ['tf.LayersModels', makeLayersModel],
  ["a user's encoder before each model", behindOwnEncoder],
])('under plain tf.variableGrads, with %s', (_, make) => {
  beforeAll(() => useRuntime('tfjs-cpu'));
  afterEach(() => tf.disposeVariables());

  test.each(named(['loss-sac-', 'loss-ppoClip-']))('%s', (file) => {
    const path = at(`reference/cases/${file}`);
    const { expected, rtol, atol } = JSON.parse(readFileSync(path, 'utf8'));
    const testCase = parseCase(readFileSync(path, 'utf8'));
    const { compute, variables } = lossOf(testCase, make);
    const inputs = toTensors(testCase.inputs);
    const { grads } = tf.variableGrads(() => totalLoss(compute(inputs)));

    const keys = Object.keys(expected).filter((key) => key.startsWith('grad.'));
    expect(keys).not.toEqual([]);
    for (const key of keys) {
      const { data, shape } = expected[key];
      assertAllClose(toArrays(grads[variables[key.slice(5)].name]), ndarray(data, { shape }), { rtol, atol });
    }
    const targets = Object.keys(variables).filter((key) => key.startsWith('target.'));
    expect(targets.filter((key) => grads[variables[key].name])).toEqual([]);
  });
});
