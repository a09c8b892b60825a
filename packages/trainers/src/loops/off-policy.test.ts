import { beforeAll, expect, test } from '@jest/globals';
import { binary, builtInEnv, categorical, composite, defineEnv, frameStack, transformEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { decodeState } from '@rl/tensor';
import { dqn, planRun, sac, train } from '../index.js';
import { memoryStore } from '../testing/memory-store.js';
import { recorded, smallRun } from '../testing/small-runs.js';

beforeAll(() => useRuntime('wasm'));

const reach = builtInEnv('PointReach-v0', { maxSteps: 7 });

/** Two or more bits to flip, one at a time, until they equal a target. */
function flipping(count) {
  const bits = binary({ shape: [count] });
  const isEqual = (a, b) => a.every((bit, i) => bit === b[i]);
  const reward = (a, b) => (isEqual(a, b) ? 0 : -1);
  const draw = (rng) => Array.from({ length: count }, () => rng.integer(2));
  return defineEnv({
    observation: composite({ bits, target: bits }),
    action: categorical(count),
    maxSteps: count,
    goal: { achieved: 'bits', desired: 'target', reward, terminated: isEqual },
    reset: (rng) => ({ bits: draw(rng), target: draw(rng) }),
    observe: (state) => state,
    step({ bits, target }, action) {
      bits[action] ^= 1;
      return { reward: reward(bits, target), terminated: isEqual(bits, target) };
    },
  });
}

test('with hindsight dqn learns to flip 12 bits, and without it does not', async () => {
  const options = { hidden: [64], gamma: 0.9, updatesPerStep: 0.25, learningRate: 3e-3, epsilon: 0.2, dueling: true };
  const returnWith = async (hindsight) =>
    (await train({ algorithm: dqn({ ...options, hindsight }), env: flipping(12), steps: 12_000 })).summary.returnMean;
  // The best play returns about −5, and a failed episode −12.
  expect(await returnWith(4)).toBeGreaterThan(-7);
  expect(await returnWith(null)).toBeLessThan(-10);
});

test.each([
  // The dataset's 30 steps, the run's 96, and two copies of all but the 4 steps that are open in each of 3 environments.
  [{ hindsight: 2, nSteps: 1 }, 30 + 96 + 2 * (30 + 84)],
  // Two steps of each environment still wait for their windows.
  [{ hindsight: { strategy: 'final' }, nSteps: 3, prioritized: {} }, 30 + 90 + (30 + 84)],
  [{ hindsight: null, nSteps: 1, novelty: 1 }, 30 + 96],
])('with %j, the buffer gets the dataset once, and the run resumes exactly', async (options, rows) => {
  const run = { ...smallRun('sac', reach, options), dataset: recorded(reach, 30) };
  const { saved, options: checkpoints } = memoryStore();
  const whole = await train({ ...run, checkpoints: { ...checkpoints, seconds: 1e-9 } });
  expect(decodeState(saved.at(-1)).parts.buffer.bookkeeping.ledger.parts.counters.written).toBe(rows);
  const resumed = await train({ ...run, checkpoints: memoryStore(saved.slice(0, 4)).options });
  expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
});

test('refuses hindsight and datasets that the run cannot use', () => {
  const plan = (algorithm, env, more?) => () => planRun({ algorithm, env, ...more });
  const stacked = transformEnv(reach, [frameStack({ count: 2 })]);
  const pendulum = builtInEnv('Pendulum-v1');
  expect(plan(sac({ hindsight: 4 }), pendulum)).toThrow('needs a goal with a reward function');
  expect(plan(sac({ hindsight: 4 }), stacked)).toThrow('after transformEnv');
  expect(plan(sac({ hindsight: 4 }), { ...reach, goal: { ...reach.goal, reward: 1 } })).toThrow('no reward function');
  expect(plan(sac({ hindsight: 4 }), builtInEnv('Tag-v0'))).toThrow('single agent');
  expect(plan(sac({ hindsight: 4, novelty: 1 }), reach)).toThrow('does not combine with novelty');
  expect(plan(dqn({ hindsight: 4, memory: 'gru' }), flipping(3))).toThrow('does not combine with memory');
  const dataset = recorded(reach, 30);
  expect(plan(sac(), pendulum, { dataset })).toThrow("The dataset's observation is");
  expect(plan(sac(), builtInEnv('Tag-v0'), { dataset })).toThrow('many agents');
  expect(plan(dqn({ memory: 'gru' }), flipping(3), { dataset })).toThrow('memory');
  expect(plan(sac({ hindsight: 4, bufferSize: 149 }), reach, { dataset })).toThrow('fills 150 rows');
  expect(plan(sac({ hindsight: 4, bufferSize: 150 }), reach, { dataset })).not.toThrow();
});

test('refuses a dataset in which a part of an action is out of its range', async () => {
  const withGears = (gears) =>
    defineEnv({
      observation: categorical(1),
      action: composite({ gear: categorical(gears), horn: categorical(2) }),
      reset: () => ({}),
      observe: () => 0,
      step: () => ({ reward: 0, terminated: true }),
    });
  const env = withGears(2);
  const dataset = { ...recorded(withGears(3), 30), action: env.action };
  await expect(train({ ...smallRun('dqn', env), dataset })).rejects.toThrow('dataset.action.gear');
});

test('dreamer starts from a dataset, although that holds none of its states', async () => {
  const { saved, options: checkpoints } = memoryStore();
  await train({ ...smallRun('dreamer', reach), dataset: recorded(reach, 30), checkpoints });
  expect(decodeState(saved.at(-1)).parts.buffer.bookkeeping.ledger.parts.counters.written).toBe(30 + 96);
});
