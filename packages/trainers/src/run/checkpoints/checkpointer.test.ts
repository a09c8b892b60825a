import { afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { collector, randomPolicy } from '@rl/collectors';
import { defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState, Rng, UsageError } from '@rl/tensor';
import { bc, dqn, impala, ppo, sac, train } from '../../index.js';
import drift from '../../testing/drift.mjs';
import { memoryStore } from '../../testing/memory-store.js';
import { corridor, echo, TINY } from '../../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));
afterEach(() => jest.restoreAllMocks());

/** The store of a run that the signal has stopped at this step. */
async function stoppedAt(step, run, memory = memoryStore()) {
  const controller = new AbortController();
  const onProgress = ({ steps }) => void (steps >= step && controller.abort(new Error('enough')));
  const checkpoints = { ...memory.options, seconds: 0 };
  await expect(train({ ...run, checkpoints, onProgress, signal: controller.signal })).rejects.toThrow('enough');
  expect(memory.events.at(-1)).toMatchObject({ kind: 'saved', steps: step });
  return memory;
}

const warningsOf = ({ events }) => events.flatMap(({ message }) => message ?? []);
const small = { steps: 96, episodes: 2 };
const PPO = { ...small, algorithm: ppo(TINY.ppo), env: drift({}) };
const PRIORITIZED = { ...TINY.sac, prioritized: {}, nSteps: 3, bufferSize: 40, normalizeObservation: true };

function recordedEcho() {
  using source = collector({ env: echo, policy: randomPolicy(echo.action), stepsPerEnv: 50, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const batches = async function* () {
    yield batch;
  };
  return { observation: echo.observation, action: echo.action, steps: 50, [Symbol.asyncIterator]: batches };
}

test.each([
  ['ppo', PPO],
  ['ppo on an environment that returns promises', { ...PPO, env: drift({ slow: true }) }],
  ['the same on a worker', { ...PPO, env: drift({ slow: true }), workers: 1 }],
  ['sac with priorities and a buffer that has wrapped', { ...PPO, algorithm: sac(PRIORITIZED) }],
  ['dqn with memory', { ...small, algorithm: dqn({ ...TINY.sac, memory: { cell: 'gru', size: 4 } }), env: corridor }],
  [
    'bc',
    {
      ...small,
      algorithm: bc({ hidden: [4], batchSize: 4, normalizeObservation: true }),
      env: echo,
      dataset: recordedEcho(),
    },
  ],
])('%s, stopped and resumed, ends as an unbroken run does', async (_, run) => {
  const tensors = tf.memory().numTensors;
  const whole = await train(run);
  const memory = await stoppedAt(48, run);
  const seen = [];
  const resumed = await train({
    ...run,
    checkpoints: memory.options,
    onProgress: ({ steps }) => void seen.push(steps),
  });
  const { trainSeconds, compileSeconds, ...summary } = whole.summary;
  expect(resumed).toMatchObject({ summary, curve: whole.curve });
  expect(memory.events.slice(-2)).toMatchObject([
    { kind: 'resumed', steps: 48 },
    { kind: 'saved', steps: 96 },
  ]);
  expect(resumed.summary.trainSeconds).toBeGreaterThan(decodeState(memory.saved.at(-2)).trainSeconds);
  expect([seen[0] > 48, warningsOf(memory), tf.memory().numTensors]).toEqual([true, [], tensors]);
});

test('a signal in the middle of a round lets the round finish, and saves it', async () => {
  const [controller, memory, slow] = [new AbortController(), memoryStore(), drift({ slow: true })];
  let steps = 0;
  const create = (rng) => {
    const env = slow.create(rng);
    const step = env.step.bind(env);
    return Object.assign(env, {
      step: (action) => (++steps === 20 && controller.abort(new Error('enough')), step(action)),
    });
  };
  const run = { ...PPO, env: { ...slow, create }, checkpoints: memory.options, signal: controller.signal };
  await expect(train(run)).rejects.toThrow('enough');
  expect(memory.events).toMatchObject([{ kind: 'saved', steps: 32 }]);
});

test.each([
  [96, PPO],
  [48, { ...PPO, logEvery: 48, stopWhen: () => true }],
])('a run that ends at step %d and fails its evaluation is saved, and resuming only evaluates', async (end, run) => {
  const memory = memoryStore();
  let isTrained = false;
  const create = (rng) => {
    if (isTrained) throw new Error('a fault of the game');
    return run.env.create(rng);
  };
  const onProgress = ({ steps }) => void (isTrained = steps === end);
  const failing = train({ ...run, env: { ...run.env, create }, checkpoints: memory.options, onProgress });
  await expect(failing).rejects.toThrow('a fault of the game');
  expect(memory.events).toMatchObject([{ kind: 'saved', steps: end }, { message: expect.stringMatching(/is saved/) }]);
  const { trainSeconds, compileSeconds, ...summary } = (await train(run)).summary;
  const reports = jest.fn();
  expect(await train({ ...run, checkpoints: memory.options, onProgress: reports })).toMatchObject({ summary });
  expect(reports).not.toHaveBeenCalled();
});

test('a signal at the step of an early stop saves the run, which then trains no further', async () => {
  const run = { ...PPO, logEvery: 48, stopWhen: () => true };
  const [memory, controller] = [memoryStore(), new AbortController()];
  const onProgress = ({ steps }) => void (steps === 48 && controller.abort(new Error('enough')));
  const { summary } = await train({ ...run, checkpoints: memory.options, onProgress, signal: controller.signal });
  expect(memory.events).toMatchObject([{ kind: 'saved', steps: 48 }]);
  const resumed = await train({ ...run, checkpoints: memory.options });
  expect(resumed.summary).toMatchObject({ steps: 48, weightsSha256: summary.weightsSha256 });
});

test('workers that run free count on from the saved step', async () => {
  const run = { ...PPO, algorithm: impala({ hidden: [4], envs: 2, stepsPerEnv: 8 }), workers: 2 };
  const memory = await stoppedAt(48, run);
  const { summary, curve } = await train({ ...run, checkpoints: memory.options });
  expect([summary.steps, summary.updates, warningsOf(memory)]).toEqual([96, 6, []]);
  expect(curve.some(({ steps }) => steps > 48)).toBe(true);
  expect(curve.every(({ steps }) => steps <= 96)).toBe(true);
});

test.each([
  [
    'saved',
    { save: () => ({ socket() {} }), restore: (saved) => saved },
    /will start new episodes\. .*socket is a function/,
  ],
  ['restored', { save: (state) => state, restore: () => JSON.parse('gone') }, /start new episodes\. .*"gone"/],
])('an environment that cannot be %s starts episodes that the run has not seen', async (_, rules, warning) => {
  const [starts, actions] = [[], []];
  const env = defineEnv({
    ...{ observation: corridor.observation, action: corridor.action, maxSteps: 5, ...rules },
    reset: (rng) => ({ x: starts[starts.push(rng.uniform()) - 1] }),
    observe: ({ x }) => [x],
    step: (_, action) => (actions.push(action), { reward: 0, terminated: false }),
  });
  const run = { ...small, algorithm: dqn({ ...TINY.sac, nSteps: 3, updatesPerStep: 1 }), env };
  const memory = await stoppedAt(48, run);
  const before = starts.splice(0);
  actions.length = 0;
  const { summary } = await train({ ...run, checkpoints: memory.options });
  // After the training come 2 episodes each of the two modes, the evaluation and random play.
  expect([summary.steps, summary.updates, actions.length]).toEqual([96, 80, 48 + 4 * 2 * 5]);
  // The first start belongs to the collector that was replaced.
  expect(starts.slice(1).filter((start) => before.includes(start))).toEqual([]);
  expect(warningsOf(memory)[0]).toMatch(warning);
});

test('an environment on workers that cannot be saved does not stop the run', async () => {
  const run = { ...PPO, env: drift({ unsaved: true }), workers: 1 };
  const memory = await stoppedAt(48, run);
  expect((await train({ ...run, checkpoints: memory.options })).summary).toMatchObject({ steps: 96, updates: 36 });
  expect(warningsOf(memory)).toEqual([
    expect.stringContaining('is a function'),
    expect.stringContaining('is a function'),
  ]);
});

test('a checkpoint of another run or a newer release is refused with the difference', async () => {
  const { options, saved } = await stoppedAt(16, PPO);
  const refusal = (change) => train({ ...PPO, ...change, checkpoints: options }).catch((error) => error);
  expect(await refusal({ seed: 3, algorithm: ppo({ ...TINY.ppo, gamma: 0.5 }) })).toEqual(
    new UsageError(
      'The checkpoint is of another run: seed was 0 and is now 3; gamma was 0.99 and is now 0.5. Undo that, or start a new run.',
    ),
  );
  expect((await refusal({ env: drift({ discrete: true }) })).message).toMatch(
    /the action was bounded .* is now categorical/,
  );
  expect((await refusal({ algorithm: sac() })).message).toContain('algorithm was "ppo" and is now "sac". Undo');
  expect((await refusal({ episodes: 3 })).summary.episodes).toBe(3);
  saved.push(encodeState({ ...decodeState(saved[0]), version: 3 }));
  expect((await refusal({})).message).toContain('has format version 3, but this release reads 2');
  saved.push(encodeState({ steps: 1 }));
  expect((await refusal({})).message).toContain('not a checkpoint');
});

test('a resumed run keeps its own settings when a later release has other presets and one more option', async () => {
  const run = { algorithm: ppo({ hidden: [4], envs: 2, stepsPerEnv: 8 }), env: { ...drift({}), id: 'drift' } };
  const { presets } = ppo.listing;
  try {
    presets.drift = { steps: 96, options: { epochs: 2, batchSize: 8 } };
    const [whole, { saved }] = [await train({ ...run, episodes: 2 }), await stoppedAt(32, { ...run, episodes: 2 })];
    // The run is from before there was normalizeReward, and the preset now sets that to what is not its default.
    const checkpoint = decodeState(saved.at(-1));
    const config = JSON.parse(checkpoint.config);
    const { normalizeReward, ...options } = config.options;
    const older = memoryStore([encodeState({ ...checkpoint, config: JSON.stringify({ ...config, options }) })]);
    presets.drift = { steps: 480, options: { epochs: 3, gamma: 0.5, normalizeReward: !normalizeReward } };
    const resumed = await train({ ...run, checkpoints: older.options });
    expect(resumed.config).toEqual(whole.config);
    expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
  } finally {
    delete presets.drift;
  }
});

test('a store that fails gives a warning, and the run goes on', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const store = { load() {}, save: () => Promise.reject(new Error('no room')) };
  const { summary } = await train({ ...PPO, steps: 32, checkpoints: { store, seconds: 0 } });
  const warnings = [16, 32].map((step) => [`The checkpoint of step ${step} could not be saved: no room`]);
  expect([summary.steps, warn.mock.calls]).toEqual([32, warnings]);
});

test.each([
  [undefined, 0, [32, 64, 96, 128, 160, 192]],
  [undefined, 2, [32, 136]],
  [56, 2, [56, 112, 168]],
])(
  'with seconds %s and saves that take %i s, they come at %j s of training, and at the end',
  async (seconds, cost, wanted) => {
    // On this clock a step takes one second.
    let now = 0;
    const saves = [];
    jest.spyOn(performance, 'now').mockImplementation(() => 1000 * now);
    const store = { load() {}, save: ({ steps }) => void (saves.push(steps), (now += cost)) };
    const env = defineEnv({
      ...{
        observation: corridor.observation,
        action: corridor.action,
        maxSteps: 5,
        reset: () => ({}),
        observe: () => [0],
      },
      step: () => (now++, { reward: 0, terminated: false }),
    });
    await train({
      algorithm: ppo({ ...TINY.ppo, envs: 1 }),
      env,
      steps: 200,
      episodes: 1,
      checkpoints: { store, seconds },
    });
    expect(saves).toEqual([...wanted, 200]);
  },
);

test.each([
  [{}, 'with load() and save()'],
  [{ ...memoryStore().options, seconds: -1 }, 'checkpoints.seconds must be'],
  [{ ...memoryStore().options, every: 5 }, 'Unknown option "every"'],
])('the options %j are refused', (checkpoints, message) =>
  expect(train({ ...PPO, checkpoints })).rejects.toThrow(message),
);
