import { describe, expect, jest, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { batchEnv, builtInEnv, checkEnv, envFromSource } from '@rl/envs';
import { TENSOR_TWINS } from '@rl/envs/internal';
import { ndarray, Rng } from '@rl/tensor';
import { builtInTensorEnv, defineTensorEnv } from './index.js';
import { LINE, walker } from './testing/envs.js';

test('instances pass the checker, which compares seeds, neighbours and snapshots', async () => {
  expect(await checkEnv(walker, { steps: 100 })).toMatchObject({ errors: [], steps: 100 });
});

test('the rules are traced no more often for many instances than for one', () => {
  const step = jest.fn(LINE.step);
  const env = defineTensorEnv({ ...LINE, step });
  env.create(new Rng(0));
  const traces = step.mock.calls.length;
  batchEnv(env, { size: 5, rng: new Rng(0) }).step(env.action.zeros([5]));
  expect(step).toHaveBeenCalledTimes(traces);
});

test('each episode and each step has draws of its own', () => {
  const step = (state, action, rng, count) => ({ ...LINE.step(state, action), reward: rng.uniform([count]) });
  const env = defineTensorEnv({ ...LINE, step }).create(new Rng(0));
  const draws = [0, 1, 2].flatMap(() => [env.reset()[0], ...[0, 1, 2].map(() => env.step(Float32Array.of(0)).reward)]);
  expect(new Set(draws).size).toBe(12);
});

test('info is summed over the episode, and a value that is not finite is reported', () => {
  const step = (state, action) => ({ ...LINE.step(state, action), info: { pushed: tf.greater(action, 0) } });
  const env = defineTensorEnv({ ...LINE, step, observe: ({ x }) => tf.sqrt(x), maxSteps: 3 });
  const envs = batchEnv(env, { size: 1, rng: new Rng(0) });
  for (const action of [1, 1, 0]) envs.step(ndarray([[action]]));
  expect(envs.episodeInfo(0)).toEqual({ 'pushed.sum': 2, 'pushed.last': 0 });
  envs.resetFinished();
  expect(() => envs.step(ndarray([[-1]]))).toThrow('Environment 0 of Line failed at step 4');
});

/** Every call that a drawing makes, with its numbers rounded. */
function strokes({ drawing }): string[] {
  const calls = [];
  const round = (value) => (typeof value === 'number' ? Math.round(value * 100) : value);
  const note = (name, values) => calls.push(`${name} ${values.map(round)}`);
  drawing.draw(
    new Proxy(
      {},
      {
        get:
          (_, name) =>
          (...values) =>
            note(name, values),
      },
    ),
  );
  return calls;
}

describe.each(TENSOR_TWINS)('$id', ({ id, observation, action, maxSteps }) => {
  const twin = builtInTensorEnv(id);
  const original = builtInEnv(twin.twinOf);

  test('is as it is listed, and its source keeps a time limit', async () => {
    expect(twin).toMatchObject({ id, observation, action, maxSteps });
    expect(await envFromSource(builtInTensorEnv(id, { maxSteps: 7 }).source)).toMatchObject({ id, maxSteps: 7 });
  });

  test('starts from the same ranges as its original', () => {
    const [ours, theirs] = [twin, original].map((definition) => {
      const env = definition.create(new Rng(0));
      const starts = Array.from({ length: 1000 }, () => [...env.reset()]);
      return starts[0].map((_, i) => [Math.min, Math.max].map((most) => most(...starts.map((start) => start[i]))));
    });
    theirs.forEach(([low, high], i) => {
      expect(Math.abs(ours[i][0] - low) + Math.abs(ours[i][1] - high)).toBeLessThanOrEqual(0.02 * (high - low));
    });
  });

  test('draws what its original does in the same state', () => {
    const [ours, theirs] = [twin, original].map((definition) => definition.create(new Rng(0)));
    expect(() => strokes(ours)).toThrow('nothing to draw before reset()');
    ours.reset();
    const state = Object.entries(ours.saveState().arrays.state).map(([name, { data }]) => [name, data[0]]);
    theirs.restoreState({ ...theirs.saveState(), state: Object.fromEntries(state) });
    expect(strokes(ours)).toEqual(strokes(theirs));
  });
});

test('an unknown id names the nearest', () => {
  expect(() => builtInTensorEnv('CartPole-v1')).toThrow('TensorCartPole-v1');
});
