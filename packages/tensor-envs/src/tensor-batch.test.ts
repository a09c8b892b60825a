import { describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { batchEnv, builtInEnv, frameStack, rescaleActions, transformEnv } from '@rl/envs';
import { copyOfDefinition } from '@rl/envs/internal';
import { compile, scan, useRuntime } from '@rl/runtime';
import { assertAllClose, assertEqual, bounded, decodeState, encodeState, ndarray } from '@rl/tensor';
import { Rng, TensorDict, UsageError } from '@rl/tensor';
import { defineTensorEnv, isTensorEnv, tensorBatch } from './index.js';
import { envErrorFrom, stateBytes } from './internal.js';
import { LINE, walker } from './testing/envs.js';

const [SIZE, STEPS] = [3, 24];
const ACTIONS = new TensorDict(walker.action.sample(new Rng(1), [STEPS, SIZE]), [STEPS]);
const actionAt = (step: number) => ACTIONS.index(step).fields;

/** `[time, env]` records of an ordinary batch. */
function playOrdinary(env) {
  const envs = batchEnv(env, { size: SIZE, rng: new Rng(0) });
  const steps = Array.from({ length: STEPS }, (_, step) => {
    const before = new TensorDict({ observation: envs.observation, isFirst: envs.position.isFirst }, [SIZE]).clone();
    const { fields } = new TensorDict({ ...before.fields, next: envs.step(actionAt(step)) }, [SIZE]).clone();
    envs.resetFinished();
    for (const { observation } of [fields, fields.next])
      observation.moves = ndarray([...observation.moves.data], { shape: [SIZE, 1], dtype: 'int32' });
    return new TensorDict(fields, [SIZE]);
  });
  return TensorDict.stack(steps, 0);
}

/** The same from one call. */
function playInOneCall(envs) {
  const body = (carry, action) => {
    const before = { observation: envs.observation(), isFirst: envs.isFirst() };
    return { carry, output: { ...before, next: envs.step(action).next } };
  };
  using play = compile((actions) => scan(body, tf.scalar(0), actions).output);
  return new TensorDict(play(ACTIONS), [STEPS, SIZE]);
}

describe.each(['wasm', 'tfjs-cpu'] as const)('on %s', (runtime) => {
  test('a batch gives what ordinary instances do, through every kind of ending', async () => {
    await useRuntime(runtime);
    const expected = playOrdinary(walker);
    const tensors = tf.memory().numTensors;
    const envs = tensorBatch(walker, { size: SIZE, rng: new Rng(0) });
    assertAllClose(playInOneCall(envs), expected, { rtol: 1e-5, atol: 1e-6 });
    envs.close();
    envs.close();
    expect(tf.memory().numTensors).toBe(tensors);

    const { terminated, truncated, observation } = expected.fields.next;
    const cutOffAt = [...observation.moves.data].filter((_, i) => truncated.data[i]);
    expect(terminated.data).toContain(1);
    expect(Math.max(...cutOffAt)).toBe(walker.maxSteps);
    expect(Math.min(...cutOffAt)).toBeLessThan(walker.maxSteps);
  });
});

describe('compiled', () => {
  test('unit actions are those of rescaleActions', async () => {
    await useRuntime('wasm');
    using envs = tensorBatch(walker, { size: SIZE, rng: new Rng(0), unitActions: true });
    assertAllClose(playInOneCall(envs), playOrdinary(rescaleActions(walker)), { rtol: 1e-5, atol: 1e-5 });
  });

  test('a batch with another seed resumes exactly from a file, and one of another size refuses it', () => {
    using envs = tensorBatch(walker, { size: SIZE, rng: new Rng(0) });
    using resumed = tensorBatch(walker, { size: SIZE, rng: new Rng(5) });
    using larger = tensorBatch(walker, { size: SIZE + 1, rng: new Rng(0) });
    playInOneCall(envs);
    const saved = decodeState(encodeState(envs.saveState()));
    resumed.restoreState(saved);
    assertEqual(playInOneCall(resumed), playInOneCall(envs));
    expect(() => larger.restoreState(saved)).toThrow(/Saved state .*size/);
  });

  test('a step reports its info as numbers', () => {
    using envs = tensorBatch(walker, { size: 2, rng: new Rng(0) });
    using step = compile((action) => envs.step(action).info.isTired);
    const action = { ...walker.action.zeros([2]), gear: ndarray([2, 1], { dtype: 'int32' }) };
    assertEqual(step(action), ndarray([[1], [0]]));
  });

  const bytes = bounded({ shape: [1], low: 0, high: 255, dtype: 'uint8' });
  test.each([
    ['observation is NaN or infinite', { observe: ({ x }) => tf.log(x) }, -1],
    ['reward is NaN or infinite', { step: (s, a) => ({ ...LINE.step(s, a), reward: tf.div(1, a) }) }, 0],
    ['action is NaN or infinite. The fault is in the policy', {}, NaN],
    [
      'observation holds a value that uint8',
      { observation: bytes, observe: ({ x }) => tf.cast(tf.mul(x, 200), 'int32') },
      2,
    ],
  ])('it fails, and stays as it was, where %s', (message, rules, action) => {
    using envs = tensorBatch(defineTensorEnv({ ...LINE, ...rules }), { size: 1, rng: new Rng(0) });
    using step = compile((given) => envs.step(given).next);
    const before = envs.saveState();
    let error;
    try {
      step(ndarray([[action]]));
    } catch (thrown) {
      error = envErrorFrom(thrown);
    }
    expect(error).toBeInstanceOf(UsageError);
    expect(error).toMatchObject({ name: 'EnvError', key: Number.isNaN(action) ? ['action'] : [] });
    expect(error.message).toContain(`An environment of Line failed: ${message}`);
    expect(envs.saveState()).toEqual(before);
  });

  test('an action of another shape is refused', () => {
    using envs = tensorBatch(defineTensorEnv(LINE), { size: 2, rng: new Rng(0) });
    using step = compile((given) => envs.step(given).next);
    expect(() => step(ndarray([0, 0]))).toThrow('action is float32 [count], but its spec needs float32 [count, 1]');
  });
});

test('a copy of a definition keeps the rules, and no wrapper does', () => {
  expect([walker, { ...walker, maxSteps: 2 }, copyOfDefinition(walker)].map(isTensorEnv)).toEqual([true, true, true]);
  expect(stateBytes(walker)).toBe(16);
  const wrappers = [
    { ...walker, create: (rng) => walker.create(rng) },
    rescaleActions(walker),
    transformEnv(defineTensorEnv(LINE), [frameStack({ count: 2 })]),
    builtInEnv('CartPole-v1'),
  ];
  for (const env of wrappers) expect(() => tensorBatch(env, { size: 1, rng: new Rng(0) })).toThrow('no tensor rules');
});
