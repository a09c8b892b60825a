import { beforeAll, expect, test } from '@jest/globals';
import { collector, randomPolicy } from '@rl/collectors';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState, Rng } from '@rl/tensor';
import { defineAlgorithm, gail, planRun, train } from '../index.js';
import { smallRun } from '../testing/small-runs.js';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

function demonstrations(env, steps, expert) {
  const act = (input, output) => void (output.action.data[0] = expert(input.observation.data[0]));
  using source = collector({ env, policy: { ...randomPolicy(env.action), act }, stepsPerEnv: steps, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const batches = async function* () {
    yield batch;
  };
  return { observation: env.observation, action: env.action, steps, [Symbol.asyncIterator]: batches };
}

const QUICK = { hidden: [32], stepsPerEnv: 32, batchSize: 64, discriminatorLearningRate: 3e-3 };

test('it finishes as the demonstrations do, although its rewards are positive', async () => {
  const dataset = demonstrations(corridor, 15, () => 1);
  const { curve } = await train({ algorithm: gail(QUICK), env: corridor, dataset, steps: 10_000 });
  // In training it samples, so this also shows that it does not dawdle.
  expect(curve.at(-1).returnMean).toBeGreaterThan(-5.5);
});

test("it follows the demonstrations against the environment's rewards, in the environment's units", async () => {
  const dataset = demonstrations(echo, 200, (goal) => -goal);
  const run = { env: echo, dataset, steps: 30_000, actions: 'greedy' };
  const { act } = await train({ ...run, algorithm: gail({ ...QUICK, gamma: 0.5 }) });
  for (const goal of [-0.7, 0, 0.7]) expect(Math.abs(act([goal])[0] + goal)).toBeLessThan(0.25);
});

test('a run does not resume with other demonstrations', async () => {
  const run = smallRun('gail', corridor);
  const saved = [];
  const save = (checkpoint) => void saved.push(encodeState(checkpoint));
  await train({ ...run, checkpoints: { store: { load: () => undefined, save }, seconds: 1e-9 } });
  const checkpoints = { store: { load: () => decodeState(saved[0]), save() {} } };
  const dataset = demonstrations(corridor, run.dataset.steps, () => 1);
  await expect(train({ ...run, dataset, checkpoints })).rejects.toThrow('not the one that this run began with');
});

test('it needs demonstrations, with the specs of the environment', () => {
  expect(() => planRun({ algorithm: gail(), env: corridor })).toThrow('needs a dataset');
  expect(() => planRun({ ...smallRun('gail', echo), env: corridor })).toThrow(
    `The dataset's observation is ${echo.observation}, but the environment's is ${corridor.observation}.`,
  );
});

test('it refuses a gamma of 1, at which the absorbing state has no value', () => {
  expect(() => planRun(smallRun('gail', corridor, { gamma: 1 }))).toThrow('gamma must be below 1');
});

test('an algorithm cannot have demonstrations with memory, or in another loop', () => {
  const { definition } = gail;
  const supports = { ...definition.supports, memory: true };
  expect(() => defineAlgorithm({ ...definition, supports })).toThrow('Remove supports.memory');
  expect(() => defineAlgorithm({ ...definition, loop: 'off-policy' })).toThrow('cannot give supports.demonstrations');
});
