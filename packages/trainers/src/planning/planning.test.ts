import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { collector, evaluate, randomPolicy } from '@rl/collectors';
import { builtInEnv, defineEnv } from '@rl/envs';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, bounded, ndarray, Rng, unbounded } from '@rl/tensor';
import { cem, dynamicsModel, envPlanner, modelPlanner, mppi } from './index.js';
import { PlanSearch } from './plans.js';

beforeAll(() => useRuntime('wasm'));

const ACTION = bounded({ shape: [1], low: 0, high: 4 });
const close = (got, wanted) => assertAllClose(got, ndarray(wanted, { shape: got.shape }), { atol: 1e-6, rtol: 1e-6 });

describe('one iteration equals its formula', () => {
  function iterate(method, returns: number[]) {
    const search = new PlanSearch('a test', ACTION, {
      method,
      horizon: 2,
      candidates: 4,
      iterations: 1,
      deviation: 0.5,
      gamma: 1,
    });
    // Around (0.2, −0.2), this noise gives the plans (0.2, −0.2), (0.6, 0.2), (−0.4, 0.8) and, clipped, (1, −1).
    const noise = { normal: (shape) => tf.tensor([0, 0, 0.8, 0.8, -1.2, 2, 3, -3], shape) };
    using run = compile((scores: tf.Tensor) => {
      const start = search.start(tf.tensor([[0.2, -0.2]]));
      const fitted = search.fit(start, search.draw(start, noise), scores);
      return { ...fitted, ...search.finish(fitted) };
    });
    return run(ndarray([returns]));
  }

  test('CEM takes the mean and the deviation of the elites', () => {
    const { mean, deviation, action, rest } = iterate(cem({ elites: 2 }), [1, 5, -2, 3]);
    close(mean, [0.8, -0.4]);
    close(deviation, [0.2, 0.6]);
    close(action, [3.6]);
    close(rest, [-0.4, 0]);
  });

  test('CEM gives a tie to the first', () => close(iterate(cem({ elites: 2 }), [3, 3, 3, 3]).mean, [0.4, 0]));

  // With λ = 2, these give weights of 1 : 2 : 3 : 4.
  const returns = [1, 2, 3, 4].map((weight) => 2 * Math.log(weight));

  test('MPPI weighs by exp(R / λ), and keeps its deviation', () => {
    const { mean, deviation } = iterate(mppi({ temperature: 2 }), returns);
    close(mean, [0.42, -0.14]);
    close(deviation, [0.5, 0.5]);
  });

  test('MPPI with elites fits the deviation too', () => {
    const { mean, deviation } = iterate(mppi({ temperature: 2, elites: 2 }), returns);
    close(mean, [0.4, -1.6 / 7]);
    close(deviation, [(1.4 * Math.sqrt(12)) / 7, (1.8 * Math.sqrt(12)) / 7]);
  });

  test('MPPI does not overflow', () => close(iterate(mppi(), [-1e4, 1e4, 0, 1e4]).mean, [0.8, -0.4]));

  test('a return that is not finite is an error', () =>
    expect(() => iterate(cem({ elites: 2 }), [0, NaN, 0, 0])).toThrow('the return of a plan is not finite'));
});

/**
 * The first action a costs (a − 1)², and earns 2a on the next step, which ends the episode. The best a is 1 + γ. A planner
 * that went on past the end would lose 10a on each later step.
 */
const payment = (time: number, first: number, action: number): number =>
  time === 0 ? -((action - 1) ** 2) : time === 1 ? 2 * first : -10 * first;
const INVESTING = defineEnv({
  observation: unbounded({ shape: [2] }),
  action: ACTION,
  reset: () => ({ time: 0, first: 0 }),
  observe: ({ time, first }) => [time, first],
  step(state, [action]) {
    const reward = payment(state.time, state.first, action);
    if (state.time === 0) state.first = action;
    return { reward, terminated: ++state.time === 2 };
  },
});
const investing = {
  step(state, action) {
    const [time, first] = tf.split(state, 2, 1);
    const [isFirst, isLast] = [0, 1].map((step) => tf.equal(time, step));
    const later = tf.where(isLast, tf.mul(first, 2), tf.fill(first.shape, NaN));
    const reward = tf.where(isFirst, tf.neg(tf.square(tf.sub(action, 1))), later);
    return { state: tf.concat([tf.add(time, 1), tf.where(isFirst, action, first)], 1), reward, terminated: isLast };
  },
};
const SEARCH = { horizon: 4, candidates: 64, iterations: 6, gamma: 0.5, method: cem({ elites: 8 }) };

