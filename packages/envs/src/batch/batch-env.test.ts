import { expect, test } from '@jest/globals';
import { assertEqual, ndarray, Rng, UsageError, zeros } from '@rl/tensor';
import { batchEnv, binary, bounded, composite, EnvError, unbounded, type EnvDefinition } from '../index.js';
import { counter } from '../testing/envs.js';

const start = (definition: EnvDefinition, size = 1) => batchEnv(definition, { size, rng: new Rng(0) });
const choices = (...values: number[]) => ndarray(Int32Array.from(values));
const observing = (observation: unknown, value: unknown) => start(counter(3, { observation, observe: () => value }));

function failureOf(run: () => unknown): EnvError {
  try {
    run();
  } catch (error) {
    return error as EnvError;
  }
  throw new Error('Nothing was thrown.');
}

test('a reset touches only finished environments, and leaves their final observation', () => {
  const reused = [0];
  const definition = counter(0, {
    observe: ({ n }: { n: number }) => reused.fill(n),
    step: (state: { n: number }, action: number) => ({ reward: 1, terminated: ++state.n === 2 && action === 1 }),
  });
  const envs = start(definition, 2);
  envs.step(choices(0, 0));
  envs.step(choices(1, 0));
  expect(() => envs.step(choices(0, 0))).toThrow('call resetFinished() first');
  envs.resetFinished();
  envs.resetFinished();
  assertEqual(envs.outcome.observation, [[2], [2]]);
  assertEqual(envs.observation, [[0], [2]]);
  assertEqual(envs.position, {
    streamId: [[0], [1]],
    episodeId: [[1], [0]],
    stepCount: [[0], [2]],
    isFirst: [[1], [0]],
  });
});

test.each([
  ['the task', counter(1), [1, 0, 1]],
  ['the time limit', counter(2, { maxSteps: 1 }), [0, 1, 1]],
  ['both', counter(1, { maxSteps: 1 }), [1, 1, 1]],
  ['its own cut-off', counter(1, { step: () => ({ reward: 0, terminated: false, truncated: true }) }), [0, 1, 1]],
])('flags an episode that is ended by %s', (_, definition, flags) => {
  const { terminated, truncated, done } = start(definition).step(choices(0));
  expect([terminated, truncated, done].map(({ data }) => data[0])).toEqual(flags);
});

test('a snapshot taken before the reset still asks for it', () => {
  const [envs, resumed] = [start(counter(1)), start(counter(1))];
  envs.step(choices(0));
  resumed.restoreState(envs.saveState());
  expect(() => resumed.step(choices(0))).toThrow('resetFinished');
  expect(() => start(counter(1), 2).restoreState(envs.saveState())).toThrow('made with size 1, not 2');
  expect(() => start(counter(1, { maxSteps: 5 })).restoreState(envs.saveState())).toThrow('maxSteps Infinity, not 5');
});

test('bounds are not enforced, and an environment cannot change the action that it was given', () => {
  const envs = start(
    counter(9, {
      observation: bounded({ shape: [1], low: 0, high: 1 }),
      action: bounded({ shape: [1], low: -1, high: 1 }),
      step(state: { n: number }, action: Float32Array) {
        [state.n, action[0]] = [action[0], 0];
        return { reward: 0, terminated: false };
      },
    }),
  );
  const action = ndarray([[2]]);
  assertEqual(envs.step(action).observation, [[2]]);
  assertEqual(action, [[2]]);
});

test('takes an observation in any of its forms', () => {
  const spec = unbounded({ shape: [2, 2] });
  const flat = [1, 0, 3, 4];
  const forms = [flat, [true, false, 3, 4], [[1, 0], Int8Array.of(3, 4)], Float64Array.from(flat)];
  for (const form of [...forms, ndarray(flat, { shape: [2, 2] })]) {
    assertEqual(observing(spec, form).observation, ndarray(flat, { shape: [1, 2, 2] }));
  }
  assertEqual(observing(unbounded({ dtype: 'int32' }), 16_777_217).observation, [16_777_217]);
});

