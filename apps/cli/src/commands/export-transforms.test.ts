import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import * as envs from '@rl/envs';
import { bounded, builtInEnv, categorical, composite, defineEnv, transformEnv, unbounded } from '@rl/envs';
import { copyOfDefinition, transformRecipe } from '@rl/envs/internal';
import { exportedTransforms, exportJs, exportOnnx } from '@rl/export';
import { useRuntime } from '@rl/runtime';
import { isNdArray, ndarray, Rng } from '@rl/tensor';
import { ppo, train } from '@rl/trainers';
import { saveRun } from '@rl/trainers/node';
import { HAS_READERS, NO_READERS, readOutside } from '../../../../packages/export/src/testing/outside-readers.js';
import { evaluateModule, policyOf } from '../../../../packages/export/src/testing/policies.js';
import { describeIf } from '../../../../testing/runtimes.js';
import { sandbox } from '../testing/sandbox.js';
import { exportCommand } from './export.js';

const { folder } = sandbox();

const numbersOf = (value) =>
  typeof value === 'object' ? Object.values(isNdArray(value) ? value.data : value).flatMap(numbersOf) : [Number(value)];
const byLeaf = (spec, value, change) =>
  spec.kind === 'composite'
    ? Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, byLeaf(entry, value[key], change)]))
    : change(spec, value);

/** Shows noise, whatever is done to it. Its episodes end after 11 frames, in the middle of a repeated action. */
const noisy = (observation, action = categorical(2)) =>
  defineEnv({
    observation,
    action,
    reset: (rng) => ({ time: 0, seen: observation.sample(rng) }),
    observe: ({ seen }) => seen,
    step(state, _action, rng) {
      state.seen = observation.sample(rng);
      return { reward: 1, terminated: ++state.time === 11 };
    },
  });

/** Plays two episodes through the transforms, and returns each frame of the raw environment with the action that it got. */
function framesInside(raw, transforms, act, reset = () => {}) {
  const frames = [];
  const create = (rng) => {
    const env = raw.create(rng);
    let frame;
    const see = (seen, isFirst) =>
      (frame = { observation: byLeaf(raw.observation, seen, (_, x) => numbersOf(x)), isFirst });
    return {
      reset: () => see(env.reset(), true).observation,
      step(action) {
        frames.push({ ...frame, action: numbersOf(action) });
        const result = env.step(action);
        see(result.observation, false);
        return result;
      },
    };
  };
  const outer = transformEnv({ ...copyOfDefinition(raw), create }, transforms);
  const env = outer.create(new Rng(1));
  for (let episode = 0; episode < 2; episode++) {
    reset();
    let result = { observation: env.reset() };
    for (let step = 0; step < (outer.maxSteps ?? Infinity) && !result.terminated; step++)
      result = env.step(act(result.observation));
  }
  return frames;
}

const controlled = (module: string, frames) => {
  const controller = evaluateModule(module, 'createController')();
  return frames.map(
    ({ observation, isFirst }) => (isFirst && controller.reset(), numbersOf(controller.act(observation))),
  );
};

const onnxRequest = (file, raw, frames) => ({
  format: 'onnx',
  file,
  rows: frames.map(({ observation, isFirst }) => ({
    observation: byLeaf(raw.observation, observation, ({ shape, dtype }, x) =>
      ndarray(x, { shape: [1, ...shape], dtype }),
    ),
    isFirst: ndarray([[isFirst]], { dtype: 'bool' }),
  })),
});

const SCREEN = bounded({ shape: [10, 14, 3], low: 0, high: 255, dtype: 'uint8' });
const VECTOR = unbounded({ shape: [3] });
const RECORD = composite({ body: composite({ speed: VECTOR }), kind: categorical(5), unused: VECTOR });
const moments = new envs.RunningMoments([3]);
[
  [0, 1, 2],
  [1, -1, 2.5],
].forEach((row) => moments.add(Float32Array.from(row)));

