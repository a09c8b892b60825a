import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { defineNetwork, mlp } from '@rl/nn';
import { guard, useRuntime } from '@rl/runtime';
import { categorical, decodeState, encodeState } from '@rl/tensor';
import { NO_LEGAL_ACTION } from '@rl/tensor/internal';
import { scorePolicy, train } from '../index.js';
import fragile from '../testing/fragile.mjs';
import { smallRun } from '../testing/small-runs.js';

beforeAll(() => useRuntime('wasm'));

function memoryStore() {
  const saved = [];
  const store = {
    load: () => saved.at(-1) && decodeState(saved.at(-1)),
    save: (state) => saved.push(encodeState(state)),
  };
  return { steps: () => saved.map((bytes) => decodeState(bytes).steps), checkpoints: { store, onEvent() {} } };
}

/** The weights of a run at the end of the batch that reaches this step. */
async function weightsAt(steps, run) {
  return (await train({ ...run, logEvery: 1, stopWhen: (entry) => entry.steps >= steps })).summary.weightsSha256;
}

/** The weights in a store's checkpoint. */
async function savedWeights(run, checkpoints) {
  const saved = checkpoints.store.load();
  const store = { load: () => ({ ...saved, budget: { ...saved.budget, ending: 'stopWhen' } }), save() {} };
  return (await train({ ...run, checkpoints: { ...checkpoints, store } })).summary.weightsSha256;
}

const THROWN = /it threw "the bridge is out" at .*fragile\.mjs:8/;

// A batch has 12 steps, and an episode of each of the 3 environments ends every 15.
test.each([
  ['ppo', {}, 'step', 55, 0],
  ['ppo', { memory: 'gru' }, 'reset', 55, 0],
  ['ppo', {}, 'step', 55, 1],
  ['impala', {}, 'step', 55, 0],
  ['dqn', { nSteps: 3, prioritized: {} }, 'step', 55, 0],
  ['dqn', {}, 'reset', 55, 1],
  ['sac', {}, 'step', 49, 0],
])(
  '%s %j keeps its learning when %s throws after %d steps on %d workers',
  async (name, more, during, after, workers) => {
    const continuous = name === 'sac';
    const run = { ...smallRun(name, fragile({ continuous }), more), workers };
    const { steps, checkpoints } = memoryStore();
    await expect(train({ ...run, env: fragile({ continuous, during, after }), checkpoints })).rejects.toThrow(THROWN);
    expect(steps()).toEqual([48]);
    expect(await savedWeights(run, checkpoints)).toBe(await weightsAt(48, run));
    const [{ summary }, whole] = [await train({ ...run, checkpoints }), await train(run)];
    expect([summary.steps, summary.updates]).toEqual([96, whole.summary.updates]);
  },
);

test('so do workers that run free', async () => {
  const run = { ...smallRun('impala', fragile({})), workers: 1, steps: 240 };
  const { steps, checkpoints } = memoryStore();
  const failing = train({ ...run, env: fragile({ during: 'step', after: 120 }), checkpoints });
  await expect(failing).rejects.toThrow(THROWN);
  expect(steps()).toEqual([expect.any(Number)]);
  expect((await train({ ...run, checkpoints })).summary).toMatchObject({ steps: 240, updates: 20 });
});

/** An environment that cannot be made while `isBroken()`, as for an evaluation. */
function unmakeable(isBroken) {
  const env = fragile({});
  return { ...env, create: (rng) => (isBroken() ? fragile({ during: 'reset', after: 0 }) : env).create(rng) };
}

test('so does an offline run, whose checks play the environment', async () => {
  const run = { ...smallRun('bc', fragile({})), steps: 100 };
  const { steps, checkpoints } = memoryStore();
  let logged = 0;
  const loggers = [{ log: (entry) => void (logged = entry.steps) }];
  const failing = train({ ...run, env: unmakeable(() => logged >= 50), loggers, checkpoints });
  await expect(failing).rejects.toThrow(THROWN);
  expect(steps()).toEqual([52]);
  const [resumed, whole] = [await train({ ...run, checkpoints }), await train(run)];
  expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
});

