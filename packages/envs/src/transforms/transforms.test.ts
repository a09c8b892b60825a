import { describe, expect, test } from '@jest/globals';
import {
  assertAllClose,
  assertEqual,
  ndarray,
  Rng,
  TensorDict,
  type Fields,
  type NdArray,
  type Spec,
} from '@rl/tensor';
import { mapFields } from '@rl/tensor/internal';
import * as rl from '../index.js';
import {
  batchEnv,
  bounded,
  categorical,
  composite,
  defineEnv,
  transformEnv,
  transformSamples,
  unbounded,
} from '../index.js';
import type { EnvDefinition, Transform } from '../index.js';
import { counter, scavenger } from '../testing/envs.js';

/** `[env, time]` steps under random actions, or else under the given ones. */
function play(definition: EnvDefinition, steps: number, size = 1, actions?: TensorDict): TensorDict {
  using envs = batchEnv(definition, { size, rng: new Rng(0) });
  const rng = new Rng(1);
  const rows = Array.from({ length: steps }, (_, t) => {
    const action = actions ? actions.index(t, 1).fields.action : definition.action.sample(rng, [size]);
    const before = new TensorDict({ observation: envs.observation, ...envs.position, action }, [size]).clone();
    const row = before.with({ next: envs.step(action as NdArray) }).clone();
    envs.resetFinished();
    return row;
  });
  return TensorDict.stack(rows, 1) as TensorDict;
}

const values = (batch: TensorDict, ...path: string[]) => [...(batch.get(path) as NdArray).data];

/** What transforms make of one constant observation: its spec, and its values. */
function seen(observation: Spec, value: unknown, ...transforms: Transform[]) {
  const definition = transformEnv(counter(9, { observation, observe: () => value }), transforms);
  const first = play(definition, 1).fields.observation;
  expect(definition.observation.contains(first)).toBe(true);
  return [String(definition.observation), mapFields({ first } as Fields, ({ data }) => [...data]).first];
}

/** Its first episode shows 1, 2, 3 and its second 10, 11, 12. */
function twoEpisodes(): EnvDefinition {
  const starts = [1, 10];
  return counter(0, {
    reset: () => ({ n: starts.shift() ?? 0 }),
    step: (state) => ({ reward: ++state.n, terminated: state.n === 3 }),
  });
}

function momentsOf(data: number[], shape: number[] = [1]): rl.RunningMoments {
  const moments = new rl.RunningMoments(shape);
  moments.update(ndarray(data, { shape: [data.length / (shape[0] ?? 1), ...shape] }));
  return moments;
}