const CHAINS = {
  Atari: [SCREEN, envs.atariPreprocessing({ noops: 0, skip: 3, size: 4, stack: 3 })],
  'colour images': [
    SCREEN,
    [envs.cropImage({ height: 6, width: 9, left: 1 }), envs.resizeImage({ height: 8, width: 4 }), envs.imageToFloat()],
  ],
  'float images': [SCREEN, [envs.imageToFloat(), envs.grayscale(), envs.resizeImage({ height: 3, width: 5 })]],
  'a stack inside two repeats': [
    VECTOR,
    [
      envs.frameStack({ count: 3, padding: 'zeros' }),
      envs.frameSkip({ count: 2 }),
      envs.frameStack({ count: 2 }),
      envs.frameSkip({ count: 2, pool: true }),
    ],
  ],
  'statistics and time': [
    VECTOR,
    [
      envs.normalizeObservation({ moments, clip: 2 }),
      envs.clipReward(),
      envs.frameSkip({ count: 2 }),
      envs.timeFeature(),
    ],
  ],
  records: [
    RECORD,
    [
      envs.selectObservation({ keys: ['body', 'kind'] }),
      envs.renameObservation({ from: ['body', 'speed'], to: 'speed' }),
      envs.stepCounter(),
      envs.castObservation({ dtype: 'uint8', keys: ['kind'] }),
      envs.concatenateObservation({ dtype: 'float32' }),
    ],
  ],
};

/** A policy whose action is what it sees, with the frames on which the real transforms gave it that. */
function echoing(name: string) {
  const [spec, transforms] = CHAINS[name];
  const raw = noisy(spec);
  const env = transformEnv(raw, transforms);
  const echo = policyOf(env.observation, (_, { observation }) => ({ action: observation, spec: env.observation }));
  const blind = {
    ...copyOfDefinition(raw),
    create: (rng) => {
      const inner = raw.create(rng);
      return { reset: () => inner.reset(), step: () => inner.step(0) };
    },
  };
  return {
    raw,
    policy: { ...echo, transforms: transformRecipe(env) },
    frames: framesInside(blind, transforms, numbersOf),
  };
}

test.each(Object.keys(CHAINS))('a controller shows its policy exactly what the transforms give: %s', (name) => {
  const { policy, frames } = echoing(name);
  expect(frames).toHaveLength(22);
  expect(controlled(exportJs(policy).module, frames)).toEqual(frames.map(({ action }) => action));
});

describeIf(HAS_READERS, NO_READERS, 'in onnxruntime', () => {
  test('so does a model', () => {
    const cases = Object.keys(CHAINS).map(echoing);
    const answers = readOutside(
      cases.map(({ raw, policy, frames }) => onnxRequest(exportOnnx(policy, { transforms: true }), raw, frames)),
    );
    expect(answers.map(({ outputs }) => numbersOf(outputs.action))).toEqual(
      cases.map(({ frames }) => frames.flatMap(({ action }) => action)),
    );
  });
});

test('a controller needs only the keys that matter, and a refused frame does not count', () => {
  const { policy, frames } = echoing('records');
  const { act } = evaluateModule(exportJs(policy).module, 'createController')();
  const { unused: _, ...frame } = frames[0].observation;
  act(frame);
  expect(() => act({ ...frame, kind: 5 })).toThrow('observation.kind must be a whole number from 0 to 4');
  expect(act(frame).at(-1)).toBe(1);
});

test('wrappers keep the transforms, unless they may have changed what the policy sees', () => {
  const names = (env) => exportedTransforms({ transforms: transformRecipe(env) });
  const stacked = transformEnv(builtInEnv('Pendulum-v1'), [envs.frameStack({ count: 2 })]);
  const own = envs.mapObservation({ apply: (from, to) => to.set(from) });
  expect(names(envs.rescaleActions(transformEnv({ ...stacked, maxSteps: 5 }, [envs.frameSkip({ count: 2 })])))).toEqual(
    { names: ['frameStack', 'frameSkip', 'rescaleActions'] },
  );
  expect(names(transformEnv(stacked, [own, envs.stepCounter()]))).toEqual({
    names: ['stepCounter'],
    after: 'mapObservation',
  });
  expect(names(transformEnv(stacked, [envs.episodeReturn()]))).toEqual({ names: [], after: 'episodeReturn' });
  expect(names({ ...stacked, create: (rng) => stacked.create(rng) })).toEqual({ names: [] });
  expect(names(transformEnv(builtInEnv('Pendulum-v1'), [envs.clipReward()]))).toEqual({ names: [] });
});