test.each([60, 96])('a run whose evaluation throws at step %d goes on exactly, with a whole log', async (failing) => {
  const logOf = async (env, checkpoints, entries = []) => {
    const loggers = [{ log: ({ seconds, ...entry }) => void entries.push(entry) }];
    await train({
      ...smallRun('ppo', env),
      logEvery: 12,
      evaluation: { every: 30, episodes: 1 },
      loggers,
      checkpoints,
    });
    return entries;
  };
  const { steps, checkpoints } = memoryStore();
  const entries = [];
  const env = unmakeable(() => entries.at(-1)?.steps === failing - 12);
  await expect(logOf(env, checkpoints, entries)).rejects.toThrow(THROWN);
  expect(steps()).toEqual([failing]);
  expect(await logOf(fragile({}), checkpoints, entries)).toEqual(await logOf(fragile({})));
});

const gameOf = (step, maxSteps) =>
  defineGame({ observation: categorical(1), moves: 2, maxSteps, reset: () => ({ moves: 0 }), observe: () => 0, step });

test('a game that throws keeps its learning and its past policies', async () => {
  const step = (state) => (++state.moves === 5 ? 'win' : 'next');
  const run = smallRun('ppo', gameOf(step));
  const { steps, checkpoints } = memoryStore();
  let logged = 0;
  const loggers = [{ log: (entry) => void (logged = entry.steps) }];
  const env = gameOf((state) => (logged >= 48 && state.moves === 4 ? JSON.parse('a fault') : step(state)));
  await expect(train({ ...run, env, loggers, checkpoints })).rejects.toThrow('a fault');
  expect([steps(), checkpoints.store.load().parts.pastPolicies.added]).toEqual([[48], 4]);
  expect(await savedWeights(run, checkpoints)).toBe(await weightsAt(48, run));
  expect((await train({ ...run, checkpoints })).summary.steps).toBe(96);
});

test('a game that never ends is unfinished, and no draw', async () => {
  const { policy, summary } = await train(
    smallRun(
      'ppo',
      gameOf(() => 'next', 3),
    ),
  );
  expect(summary.games).toEqual({ wins: 0, draws: 0, losses: 0, unfinished: 10 });
  const endless = await scorePolicy(
    policy,
    gameOf(() => 'next'),
  );
  expect(endless).toMatchObject({ cutOff: true, games: { wins: 0, draws: 0, losses: 0, unfinished: 1 } });
  const drawn = gameOf((state) => (++state.moves === 4 ? 'draw' : 'next'), 2);
  expect((await scorePolicy(policy, drawn, { episodes: 4 })).games).toEqual({ wins: 0, draws: 4, losses: 0 });
});

test('a run that diverges is not saved over its good checkpoint', async () => {
  const { steps, checkpoints } = memoryStore();
  const failing = train({ ...smallRun('ppo', fragile({}), { learningRate: 1e30 }), checkpoints });
  const message = expect.stringMatching(/^Training diverged at step \d+, update [2-9].* Lower learningRate\.$/);
  await expect(failing).rejects.toMatchObject({ name: 'GuardError', message });
  expect(steps()).toEqual([]);
});

test("a guard of the user's is no empty mask, whatever it says", async () => {
  const network = ({ inputs, outputs, rng }) => {
    const layer = mlp({ inputs, hidden: [], outputs, rng });
    const apply = (x) => (guard(tf.less(tf.max(x), -1e9), NO_LEGAL_ACTION), layer.apply(x));
    return defineNetwork({ parts: { layer }, apply });
  };
  const failing = train(smallRun('ppo', fragile({}), { network, hidden: undefined }));
  await expect(failing).rejects.toMatchObject({ name: 'GuardError' });
});
