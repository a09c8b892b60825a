/* eslint-disable no-restricted-properties -- Math.random is one of the mistakes. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { clamp, pick, scan, useRuntime } from '@rl/runtime';
import { composite, UsageError } from '@rl/tensor';
import { defineTensorEnv } from '../index.js';
import { stateBytes } from '../internal.js';
import { LINE } from '../testing/envs.js';

const LINES = readFileSync(fileURLToPath(import.meta.url), 'utf8').split('\n');

const check = (rules: object) => stateBytes(defineTensorEnv({ ...LINE, ...rules }));

/** Rules whose step replaces parts of a right result. */
const stepping = (change) => ({
  step(state, action, rng, count) {
    const changes = change({ ...state, action, rng, count });
    return { ...LINE.step(state, action), ...changes };
  },
});

function refusal(rules: object): { message: string; line: string } {
  try {
    check(rules);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    const [, number] = / at \S+check-rules\.test\.ts:(\d+)/.exec(error.message) ?? [];
    return { message: error.message, line: LINES[Number(number) - 1] };
  }
  throw new Error('The rules were accepted.');
}

const READS = /^step reads a tensor's values at .* tf\.where/;
const AS_NUMBER = /^step uses a tensor as a JavaScript number .* tf\.cos/;
const ALWAYS_TRUE = /^step branches in JavaScript on the condition that it computes at .* always true.* tf\.where/;
const RANDOM = /^step draws from Math\.random .* rng\.uniform\(\[count\]\)/;

/** The condition is also used rightly, and the branch changes only a constant. */
const withPrize = (won) => ({ terminated: won, reward: tf.mul(tf.cast(won, 'float32'), won ? 10 : -1) });

