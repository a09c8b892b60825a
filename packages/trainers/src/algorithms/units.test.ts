import { beforeAll, describe, expect, test } from '@jest/globals';
import { defineAgentsEnv, defineEnv, defineGame } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, ndarray, unbounded } from '@rl/tensor';
import { ALGORITHMS, c51, dqn, planRun, ppo, sac, train } from '../index.js';
import { LargestReturn, TypicalReward } from '@rl/envs/internal';
import { smallRun } from '../testing/small-runs.js';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

/** Steer a point to 0, in the form that an algorithm takes, with its position and its reward in these units. */
function steering({ actions, needsAgents, searches }, { length = 1, reward = 1 }) {
  const isDiscrete = actions.includes('discrete');
  const observation = unbounded({ shape: [1] });
  const action = isDiscrete ? categorical(3) : bounded({ shape: [1], low: -1, high: 1 });
  const reset = (rng) => ({ x: rng.uniform(-1, 1) });
  const observe = ({ x }) => [length * x];
  function step(state, move) {
    state.x += 0.2 * (isDiscrete ? move - 1 : move[0]);
    return { reward: -reward * Math.abs(state.x), terminated: false };
  }
  if (searches) {
    return defineGame({
      players: 1,
      observation,
      moves: 3,
      maxSteps: 5,
      reset: (rng) => ({ ...reset(rng), score: 0 }),
      observe,
      step: (state, move) => ((state.score += step(state, move).reward), 'next'),
      score: ({ score }) => score,
    });
  }
  if (!needsAgents) return defineEnv({ observation, action, maxSteps: 5, reset, observe, step });
  return defineAgentsEnv({
    agents: { pair: { count: 2, observation, action } },
    maxSteps: 5,
    reset,
    observe: { pair: observe },
    step: (state, { pair }) => step(state, pair[0]),
  });
}

const learnedWeights = ({ policy }) =>
  policy.program.weights
    .filter(({ name }) => !/encoder\.|valueScale\.|returns\./.test(name))
    .map(({ value }) => [...value.data]);

// Multiplying by a power of two rounds nothing, so the runs can be compared to the last bit.
test.each(ALGORITHMS.map((listing) => [listing.name, listing]))(
  '%s learns the same weights in other units',
  async (name, listing) => {
    // An on-policy run collects its first batch before it has any statistics of observations.
    const isOnPolicy = 'epochs' in listing.defaults || 'entropyWeight' in listing.defaults;
    const run = (units) => train({ ...smallRun(name, steering(listing, units)), episodes: 2, actions: 'greedy' });
    const plain = await run({});
    for (const factor of [2 ** -20, 2 ** 20]) {
      const scaled = await run({ reward: factor, length: isOnPolicy ? 1 : 1 / factor });
      expect(learnedWeights(scaled)).toEqual(learnedWeights(plain));
      expect(scaled.summary.returnMean).toBe(factor * plain.summary.returnMean);
    }
  },
);

describe('rewards', () => {
  test('values are logged in the units of the environment', async () => {
    const env = defineEnv({
      observation: unbounded({ shape: [1] }),
      action: categorical(2),
      reset: () => ({}),
      observe: () => [0],
      step: () => ({ reward: 5e6, terminated: true }),
    });
    for (const algorithm of [dqn, c51]) {
      let metrics;
      const options = { hidden: [8], warmupSteps: 16, batchSize: 8, learningRate: { from: 0.03, to: 0 } };
      await train({ algorithm: algorithm(options), env, steps: 2000, onProgress: (now) => ({ metrics } = now) });
      expect(metrics.rewardUnit).toBe(5e6);
      expect(metrics.value / 5e6).toBeCloseTo(1, 1);
    }
  });

  const steps = (rewards, terminated = []) => ({
    streamId: ndarray(rewards.map(() => 0)),
    next: { reward: ndarray(rewards), terminated: ndarray(rewards.map((_, i) => terminated[i] ?? 0)) },
  });

  test('the typical reward leaves out the zeros', () => {
    const measure = new TypicalReward();
    measure.add(steps([0, 1, 0, 0, -7]));
    expect(measure.size).toBe(5);
  });

  test('the largest return goes on across batches and saves, and restarts when an episode terminates', () => {
    const [first, second] = [0, 1].map(() => new LargestReturn(0.5));
    first.add(steps([-4, -4, -2], [0, 1, 0]));
    expect(first.size).toBe(6);
    second.restoreState(first.saveState());
    second.add(steps([-8]));
    expect(second.size).toBe(9);
  });

  test('an option that is an amount of reward keeps its meaning', async () => {
    const normalizes = (algorithm, env) => planRun({ algorithm, env }).options.normalizeReward;
    expect(
      [sac(), sac({ temperature: 0.2 }), sac({ temperature: { max: 2 } })].map((a) => normalizes(a, echo)),
    ).toEqual([true, false, false]);
    const support = { min: -10, max: 0, atoms: 11 };
    expect([c51({ support: { atoms: 11 } }), c51({ support })].map((a) => normalizes(a, corridor))).toEqual([
      true,
      false,
    ]);
    expect(() => c51({ support: { max: 5, atoms: 11 } })).toThrow('support.min and a higher support.max');
    await expect(train({ algorithm: c51({ normalizeReward: false }), env: corridor })).rejects.toThrow(
      'give support.min',
    );
    await expect(train({ algorithm: c51({ normalizeReward: true, support }), env: corridor })).rejects.toThrow(
      'no effect',
    );
  });
});

