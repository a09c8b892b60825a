import { expect, test } from '@jest/globals';
import { builtInEnv, EnvError } from '@rl/envs';
import { assertEqual, categorical, composite, decodeState, encodeState, Rng, TensorDict } from '@rl/tensor';
import { unbounded, zeros, type NdArray, type Spec } from '@rl/tensor';
import { collector, randomPolicy, type CollectorOptions, type Policy, type PolicyOutput } from './index.js';
import { counters } from './testing/counters.js';

const cartPole = builtInEnv('CartPole-v1');
const make = (changes: Partial<CollectorOptions<Spec, Spec, PolicyOutput>> = {}) => {
  const policy = randomPolicy(cartPole.action);
  return collector({ env: cartPole, envs: 2, policy, stepsPerEnv: 25, rng: new Rng(0), ...changes });
};
const values = (array: unknown) => [...(array as NdArray).data];

/** Always chooses action 1, and reports what it saw. */
const witness: Policy<Spec, Record<'action' | 'seen' | 'sawFirst', NdArray>> = {
  output: composite({ action: categorical(2), seen: unbounded(), sawFirst: unbounded() }),
  act({ observation, isFirst }, output) {
    output.action.data.fill(1);
    output.seen.data.set((observation as NdArray).data);
    output.sawFirst.data.set(isFirst.data);
  },
};

test('a reset neither loses nor invents a step', () => {
  const batch = collector({ env: counters(2, 4), envs: 2, policy: witness, stepsPerEnv: 4, rng: new Rng(0) }).collect();
  expect(batch.batchShape).toEqual([2, 4]);
  expect(Object.fromEntries(Object.entries(batch.flatten()).map(([key, array]) => [key, values(array)]))).toEqual({
    observation: [1, 2, 1, 2, 1, 2, 3, 4],
    seen: [1, 2, 1, 2, 1, 2, 3, 4],
    action: [1, 1, 1, 1, 1, 1, 1, 1],
    'next.observation': [2, 3, 2, 3, 2, 3, 4, 5],
    'next.reward': [1, 1, 1, 1, 1, 1, 1, 1],
    'next.terminated': [0, 1, 0, 1, 0, 0, 0, 1],
    'next.truncated': [0, 0, 0, 0, 0, 0, 0, 0],
    'next.done': [0, 1, 0, 1, 0, 0, 0, 1],
    streamId: [0, 0, 0, 0, 1, 1, 1, 1],
    episodeId: [0, 0, 1, 1, 0, 0, 0, 0],
    stepCount: [0, 1, 0, 1, 0, 1, 2, 3],
    isFirst: [1, 0, 1, 0, 1, 0, 0, 0],
    sawFirst: [1, 0, 1, 0, 1, 0, 0, 0],
  });
  expect(batch.fields.episodeId).toMatchObject({ dtype: 'float64', shape: [2, 4, 1] });
});

test('experience depends on neither the batch length nor the number of environments', () => {
  const whole = make({ envs: 3, stepsPerEnv: 60 }).collect();
  const single = make({ stepsPerEnv: 1 });
  const steps = Array.from({ length: 60 }, () => single.collect());
  assertEqual(TensorDict.concatenate(steps, 1), whole.slice(0, 2));
});

test('a batch is reused only when it is passed back', () => {
  const [fresh, reusing] = [make(), make()];
  const kept = fresh.collect();
  const batch = reusing.collect();
  const second = fresh.collect();
  assertEqual(kept, batch);
  expect(reusing.collect(batch)).toBe(batch);
  assertEqual(batch, second);
});

test('a batch of another form is refused before any step', () => {
  const batches = make();
  const batch = make().collect();
  expect(() => batches.collect(batch.slice(0, 1))).toThrow('observation is not float32 [2, 25, 4]');
  expect(() => batches.collect(batch.with({ advantage: zeros([2, 25]) }))).toThrow('advantage would keep its old');
  expect(batches.steps).toBe(0);
});

test('the policy gets the same objects and fresh keys on every step', () => {
  const [objects, keys] = [new Set<unknown>(), new Set<number>()];
  const act: Policy['act'] = (input, output) => {
    [input, input.observation, input.key.data, output, output.action].forEach((object) => objects.add(object));
    input.key.data.forEach((word) => keys.add(word));
  };
  make({ policy: { output: composite({ action: cartPole.action }), act } }).collect();
  expect([objects.size, keys.size]).toEqual([5, 100]);
});

test('the warm-up is seeded, differs between environments, and then hands over to the policy', () => {
  const run = (seed: number) => {
    const options = { env: counters(99), envs: 2, policy: witness, stepsPerEnv: 22, randomSteps: 40 };
    return collector({ ...options, rng: new Rng(seed) }).collect();
  };
  const batch = run(0);
  assertEqual(batch, run(0));
  expect(batch.fields.action).not.toEqual(run(1).fields.action);
  expect(batch.index(0).fields.action).not.toEqual(batch.index(1).fields.action);
  expect(values(batch.index(0).fields.seen).slice(18)).toEqual([0, 0, 21, 22]);
});