describe('time', () => {
  test.each([
    ['first', [1, 1, 1, 1, 1, 2, 10, 10, 10, 10, 10, 11]],
    ['zeros', [0, 0, 1, 0, 1, 2, 0, 0, 10, 0, 10, 11]],
  ] as const)(
    'a frame stack padded with %s forgets the last episode, online and from stored steps',
    (padding, stacks) => {
      const transforms = [rl.frameStack({ count: 3, padding })];
      const online = play(transformEnv(twoEpisodes(), transforms), 4);
      const stored = transformSamples(twoEpisodes(), transforms)(play(twoEpisodes(), 4));
      expect(values(online, 'observation')).toEqual(stacks);
      expect(values(online, 'next', 'observation').slice(3, 6)).toEqual([1, 2, 3]);
      assertEqual(stored.exclude('hasHistory'), online);
      expect(values(stored, 'hasHistory')).toEqual([1, 1, 1, 1]);
    },
  );

  test('a slice that starts within an episode says which rows lack their history', () => {
    const slice = play(counter(6), 8).slice(2, 8, 1);
    const flags = (...transforms: Transform[]) => values(transformSamples(counter(6), transforms)(slice), 'hasHistory');
    expect(flags(rl.frameStack({ count: 3 }))).toEqual([0, 0, 1, 1, 1, 1]);
    expect(flags(rl.frameStack({ count: 3 }), rl.frameStack({ count: 2 }))).toEqual([0, 0, 0, 1, 1, 1]);
    expect(flags(rl.episodeReturn())).toEqual([0, 0, 0, 0, 1, 1]);
  });

  test('the time feature starts again only in the environment that ended', () => {
    const lengths = [9, 3];
    const ragged = { ...counter(0), create: (rng: Rng) => counter(lengths.shift()!).create(rng) };
    const times = values(play(transformEnv(ragged, [rl.timeFeature()]), 5, 2), 'observation').filter((_, i) => i % 2);
    expect(times).toEqual([0, 0.001, 0.002, 0.003, 0.004, 0, 0.001, 0.002, 0, 0.001].map(Math.fround));
  });

  test('the counter truncates, and the return adds up one episode', () => {
    const steps = play(transformEnv(twoEpisodes(), [rl.stepCounter({ maxSteps: 3 }), rl.episodeReturn()]), 5);
    expect(values(steps, 'observation', 'stepCount')).toEqual([0, 1, 0, 1, 2]);
    expect(values(steps, 'next', 'truncated')).toEqual([0, 0, 0, 0, 1]);
    expect(values(steps, 'observation', 'episodeReturn')).toEqual([0, 2, 0, 11, 23]);
    expect(values(steps, 'next', 'observation', 'episodeReturn')).toEqual([2, 5, 11, 23, 36]);
  });

  test('an n-step sample is later by its own length', () => {
    const batch = play(counter(9), 2).with({ stepsToNextObs: ndarray([[[3], [2]]], { dtype: 'float64' }) });
    expect(values(transformSamples(counter(9), [rl.stepCounter()])(batch), 'next', 'observation', 'stepCount')).toEqual(
      [3, 3],
    );
  });

  test.each([
    ['terminated', counter(7, { step: (state) => ({ reward: ++state.n, terminated: state.n === 7 }) })],
    ['truncated', counter(0, { maxSteps: 7, step: (state) => ({ reward: ++state.n, terminated: false }) })],
  ])('a frame skip adds up rewards, and stops at the frame that is %s', (ending, inner) => {
    const steps = play(transformEnv(inner, [rl.frameSkip({ count: 3 })]), 4);
    expect(values(steps, 'next', 'observation')).toEqual([3, 6, 7, 3]);
    expect(values(steps, 'next', 'reward')).toEqual([6, 15, 7, 6]);
    expect(values(steps, 'next', ending)).toEqual([0, 0, 1, 0]);
  });

  test('a frame skip pools its last two frames, and never those of another action', () => {
    const falling = counter(4, { observe: ({ n }) => [10 - n] });
    const steps = play(transformEnv(falling, [rl.frameSkip({ count: 3, pool: true })]), 3);
    expect([values(steps, 'observation'), values(steps, 'next', 'observation')]).toEqual([
      [10, 8, 10],
      [8, 6, 8],
    ]);
  });
});

