import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork } from '@rl/nn';
import { totalLoss } from '@rl/objectives';
import { toArrays, toTensors, useRuntime } from '@rl/runtime';
import { assertAllClose, ndarray } from '@rl/tensor';
import { onRuntimes } from '../../../testing/runtimes.js';
import { readCase } from './case.js';
import { makeLayersModel } from './loss-parts.js';
import { lossOf } from './loss.js';

const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const all = readdirSync(at('reference/cases'));
const named = (prefixes) => all.filter((file) => prefixes.some((prefix) => file.startsWith(prefix)));
// Value mixing needs groups of agents, which the library does not have.
const chosen = all.filter((file) => !file.startsWith('loss-qmix-'));

const folder = mkdtempSync(join(tmpdir(), 'rl-reference-'));
beforeAll(() => chosen.forEach((file) => copyFileSync(at(`reference/cases/${file}`), join(folder, file))));
afterAll(() => rmSync(folder, { recursive: true }));

onRuntimes(['native', 'wasm', 'tfjs-cpu'], (runtime) => {
  test('the runner passes the checker', () => {
    const runner = [process.execPath, at('dist/reference/main.js'), '--runtime', runtime];
    const { status, stdout } = spawnSync(process.execPath, [at('reference/check.mjs'), folder, '--', ...runner], {
      encoding: 'utf8',
    });
    expect(stdout).toContain(`\n${chosen.length} passed, 0 failed`);
    expect(status).toBe(0);
  });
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
    const testCase = readCase(path);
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