async function firstSteps(options, envs = 2) {
  using policy = modelPlanner({ action: ACTION, model: investing, ...SEARCH, ...options });
  const batch = await collector({ env: INVESTING, policy, envs, stepsPerEnv: 1, rng: new Rng(0) }).collect();
  return [...batch.get('action').data];
}

describe('modelPlanner', () => {
  test('finds the best discounted plan, ignores what follows an end, and plans each row by itself', async () => {
    const actions = await firstSteps({});
    expect(actions).toEqual([expect.closeTo(1.5, 1), expect.closeTo(1.5, 1)]);
    expect(actions[0]).not.toBe(actions[1]);
    expect(await firstSteps({}, 1)).toEqual([actions[0]]);
  });

  test('adds the discounted value of the last state, which may be a record', async () => {
    const model = {
      encode: (all) => ({ all }),
      step({ all }, action) {
        const { state, reward } = investing.step(all, action);
        return { state: { all: state }, reward };
      },
      value: ({ all }) => tf.mul(tf.split(all, 2, 1)[1], 4),
    };
    expect(await firstSteps({ model, horizon: 1, gamma: 0.25 }, 1)).toEqual([expect.closeTo(1.5, 1)]);
  });

  test('refuses a reward of the wrong shape', () =>
    expect(firstSteps({ model: { step: (state) => ({ state, reward: state }) } })).rejects.toThrow(
      "the model's reward is float32 [128, 2]; give [128] or [128, 1]",
    ));
});

describe('envPlanner', () => {
  test('finds the same plan, leaves the instance alone, and goes on from its saved state', () => {
    using planner = envPlanner({ env: INVESTING, ...SEARCH, rng: new Rng(0) });
    const instance = INVESTING.create(new Rng(0));
    instance.reset();
    const before = instance.saveState();
    expect(planner.act(instance)[0]).toBeCloseTo(1.5, 1);
    expect(instance.saveState()).toEqual(before);
    using other = envPlanner({ env: INVESTING, ...SEARCH, rng: new Rng(1) });
    other.restoreState(planner.saveState());
    expect(other.act(instance)).toEqual(planner.act(instance));
    expect(() => planner.act([0, 0])).toThrow('give act the running instance');
  });

  const unsaved = {
    ...INVESTING,
    create: (rng) =>
      Object.assign(INVESTING.create(rng), {
        saveState: () => {
          throw new Error('It cannot be saved.');
        },
      }),
  };
  test.each([
    [{ env: builtInEnv('CartPole-v1') }, 'plans float32 actions with finite bounds, but the action is categorical'],
    [{ candidates: 4 }, '16 elites are more than the 4 candidates'],
    [{ method: 'cem' }, 'must be cem() or mppi()'],
    [{ env: unsaved }, 'It cannot be saved.'],
    [{ env: { ...INVESTING, create: () => ({ reset: async () => [0, 0], close() {} }) } }, 'returns promises'],
  ])('refuses a mistake before any step: %#', (options, message) =>
    expect(() => envPlanner({ env: INVESTING, rng: new Rng(0), ...options })).toThrow(message),
  );
});

describe('dynamicsModel', () => {
  const randomSteps = (env, rng: Rng) =>
    collector({ env, policy: randomPolicy(env.action), envs: 10, stepsPerEnv: 200, rng }).collect();

  test('learns enough of Pendulum from random play for MPPI to swing it up', async () => {
    const env = builtInEnv('Pendulum-v1');
    const rng = new Rng(0);
    using model = dynamicsModel({ env, hidden: [32, 32], learningRate: 3e-3, rng });
    model.fit(await randomSteps(env, rng), 1500);
    using policy = modelPlanner({ action: env.action, model, method: mppi(), candidates: 64, iterations: 2 });
    // Random play returns about −1,200.
    expect((await evaluate({ env, policy, episodes: 3, rng })).returnMean).toBeGreaterThan(-400);
  });

  test('learns where episodes end, and resumes exactly', async () => {
    const steps = await randomSteps(INVESTING, new Rng(0));
    const make = (seed: number) =>
      dynamicsModel({ env: INVESTING, hidden: [16], learningRate: 0.01, rng: new Rng(seed) });
    using model = make(0);
    model.fit(steps, 300);
    using imagine = compile((state: tf.Tensor) => ({ ...model.step(state, tf.fill([2, 1], 2)) }));
    expect([
      ...imagine(
        ndarray([
          [0, 0],
          [1, 2],
        ]),
      ).terminated.data,
    ]).toEqual([0, 1]);
    using other = make(1);
    other.restoreState(model.saveState());
    expect(other.fit(steps, 300)).toBe(model.fit(steps, 300));
    await expect(async () => model.fit(await randomSteps(builtInEnv('Pendulum-v1'), new Rng(0)), 1)).rejects.toThrow(
      'each step needs 2 values under observation',
    );
  });
});