// Each mistake is on the line of its name.
test.each([
  ['dataSync', READS, ({ x }) => ({ reward: x.dataSync()[0] > 0 ? x : tf.neg(x) })],
  ['arraySync', READS, ({ x }) => ({ reward: x.arraySync() })],
  ['data', READS, ({ x }) => ({ reward: x.data() })],
  ['an operator', AS_NUMBER, ({ x }) => ({ reward: x > 0 ? x : tf.neg(x) })],
  ['Math.cos', AS_NUMBER, ({ x }) => ({ reward: tf.mul(x, Math.cos(x)) })],
  ['a branch', ALWAYS_TRUE, ({ x }) => ({ reward: tf.greater(x, 0) ? x : tf.neg(x) })],
  ['or', ALWAYS_TRUE, ({ x }) => ({ terminated: tf.less(x, 0) && tf.less(x, 1) })],
  ['not', ALWAYS_TRUE, ({ x }) => ({ reward: tf.where(!tf.less(x, 0), x, tf.neg(x)) })],
  ['an ending', ALWAYS_TRUE, ({ x }) => withPrize(tf.greater(x, 9))],
  ['Math.random', RANDOM, ({ x }) => ({ reward: tf.mul(x, Math.random()) })],
  ['tf.randomUniform', RANDOM, ({ count }) => ({ reward: tf.randomUniform([count]) })],
  ['a method', /calls less as a tensor's method .* tf\.less\(x, /, ({ x }) => ({ terminated: x.abs().less(1) })],
  ['a shared draw', /rng\.normal wrongly .*\[count, 2\]/, ({ rng }) => ({ reward: rng.normal([1]) })],
  ['limits of a draw', /takes only a shape/, ({ rng, count }) => ({ reward: rng.uniform([count], -1, 1) })],
  ['a sum of all', /sums over the environments/, ({ x }) => ({ reward: tf.mul(x, tf.sum(x)) })],
  ['a square', /each environment with every other/, ({ x }) => ({ reward: tf.add(x, tf.squeeze(x)) })],
  ['growth', /state\.x is float32 \[count, 2\], but reset/, ({ x }) => ({ state: { x: tf.concat([x, x], 1) } })],
  ['a dtype', /state\.x is int32 .* tf\.cast\(x, 'float32'\)/, ({ x }) => ({ state: { x: tf.cast(x, 'int32') } })],
  ['a new key', /state has the key y, but reset gave/, ({ x }) => ({ state: { x, y: tf.neg(x) } })],
  ['two rewards', /reward is float32 \[count, 2\]/, ({ x }) => ({ reward: tf.concat([x, x], 1) })],
  ['a float flag', /terminated is float32 .* bool/, ({ x }) => ({ terminated: tf.relu(x) })],
  ['a throw', /^step threw ".*" at /, ({ x }) => ({ reward: x.nothing() })],
])('%s is refused with its line and the fix', (name, wanted, change) => {
  const { message, line } = refusal(stepping(change));
  expect(message).toMatch(wanted);
  expect(line).toContain(`['${name}'`);
});

let time = 0;

test.each([
  [/state\.x is missing, but reset gave float32 \[count, 1\]/, stepping(() => ({ state: {} }))],
  [/terminated is false\. .* tf\.zeros\(\[count\], 'bool'\)/, stepping(() => ({ terminated: false }))],
  [/unknown key done/, stepping(({ x }) => ({ done: x }))],
  [/info\.lives is 3/, stepping(() => ({ info: { lives: 3 } }))],
  [/step .* does something else each time/, stepping(({ x }) => ({ reward: tf.add(x, time++) }))],
  [
    /observe branches in JavaScript on state\.alive/,
    {
      reset: (rng, count) => ({ ...LINE.reset(rng, count), alive: tf.ones([count, 1], 'bool') }),
      observe: ({ x, alive }) => (alive ? x : tf.neg(x)),
    },
  ],
  [/its result is missing/, { step: () => undefined }],
  [/step .* is async/, { step: async ({ x }) => x.data() }],
  [/gives action to no op/, { step: (state, action) => LINE.step(state, action === 1 ? 1 : -1) }],
  [/In reset .* state\.x is 0\. Give a tensor/, { reset: () => ({ x: 0 }) }],
  [/In reset .* state\.x is float32 \[1, 1\]/, { reset: () => ({ x: tf.zeros([1, 1]) }) }],
  [/In reset .* Return a record of tensors/, { reset: (_, count) => tf.zeros([count]) }],
  [/In observe .* observation is a list of 1, but its spec needs/, { observe: ({ x }) => [x] }],
  [/observation\.y is missing/, { observation: composite({ y: LINE.observation }), observe: () => ({}) }],
])('a mistake without a line of its own names the definition: %s', (wanted, rules) => {
  const { message, line } = refusal(rules);
  expect(message).toMatch(wanted);
  expect(line).toContain('defineTensorEnv(');
});

test('a state that starts as a constant cannot be read either, on any runtime', async () => {
  await useRuntime('tfjs-cpu');
  const reset = (_, count) => ({ x: tf.zeros([count, 1]) });
  expect(refusal({ reset, ...stepping(({ x }) => void x.dataSync()) }).message).toMatch(READS);
});

test('a refusal leaves Math and TensorFlow.js as they were', () => {
  const { random } = Math;
  refusal(stepping(() => Math.random()));
  expect(Math.random).toBe(random);
  expect(String(tf.scalar(3))).toContain('3');
  expect(Object.hasOwn(tf.engine(), 'runKernel')).toBe(false);
});

test('right rules are accepted, however they use their conditions', () => {
  const measure = (x) => ({ size: tf.abs(x), isFar: tf.greater(x, 9) });
  const table = tf.tensor1d([1, 2, 3]);
  const step = (state, action, rng, count) => {
    const { x } = state;
    const cell = tf.argMax(rng.uniform([count, 3]), 1);
    const sum = (carry, slice) => ({ carry: tf.where(tf.less(slice, 0), carry, tf.add(carry, slice)) });
    const { carry } = scan(sum, x, tf.stack([action, x]));
    state.x = clamp(
      tf.tidy(() => tf.where(tf.less(x, 0), carry, x)),
      tf.neg(table.slice(0, 1)),
      5,
    );
    const reward = tf.add(tf.gather(table, cell), pick(tf.cast(tf.oneHot(cell, 3), 'float32'), cell));
    const isLow = tf.less(x, 0);
    const flags = {
      low: isLow,
      never: tf.logicalAnd(isLow, false),
      shaped: tf.zeros(isLow.shape),
      size: isLow.cast('int32'),
    };
    return { state, reward, terminated: measure(x).isFar, info: flags };
  };
  expect(check({ observe: ({ x }) => measure(x).size, step })).toBe(4);
  const ignoring = ({ x }) => ({ state: { x }, reward: x, terminated: tf.greater(x, 0) });
  expect(check({ step: ignoring })).toBe(4);
});