test.each([
  [unbounded({ shape: [2] }), [0, NaN], 'observation[1] is NaN'],
  [unbounded({ shape: [2] }), Float64Array.of(1e39, 0), 'observation[0] is 1e+39; it must be a finite float32'],
  [unbounded({ shape: [2] }), [0, '1'], 'observation[1] is the text "1"'],
  [unbounded({ shape: [2] }), [0, 0, 0], 'observation is a list of 3, but its spec has the shape [2]'],
  [unbounded({ shape: [2] }), new Float32Array(1), 'observation is a list of 1'],
  [unbounded({ shape: [2] }), [[0], [0]], 'with lists or records inside'],
  [unbounded({ shape: [2] }), 0, 'observation is 0, but'],
  [unbounded({ shape: [2, 3] }), zeros([3, 2]), 'observation is float32 [3, 2]'],
  [unbounded({ shape: [2, 2] }), [[0, 0], [0]], 'a list of 1 at depth 1'],
  [unbounded(), undefined, 'observation is undefined'],
  [unbounded({ shape: [1], dtype: 'uint8' }), [256], 'is 256; it must be a value that uint8 can hold'],
  [unbounded({ shape: [1], dtype: 'int32' }), Float32Array.of(0.5), 'is 0.5'],
  [binary({ shape: [1] }), Uint8Array.of(2), 'is 2'],
  [composite({ a: composite({ b: unbounded() }) }), { a: { b: -Infinity } }, 'observation.a.b is -Infinity'],
  [composite({ a: unbounded() }), {}, 'observation.a is undefined'],
  [composite({ a: unbounded() }), { a: 0, b: 0 }, 'observation.b is not in the spec'],
  [composite({ a: unbounded() }), [0], 'must be a record with the keys a'],
])('refuses a bad observation (%#)', (spec, value, words) => {
  expect(() => observing(spec, value)).toThrow(words);
});

test.each([
  [{ reward: NaN, terminated: false }, 'reward is NaN'],
  [{ reward: 1e39, terminated: false }, 'reward is 1e+39'],
  [{ reward: '1', terminated: false }, 'reward is the text "1"'],
  [{ terminated: false }, 'reward is undefined'],
  [{ reward: 0 }, 'terminated is undefined; it must be true or false'],
  [{ reward: 0, terminated: false, truncated: 1 }, 'truncated is 1'],
  [{ reward: 0, done: true }, 'done is an unknown key; step must return { reward, terminated }'],
  [undefined, 'step returned undefined'],
  [Promise.resolve(), 'step returned a promise'],
])('refuses a bad step result (%#)', (result, words) => {
  expect(() => start(counter(3, { step: () => result })).step(choices(0))).toThrow(words);
});

test('a failure names the key, the environment and the step', () => {
  const step = (state: { n: number }, action: number) => ({ reward: action ? NaN : 0, terminated: ++state.n === 2 });
  const envs = batchEnv(counter(2, { id: 'Leaky', step }), { size: 2, rng: new Rng(0), firstStream: 4 });
  const error = failureOf(() => {
    for (const last of [0, 0, 1]) {
      envs.step(choices(0, last));
      envs.resetFinished();
    }
  });
  expect(error).toBeInstanceOf(EnvError);
  expect(error).toBeInstanceOf(UsageError);
  expect(error).toMatchObject({ key: ['reward'], streamId: 5, step: 3 });
  expect(error.message).toMatch(/^Environment 5 of Leaky failed at step 3 \(step 1 of its episode\): reward is NaN/);
  expect(() => envs.step(choices(0, 0))).toThrow('failed part of the way');
  expect(() => envs.saveState()).toThrow('failed part of the way');
});

test('what an environment throws is kept, with its file and line', () => {
  const cause = new Error('out of fuel');
  const explode = () => {
    throw cause;
  };
  const error = failureOf(() => start(counter(3, { step: explode })).step(choices(0)));
  expect(error.cause).toBe(cause);
  expect(error.message).toMatch(
    /^Environment 0 failed at step 1: it threw "out of fuel" at .*batch-env.test.ts:\d+\.$/,
  );
  expect(() => start(counter(3, { reset: explode }))).toThrow('in its first reset: it threw "out of fuel"');
  expect(() => start(counter(3, { reset: () => 0 }))).toThrow('reset returned 0; it must return an object');
});

test('the instances made so far are closed when one cannot be made', () => {
  let [made, closed] = [0, 0];
  const create = (rng: Rng) => (made++ < 2 ? Object.assign(counter(1).create(rng), { close: () => closed++ }) : {});
  expect(() => start({ ...counter(1), create } as EnvDefinition, 3)).toThrow(/Environment 2 .* the method reset/);
  expect(closed).toBe(2);
});

test('refuses actions of the wrong form, and values that no environment can take', () => {
  expect(() => start(counter(3), 2).step(choices(0))).toThrow('action is int32 [1]; give an NdArray of int32 [2]');
  expect(() => start(counter(3)).step(zeros([1]))).toThrow('action is float32 [1]');
  expect(() => start(counter(3)).step(choices(2))).toThrow('action holds 2, but its spec is categorical(2)');
  expect(() => start(counter(3, { action: unbounded() })).step(ndarray([NaN]))).toThrow('the fault is in the policy');
});

test('refuses bad options', () => {
  expect(() => start('CartPole-v1' as never)).toThrow('builtInEnv("CartPole-v1")');
  expect(() => start(counter(1), 0)).toThrow('size must be');
  expect(() => batchEnv(counter(1), { size: 1, rng: 0 } as never)).toThrow('such as new Rng(0)');
});