describe('observations', () => {
  /** Say which of two values is shown. */
  const telling = (values, dtype) =>
    defineEnv({
      observation: unbounded({ shape: [1], dtype }),
      action: categorical(2),
      reset: (rng) => ({ shown: rng.integer(2) }),
      observe: ({ shown }) => [values[shown]],
      step: ({ shown }, answer) => ({ reward: Number(answer === shown), terminated: true }),
    });
  const QUICK = [
    [ppo({ hidden: [8], stepsPerEnv: 16, learningRate: 0.01 }), 2000],
    [dqn({ hidden: [8], warmupSteps: 100, learningRate: 0.01 }), 600],
  ];

  test.each([
    ['seconds since 1970', [1.7e9, 1.7e9 + 30], 'float64'],
    ['microseconds since 1970', [1.7e15, 1.7e15 + 1], 'float64'],
    ['nanometres in metres', [0, 1e-7], 'float32'],
    ['atoms in kilograms', [1.7e-27, 6.6e-27], 'float32'],
    ['stars in kilograms', [2e30, 4e30], 'float32'],
    ['integers that are one number in float32', [2 ** 30, 2 ** 30 + 1], 'int32'],
  ])('%s are told apart', async (_, values, dtype) => {
    for (const [algorithm, steps] of QUICK) {
      const agent = await train({ algorithm, env: telling(values, dtype), steps });
      expect([agent.summary.returnMean, agent.act([values[0]]), agent.act([values[1]])]).toEqual([1, 0, 1]);
    }
  });

  test.each([[[1.7e9, 1.7e9 + 30]], [[0, 1e-7]]])('%j are learned from in the very first batch', async (values) => {
    const algorithm = ppo({ hidden: [8], envs: 2, stepsPerEnv: 128, learningRate: 0.03 });
    const { summary } = await train({ algorithm, env: telling(values, 'float64'), steps: 256 });
    expect(summary.returnMean).toBe(1);
  });

  test.each([
    [[1.7e9, 1.7e9 + 30], 'observation[0] ranges from 1700000000 to 1700000030'],
    [[1700, 1700.00003], 'observation[0] ranges from 1700 to 1700.00003'],
  ])('%j are refused as float32', async (values, start) => {
    await expect(train({ algorithm: ppo(), env: telling(values, 'float32') })).rejects.toThrow(
      `${start}, and its dtype, float32, cannot tell the values in that range apart. Give its spec dtype: 'float64'.`,
    );
  });

  test.each([[[0.3, 0.1 + 0.2]], [[1e9 + 0.5, 3e9 + 0.5]]])('%j are accepted as float32', async (values) => {
    await expect(train(smallRun('ppo', telling(values, 'float32')))).resolves.toBeDefined();
  });

  test.each(['ppo', 'sac', 'iql'])(
    'with %s, inputs that were constant in training do not move the action',
    async (name) => {
      const env = defineEnv({
        observation: composite({
          amounts: unbounded({ shape: [2] }),
          exact: unbounded({ shape: [1], dtype: 'float64' }),
          flags: binary({ shape: [2] }),
          level: categorical(3),
        }),
        action: bounded({ shape: [1], low: -1, high: 1 }),
        reset: (rng) => ({ x: rng.uniform(-1, 1) }),
        observe: ({ x }) => ({ amounts: [x, 0.3], exact: [0.1], flags: [true, x > 0], level: 1 }),
        step: ({ x }, [aim]) => ({ reward: -Math.abs(aim - x), terminated: true }),
      });
      const { act } = await train({ ...smallRun(name, env, { activation: 'tanh' }), actions: 'greedy' });
      const seen = { amounts: [0.5, 0.3], exact: [0.1], flags: [true, true], level: 1 };
      expect(act({ amounts: [0.5, 0.301], exact: [7], flags: [false, true], level: 2 })).toEqual(act(seen));
      expect(act({ ...seen, amounts: [0.6, 0.3] })).not.toEqual(act(seen));
      expect(act({ ...seen, flags: [true, false] })).not.toEqual(act(seen));
    },
  );
});