describe('structure', () => {
  const spec = composite({
    speed: bounded({ low: [0, -1], high: [1, 1] }),
    body: composite({ cell: categorical(4), heat: unbounded({ dtype: 'float64' }) }),
    actionMask: rl.binary({ shape: [2] }),
  });
  const value = { speed: [0.5, -1], body: { cell: 3, heat: 0.1 }, actionMask: [1, 0] };

  test('select and rename', () => {
    const selected = rl.selectObservation({ keys: [['body', 'cell'], 'actionMask'] });
    expect(seen(spec, value, selected, rl.renameObservation({ from: 'body', to: ['a', 'b'] }))).toEqual([
      '{ a: { b: { cell: categorical(4) } }, actionMask: binary [2] }',
      { a: { b: { cell: [3] } }, actionMask: [1, 0] },
    ]);
    expect(seen(spec, value, rl.renameObservation({ from: ['body', 'cell'] }))).toEqual(['categorical(4)', [3]]);
    expect(seen(categorical(4), 3, rl.renameObservation({ to: 'cell' }))[1]).toEqual({ cell: [3] });
  });

  test('concatenate keeps bounds and order, and leaves the action mask alone', () => {
    expect(seen(spec, value, rl.concatenateObservation({ dtype: 'float64' }))).toEqual([
      '{ value: bounded float64 [4] from [0, -1, 0, -Infinity] to [1, 1, 3, Infinity], actionMask: binary [2] }',
      { value: [0.5, -1, 3, 0.1], actionMask: [1, 0] },
    ]);
    const picked = rl.concatenateObservation({ keys: ['actionMask', 'speed'], into: 'both', dtype: 'float32' });
    expect(seen(spec, value, picked)[1]).toMatchObject({ both: [1, 0, 0.5, -1], body: { cell: [3] } });
  });

  test('the mask of a composite action is left alone too', () => {
    const masked = composite({ speed: unbounded(), actionMask: composite({ gear: rl.binary({ shape: [2] }) }) });
    const given = { speed: 0.5, actionMask: { gear: [1, 0] } };
    for (const transform of [rl.concatenateObservation({ dtype: 'float32' }), rl.frameStack({ count: 2 })])
      expect(seen(masked, given, transform)[0]).toContain('actionMask: { gear: binary [2] }');
  });

  test('a frame skip, which cannot obey a mask, refuses one', () => {
    expect(() => seen(spec, value, rl.frameSkip({ count: 2 }))).toThrow('after its actionMask has ruled it out');
  });

  test('a cast keeps a value on its bound inside, and an integer exact or refused', () => {
    const toFloat32 = rl.castObservation({ dtype: 'float32' });
    expect(seen(bounded({ low: [0], high: [0.7], dtype: 'float64' }), [0.7], toFloat32)[1]).toEqual([Math.fround(0.7)]);
    const integer = unbounded({ dtype: 'int32' });
    expect(seen(integer, 16_777_217, rl.castObservation({ dtype: 'float64' }))[1]).toEqual([16_777_217]);
    expect(() => seen(integer, 16_777_217, toFloat32)).toThrow('holds 16777217, which float32 cannot hold');
    expect(() => seen(unbounded(), 0.5, rl.castObservation({ dtype: 'uint8' }))).toThrow('uint8 cannot hold');
  });

  test('a transform of one’s own declares its spec', () => {
    const sum = rl.mapObservation({
      keys: ['speed'],
      spec: () => unbounded(),
      apply: (from, to) => (to[0] = from[0] + from[1]),
    });
    expect(seen(spec, value, sum)[1]).toMatchObject({ speed: [-0.5] });
  });
});

describe('pixels', () => {
  const image = (...shape: number[]) => bounded({ shape, dtype: 'uint8', low: 0, high: 255 });

  test('grey scale weighs the channels, and rounds', () => {
    const colours = [255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255];
    expect(seen(image(2, 2, 3), colours, rl.grayscale())).toEqual([String(image(2, 2)), [76, 150, 29, 255]]);
  });

  test('a resized pixel is the mean of its area', () => {
    const nine = [0, 9, 18, 27, 36, 45, 54, 63, 72];
    // The first covers all of 0, half of 9 and of 27, and a quarter of 36: 27 / 2.25.
    expect(seen(image(3, 3), nine, rl.resizeImage({ height: 2, width: 2 }))[1]).toEqual([12, 24, 48, 60]);
    const wider = seen(image(1, 2, 2), [0, 100, 10, 201], rl.resizeImage({ height: 1, width: 3 }));
    expect(wider).toEqual([String(image(1, 3, 2)), [0, 100, 5, 151, 10, 201]]);
  });

  test('crop, and scale to float', () => {
    const twelve = Array.from({ length: 12 }, (_, i) => i);
    expect(seen(image(3, 4), twelve, rl.cropImage({ height: 1, width: 2 }))[1]).toEqual([5, 6]);
    expect(seen(image(2, 3, 2), twelve, rl.cropImage({ height: 2, width: 1, left: 2 }))[1]).toEqual([4, 5, 10, 11]);
    expect(seen(image(1, 3), [0, 51, 255], rl.imageToFloat())).toEqual([
      'bounded float32 [1, 3] from 0 to 1',
      [0, Math.fround(0.2), 1],
    ]);
  });
});