test('finished episodes are reported once, across batches', () => {
  const batches = make({ env: counters(2, 3), stepsPerEnv: 2 });
  batches.collect();
  expect(batches.takeEpisodes()).toEqual([{ return: 2, length: 2, endStep: 4, streamId: 0 }]);
  batches.collect();
  expect(batches.takeEpisodes()).toEqual([
    { return: 3, length: 3, endStep: 6, streamId: 1 },
    { return: 2, length: 2, endStep: 8, streamId: 0 },
  ]);
  expect(batches.takeEpisodes()).toEqual([]);
});

test('episodes that nobody takes do not pile up', () => {
  const batches = make({ env: counters(1), envs: 1, stepsPerEnv: 5000 });
  for (let i = 0; i < 5; i++) batches.collect();
  const episodes = batches.takeEpisodes();
  expect([episodes.length, episodes[0].endStep, episodes.at(-1)?.endStep]).toEqual([10_000, 15_001, 25_000]);
});

test('resumes exactly, in the middle of episodes and of the warm-up', () => {
  const options = { policy: witness, env: { ...counters(20), maxSteps: 7 }, randomSteps: 70 };
  for (const changes of [{}, options]) {
    const [unbroken, resumed] = [make(changes), make({ ...changes, rng: new Rng(99) })];
    unbroken.collect();
    resumed.restoreState(decodeState(encodeState(unbroken.saveState())));
    for (let i = 0; i < 3; i++) assertEqual(resumed.collect(), unbroken.collect());
    expect([resumed.steps, resumed.takeEpisodes()]).toEqual([200, unbroken.takeEpisodes()]);
  }
});

test('a snapshot of another collector is refused, and changes nothing', () => {
  const batches = make();
  const from = (changes: Parameters<typeof make>[0]) => () =>
    batches.restoreState(make({ ...changes, rng: new Rng(1) }).saveState());
  expect(from({ envs: 3 })).toThrow('size 3, not 2');
  expect(from({ stepsPerEnv: 1 })).toThrow('stepsPerEnv 1, not 25');
  expect(from({ randomSteps: 5 })).toThrow('randomSteps 5, not 0');
  expect(from({ env: builtInEnv('CartPole-v1', { maxSteps: 9 }) })).toThrow('maxSteps 9, not 500');
  assertEqual(batches.collect(), make().collect());
});

test('after a failure it continues only from a snapshot', () => {
  let action = 2;
  const act: Policy['act'] = (_, output) => (output.action as NdArray).data.fill(action);
  const policy = { output: composite({ action: cartPole.action }), act };
  const batches = make({ policy });
  const saved = batches.saveState();
  expect(() => batches.collect()).toThrow(EnvError);
  action = 1;
  expect(() => batches.collect()).toThrow('restore a saved state');
  batches.restoreState(saved);
  assertEqual(batches.collect(), make({ policy }).collect());
});

test('iteration ends with the batch that reaches totalSteps', async () => {
  const batches = make({ totalSteps: 101 });
  const sizes = [];
  for await (const batch of batches) sizes.push(batch.size);
  expect([sizes, batches.steps]).toEqual([[50, 50, 50], 150]);
});

test('a timer can close an endless iteration, which closes every environment once', async () => {
  const env = counters(3);
  const batches = make({ env });
  setTimeout(() => batches.close());
  for await (const batch of batches) expect([batch.size, env.open]).toEqual([50, 2]);
  batches.close();
  expect(env.open).toBe(0);
  expect(() => batches.collect()).toThrow('closed');
});

test('refuses a policy that does not fit', () => {
  const output = composite({ action: cartPole.action });
  expect(() => make({ policy: randomPolicy(categorical(3)) })).toThrow('categorical(3), but the environment takes');
  expect(() => make({ policy: (() => 0) as never })).toThrow('a policy needs the method act');
  const clashing = composite({ action: cartPole.action, isFirst: unbounded() });
  expect(() => make({ policy: { output: clashing, act() {} } })).toThrow('"isFirst" is a key that the collector');
  for (const act of [async () => {}, () => ({ action: zeros([2], 'int32') })]) {
    expect(() => make({ policy: { output, act } }).collect()).toThrow('must fill the arrays');
  }
});

test('refuses bad options', () => {
  expect(() => make({ numEnvs: 2 } as never)).toThrow('Did you mean "envs"?');
  expect(() => make({ stepsPerEnv: 0 })).toThrow('stepsPerEnv must be');
  expect(() => make({ totalSteps: NaN })).toThrow('totalSteps must be');
  expect(() => make({ env: 'CartPole-v1' as never })).toThrow('builtInEnv()');
  expect(() => make({ rng: undefined })).toThrow('new Rng(0)');
});