test.each([
  [(stages) => (stages[0].name = 'a\nb'), "must be a transform's name"],
  [(stages) => (stages[0].arrays[0].rule.top = '1'), 'top must be'],
  [(stages) => (stages[0].arrays[0].rule.top = 5), 'do not fit observation'],
  [(stages) => (stages[1].arrays[0].from = [['absent']]), 'do not fit observation.absent'],
])('a damaged record of transforms is refused: %#', (damage, message) => {
  const { policy } = echoing('colour images');
  damage(policy.transforms.stages);
  expect(() => exportJs(policy)).toThrow(message);
});

describe('a recurrent policy that was trained on a transformed Pendulum', () => {
  const raw = builtInEnv('Pendulum-v1', { maxSteps: 50 });
  const transforms = [
    envs.clipActions(),
    envs.frameSkip({ count: 3 }),
    envs.unitActions(),
    envs.frameStack({ count: 2 }),
  ];
  let agent, frames;
  beforeAll(async () => {
    await useRuntime('wasm');
    const algorithm = ppo({
      envs: 4,
      stepsPerEnv: 32,
      batchSize: 64,
      epochs: 2,
      hidden: [8],
      learningRate: 0.02,
      memory: { cell: 'gru', size: 4 },
    });
    agent = await train({ env: transformEnv(raw, transforms), algorithm, actions: 'greedy', steps: 512, episodes: 1 });
    saveRun(join(folder, 'run'), agent);
    frames = framesInside(raw, transforms, agent.act, agent.reset);
  });
  afterEach(() => void jest.restoreAllMocks());

  function exported(format: string, flags = {}) {
    const log = jest.spyOn(console, 'log').mockImplementation(() => {});
    const output = join(folder, `policy.${format}`);
    exportCommand(join(folder, 'run'), { format, output, ...flags });
    return { file: readFileSync(output), said: log.mock.calls.join() };
  }
  function expectTrainedActions(got: number[]): void {
    const wanted = frames.flatMap(({ action }) => action);
    expect(Math.max(...wanted) - Math.min(...wanted)).toBeGreaterThan(0.1);
    expect(got).toEqual(wanted.map((torque) => expect.closeTo(torque, 5)));
  }

  test("plays the raw environment with the run's actions, as a module", () => {
    const { file, said } = exported('js');
    expect(said).toContain('createController() applies clipActions, frameSkip, unitActions, frameStack');
    const controller = evaluateModule(String(file), 'createController')();
    const env = raw.create(new Rng(1));
    const torques = [0, 1].flatMap(() => {
      controller.reset();
      let observation = env.reset();
      return Array.from({ length: 50 }, () => {
        const action = controller.act(observation);
        observation = env.step(action).observation;
        return action[0];
      });
    });
    expectTrainedActions(torques);
  });

  test('keeps createPolicy and the plain model for a product that applies the transforms itself', () => {
    const { act, reset } = evaluateModule(String(exported('js').file))();
    expectTrainedActions(framesInside(raw, transforms, act, reset).flatMap(({ action }) => action));
    const { file, said } = exported('onnx');
    expect(file.equals(exportOnnx({ ...agent.policy, transforms: undefined }))).toBe(true);
    expect(said).toContain('unless you add --transforms');
  });

  describeIf(HAS_READERS, NO_READERS, 'in onnxruntime', () => {
    test("gives the run's actions for the raw frames", () => {
      const [{ outputs }] = readOutside([onnxRequest(exported('onnx', { transforms: true }).file, raw, frames)]);
      expectTrainedActions(numbersOf(outputs.action));
    });
  });

  test('refuses --transforms where it would do nothing', () => {
    expect(() => exported('js', { transforms: true })).toThrow('--transforms is for --format onnx');
    expect(() => exportOnnx({ ...agent.policy, transforms: undefined }, { transforms: true })).toThrow(
      'there are no transforms to export',
    );
  });
});