describe('actions and rewards', () => {
  /** Its reward is the action that it gets. */
  const echo = (low: number, high: number) =>
    counter(9, {
      action: bounded({ shape: [1], low, high }),
      step: (_: unknown, [reward]: number[]) => ({ reward, terminated: false }),
    });
  const given = (...actions: number[]) =>
    new TensorDict({ action: ndarray(actions, { shape: [1, actions.length, 1] }) }, [1, actions.length]);
  const rewards = (transform: Transform, ...actions: number[]) =>
    values(play(transformEnv(echo(-1, 1), [transform]), actions.length, 1, given(...actions)), 'next', 'reward');

  test('the environment gets the clipped action, and the stored one stays', () => {
    const steps = play(transformEnv(echo(-1, 1), [rl.clipActions()]), 3, 1, given(2, 1.5, -0.5));
    expect([values(steps, 'next', 'reward'), values(steps, 'action')]).toEqual([
      [1, 1, -0.5],
      [2, 1.5, -0.5],
    ]);
    expect(values(transformSamples(echo(-1, 1), [rl.clipActions()])(steps), 'action')).toEqual([1, 1, -0.5]);
  });

  test('unit actions go to the environment’s units, and stored ones come back', () => {
    expect(
      values(play(transformEnv(echo(2, 6), [rl.unitActions()]), 3, 1, given(-1, 0.5, 3)), 'next', 'reward'),
    ).toEqual([2, 5, 6]);
    const onSamples = transformSamples(echo(2, 6), [rl.unitActions()]);
    expect([values(onSamples(given(2, 5)), 'action'), String(onSamples.action)]).toEqual([
      [-1, 0.5],
      String(echo(-1, 1).action),
    ]);
  });

  test('scale and clip', () => {
    expect(rewards(rl.scaleReward({ scale: 2, shift: 1 }), 3, -1)).toEqual([7, -1]);
    expect(rewards(rl.clipReward(), 3, -4, 0.5)).toEqual([1, -1, 0.5]);
    expect(rewards(rl.clipReward({ low: 0, high: Infinity }), 3, -4)).toEqual([3, 0]);
  });

  test('rewards are normalised as RewardScaler does it', () => {
    const inner = counter(4, { step: (state) => ({ reward: (++state.n) ** 2, terminated: state.n === 4 }) });
    const [raw, scaler] = [play(inner, 10), new rl.RewardScaler({ envs: 1, gamma: 0.9, clip: 3 })];
    const expected = values(raw, 'stepCount').map((_, t) => scaler.scale(raw.slice(t, t + 1, 1) as never).data[0]);
    const transform = rl.normalizeReward({ moments: new rl.RunningMoments([]), mode: 'update', gamma: 0.9, clip: 3 });
    assertAllClose(values(play(transformEnv(inner, [transform]), 10), 'next', 'reward'), expected);
  });

  test('statistics are frozen, followed or updated, as the mode says', () => {
    const moments = momentsOf([8, 12]);
    const [frozen, read, update] = (['frozen', 'read', 'update'] as const).map((mode) =>
      rl.normalizeObservation({ moments, mode, clip: Infinity }),
    );
    const input = (transform: Transform, value: number) =>
      (seen(unbounded({ shape: [1] }), [value], transform)[1] as number[])[0];
    expect([input(frozen, 12), input(read, 100), moments.count]).toEqual([1, 45, 2]);
    expect(input(rl.normalizeObservation({ moments }), 100)).toBe(10);
    // A reset and a step show 14 twice: 8, 12, 14, 14 have the mean 12 and the variance 6.
    input(update, 14);
    assertAllClose([moments.count, input(frozen, 12), input(read, 18)], [4, 1, Math.sqrt(6)]);
  });
});

