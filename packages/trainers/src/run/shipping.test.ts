import { beforeAll, expect, test } from '@jest/globals';
import { defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { categorical, unbounded } from '@rl/tensor';
import { actingFunction, ALGORITHMS, dqn, ppo, scorePolicy, train } from '../index.js';
import { smallRun } from '../testing/small-runs.js';
import sticks from '../testing/sticks.mjs';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

/** A lock that opens once both of its keys have been pressed, and shows nothing. Any fixed choice takes all 50 steps. */
const lock = (maxSteps = 50) =>
  defineEnv({
    observation: unbounded({ shape: [1] }),
    action: categorical(2),
    maxSteps: maxSteps ?? undefined,
    reset: () => ({ pressed: [false, false] }),
    observe: () => [0],
    step({ pressed }, key) {
      pressed[key] = true;
      return { reward: -1, terminated: pressed[0] && pressed[1] };
    },
  });
const PPO = { algorithm: ppo({ hidden: [8] }), steps: 4096 };

test('a policy that only works by sampling is evaluated, saved and run so', async () => {
  const agent = await train({ ...PPO, env: lock() });
  const { actions, actionTrial, returnMean } = agent.summary;
  expect([actions, actionTrial.greedy, actionTrial.episodes]).toEqual(['sample', -50, 100]);
  // A fair coin takes 3 steps on average.
  expect(returnMean).toBeGreaterThan(-3.5);
  expect(await scorePolicy(agent.policy, lock())).toMatchObject({ actions, returnMean });
  const draws = (act) => Array.from({ length: 40 }, () => act([0])).join('');
  expect(draws(agent.act)).toMatch(/01.*10|10.*01/);
  const [first, again, other] = [1, 1, 2].map((seed) => draws(actingFunction(agent.policy, { seed })));
  expect([again === first, other === first]).toEqual([true, false]);
});

test('without a time limit, a greedy policy that is stuck loses its trial', async () => {
  const { summary } = await train({ ...PPO, env: lock(null) });
  expect([summary.actions, summary.actionTrial.greedy, summary.cutOff]).toEqual(['sample', -1000, undefined]);
});

test('Q-learning ships the ε with which it ended', async () => {
  const algorithm = dqn({ hidden: [8], warmupSteps: 100, epsilon: { from: 1, to: 0.4, fraction: 0.5 } });
  const agent = await train({ algorithm, env: lock(), steps: 600 });
  const ones = Array.from({ length: 4000 }, () => agent.act([0])).filter(Boolean).length / 4000;
  expect(agent.summary.actions).toBe('sample');
  expect(Math.min(ones, 1 - ones)).toBeCloseTo(0.2, 1);
});

test('a policy that plays better greedily stays greedy, and the choice changes no weight', async () => {
  const [chosen, greedy, sampled] = [
    await train({ ...PPO, env: echo }),
    await train({ ...PPO, env: echo, actions: 'greedy' }),
    await train({ ...PPO, env: echo, actions: 'sample' }),
  ].map(({ summary }) => summary);
  expect(chosen.actionTrial.greedy).toBeGreaterThan(chosen.actionTrial.sample);
  expect(chosen).toMatchObject({ actions: 'greedy', weightsSha256: greedy.weightsSha256 });
  expect([greedy.actionTrial, sampled.actionTrial, sampled.actions]).toEqual([undefined, undefined, 'sample']);
  expect(sampled.returnMean).toBeLessThan(greedy.returnMean);
});

test('evaluations during the run, and the best policy, are of the better mode too', async () => {
  const returns = [];
  let best;
  const store = { load() {}, save() {}, offer: ({ policy }) => void (best = policy()) };
  await train({
    ...PPO,
    env: lock(),
    checkpoints: { store },
    evaluation: { every: 2048 },
    loggers: [{ log: ({ evaluation }) => void (evaluation && returns.push(evaluation.returnMean)) }],
  });
  expect(returns.map((value) => value > -5)).toEqual([true, true]);
  await train({ ...PPO, env: lock(), checkpoints: { store } });
  expect((await scorePolicy(best, lock())).actions).toBe('sample');
});

test('a run that is shorter than evaluation.every is evaluated at its end', async () => {
  const evaluated = [];
  const loggers = [{ log: ({ steps, evaluation }) => void (evaluation && evaluated.push(steps)) }];
  await train({ ...smallRun('ppo', corridor), evaluation: { every: 1e6 }, loggers });
  expect(evaluated).toEqual([96]);
});

const NEVER_SAMPLE = ['td3-bc', 'discrete-cql'];

test.each(ALGORITHMS.filter(({ needsAgents }) => !needsAgents).map((listing) => [listing.name, listing]))(
  '%s can be made to sample, or says that it cannot',
  async (name, { actions, searches }) => {
    const env = searches ? sticks() : actions.includes('discrete') ? corridor : echo;
    const run = train({ ...smallRun(name, env), episodes: 1, actions: 'sample' });
    if (NEVER_SAMPLE.includes(name)) await expect(run).rejects.toThrow(`${name} learns a policy that never samples`);
    else expect((await run).summary.actions).toBe('sample');
  },
);
