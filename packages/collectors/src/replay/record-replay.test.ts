import { expect, test } from '@jest/globals';
import { binary, builtInEnv, categorical, composite, defineAgentsEnv, defineEnv, Rng, unbounded } from '@rl/envs';
import { checkReplay, replaySize } from '@rl/envs/replay';
import { evaluate, randomPolicy, recordReplay, replaySteps } from '../index.js';
import { counters } from '../testing/counters.js';

const record = (env, more = {}) => recordReplay({ env, policy: randomPolicy(env.action), rng: new Rng(0), ...more });

/** It earns ten times the number of the step, plus the action. */
const counting = (more = {}) =>
  defineEnv({
    observation: unbounded(),
    action: categorical(2),
    reset: () => ({ n: 0 }),
    observe: ({ n }) => n,
    step: (state, action) => ({ reward: 10 * ++state.n + action, terminated: false }),
    drawing: { width: 9, height: 9, stepsPerSecond: 4, draw: ({ n }, context) => context.fillText(`n=${n}`, 0, 0) },
    ...more,
  });

test('each moment has its own picture and observation, with the action and the reward that followed', async () => {
  const replay = await record(counting({ maxSteps: 3 }), { maxSteps: 3 });
  const { steps } = replay;
  const actions = steps.slice(0, 3).map(({ decisions }) => decisions[0].action[0].values[0]);
  expect(steps.map(({ picture }) => picture.calls.at(-2)[1])).toEqual(['n=0', 'n=1', 'n=2', 'n=3']);
  expect(steps.map(({ observation }) => observation[0].values[0])).toEqual([0, 1, 2, 3]);
  expect(steps.map(({ reward }) => reward)).toEqual([...actions.map((action, i) => 10 * (i + 1) + action), undefined]);
  expect(steps[3]).toMatchObject({ ending: 'truncated', decisions: [], return: replay.return });
  expect(replay).toMatchObject({ stepsPerSecond: 4, return: 60 + actions[0] + actions[1] + actions[2] });
  expect(checkReplay(JSON.parse(JSON.stringify(replay)))).toEqual(replay);
});

test('it plays the episodes of evaluate', async () => {
  const env = builtInEnv('CartPole-v1');
  const options = { env, policy: randomPolicy(env.action), rng: new Rng(3), episodes: 3 };
  const ends = [];
  for await (const { step, episode } of replaySteps(options)) if (step.ending) ends[episode] = step.return;
  expect(ends).toEqual((await evaluate(options)).returns);
});

test('an episode that never ends is cut by its steps or its size, and its instance is closed', async () => {
  const env = counters(Infinity);
  const { steps, return: sum } = await record(env, { maxSteps: 5 });
  expect([steps.length, steps[4].ending, sum, env.open]).toEqual([5, undefined, 5, 0]);
  const small = await record(env, { maxSize: 3000 });
  expect(replaySize(small.steps)).toBeLessThanOrEqual(3000);
  expect(JSON.stringify(small).length).toBeGreaterThan(2000);
});

test('an environment that never answers is given up at the signal', async () => {
  const stop = new AbortController();
  const step = () => new Promise(() => stop.abort(new Error('enough')));
  await expect(record(counting({ step }), { signal: stop.signal })).rejects.toThrow('enough');
});

test('from the step at which a drawing throws, the pictures show the observation', async () => {
  const draw = ({ n }) => {
    if (n === 1) throw new Error('no sprite');
  };
  const { steps } = await record(counting({ maxSteps: 2, drawing: { width: 9, height: 9, draw } }));
  expect(steps.map(({ picture }) => picture.width)).toEqual([9, 600, 600]);
  expect(steps.map(({ problem }) => problem?.endsWith('no sprite'))).toEqual([undefined, true, true]);
  expect(steps[1].problem).toMatch(/^The drawing failed at record-replay\.test\.ts:\d+, so /);
});

test('each agent has its own decision, with its legal actions', async () => {
  const env = defineAgentsEnv({
    agents: {
      ants: { count: 2, observation: composite({ actionMask: binary({ shape: [2] }) }), action: categorical(2) },
    },
    reset: () => ({}),
    observe: { ants: (_, agent) => ({ actionMask: [agent === 1, agent === 0] }) },
    step: () => ({ reward: 0, terminated: true }),
  });
  const { steps } = await record(env);
  expect(steps[0].decisions).toEqual([
    { agent: 'ants 0', action: [{ name: '', shape: [], values: [1] }], legal: [false, true] },
    { agent: 'ants 1', action: [{ name: '', shape: [], values: [0] }], legal: [true, false] },
  ]);
  expect(steps[1].ending).toBe('terminated');
});