describe('a chain', () => {
  const chain = () => [
    rl.scaleReward({ scale: 0.5 }),
    rl.episodeReturn(),
    rl.normalizeReward({ moments: momentsOf([0, 4], []) }),
    rl.resizeImage({ keys: ['view'], height: 1, width: 2 }),
    rl.imageToFloat({ keys: ['view'] }),
    rl.timeFeature(),
    rl.frameStack({ count: 2, padding: 'zeros' }),
    rl.stepCounter(),
  ];

  test('gives the same steps online and from stored ones, which it leaves unchanged', () => {
    const [raw, onSamples] = [play(scavenger, 30, 2), transformSamples(scavenger, chain())];
    const copy = raw.clone();
    const result = onSamples(raw);
    assertEqual(result.exclude('hasHistory'), play(transformEnv(scavenger, chain()), 30, 2));
    expect(onSamples.observation.contains(result.fields.observation)).toBe(true);
    assertEqual(raw, copy);
  });

  test('keeps the contract: its specs hold, its instances share nothing, and it is saved exactly', async () => {
    const transforms = [rl.frameSkip({ count: 5, pool: ['view'] }), ...chain(), rl.unitActions(), rl.clipActions()];
    expect((await rl.checkEnv(transformEnv(scavenger, transforms), { steps: 200 })).errors).toEqual([]);
  });

  test('saves the statistics that it updates', () => {
    const make = () => {
      const update = (shape: number[]) => ({ moments: new rl.RunningMoments(shape), mode: 'update' as const });
      const transforms = [rl.normalizeObservation(update([1])), rl.normalizeReward({ ...update([]), gamma: 0.9 })];
      return batchEnv(transformEnv(counter(5), transforms), { size: 2, rng: new Rng(0) });
    };
    const [envs, resumed, action] = [make(), make(), ndarray([1, 0], { dtype: 'int32' })];
    for (let i = 0; i < 3; i++) envs.step(action);
    resumed.restoreState(envs.saveState());
    assertEqual(resumed.step(action), envs.step(action));
  });

  test('works on an environment that returns promises', async () => {
    const slow = defineEnv({
      observation: unbounded({ shape: [1] }),
      action: categorical(2),
      reset: async () => ({ n: 0 }),
      observe: ({ n }) => [n],
      step: async (state) => ({ reward: ++state.n, terminated: false }),
    });
    const env = transformEnv(slow, [
      rl.frameSkip({ count: 3 }),
      rl.frameStack({ count: 2 }),
      rl.scaleReward({ scale: 2 }),
    ]).create(new Rng(0));
    await env.reset();
    expect(await env.step(0)).toMatchObject({ observation: { data: Float32Array.of(0, 3) }, reward: 12 });
  });

  test('has a source only if the environment and every transform have one', () => {
    const pendulum = rl.builtInEnv('Pendulum-v1');
    const live = rl.normalizeObservation({ moments: new rl.RunningMoments([3]), mode: 'read' });
    expect(transformEnv(pendulum, [rl.timeFeature()]).source?.module).toMatch(/transform-env/);
    expect(transformEnv(counter(3), [rl.timeFeature()]).source).toBeUndefined();
    expect(transformEnv(pendulum, [live]).source).toBeUndefined();
    expect(transformEnv(pendulum, [rl.mapObservation({ apply() {} })]).source).toBeUndefined();
  });
});

describe('mistakes', () => {
  const on = (...transforms: Transform[]) => transformEnv(scavenger, transforms);
  const rows = play(counter(3), 4).reshape([-1]);
  const sampled = (transform: Transform, batch = rows) => transformSamples(counter(3), [transform])(batch);
  const infinite = counter(3, { step: () => ({ reward: Infinity, terminated: false }) });

  test.each<[string, () => unknown]>([
    ['give a list of transforms', () => on(rl.grayscale as never)],
    ['Did you mean "count"?', () => rl.frameStack({ cont: 4 } as never)],
    ['Did you mean "view"?', () => on(rl.selectObservation({ keys: ['veiw'] }))],
    ['names observation.body.energy twice', () => on(rl.selectObservation({ keys: ['body', ['body', 'energy']] }))],
    ['The key cell is used twice', () => on(rl.renameObservation({ from: 'view', to: 'cell' }))],
    ["Give the vector's dtype", () => on(rl.concatenateObservation())],
    ['observation.cell is categorical(6), but an image', () => on(rl.grayscale())],
    ['too small for 3 × 3', () => on(rl.cropImage({ keys: ['view'], height: 3, width: 3 }))],
    ['the moments have seen no data', () => rl.normalizeObservation({ moments: new rl.RunningMoments([1]) })],
    ['but the moments are [1]', () => on(rl.normalizeObservation({ moments: momentsOf([1, 2]), keys: ['view'] }))],
    ['gamma is used only', () => rl.normalizeReward({ moments: momentsOf([1, 2], []), gamma: 0.9 })],
    ['reward is Infinity', () => play(transformEnv(infinite, [rl.clipReward()]), 1)],
    ['Sample with slices()', () => sampled(rl.frameStack({ count: 2 }))],
    ['frameSkip works on an environment only', () => sampled(rl.frameSkip({ count: 2 }))],
    ['cannot be cut short', () => sampled(rl.stepCounter({ maxSteps: 2 }))],
    ['stepCount is missing', () => sampled(rl.timeFeature(), rows.exclude('stepCount'))],
    ['sums over several steps', () => sampled(rl.clipReward(), rows.with({ stepsToNextObs: rows.fields.stepCount }))],
    ['it must be float32 [4, 1]', () => sampled(rl.timeFeature(), rows.with({ observation: rows.fields.stepCount }))],
  ])('%s', (message, mistake) => expect(mistake).toThrow(message));
});
