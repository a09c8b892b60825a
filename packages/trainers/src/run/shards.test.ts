import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { collector, randomPolicy } from '@rl/collectors';
import { builtInEnv } from '@rl/envs';
import { adam, mlp, softUpdate, targetNetwork } from '@rl/nn';
import { toArrays, useRuntime, withoutGradients } from '@rl/runtime';
import { assertEqual, binary, bounded, Rng, unbounded } from '@rl/tensor';
import { leavesOf } from '@rl/tensor/internal';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { algorithmNamed, ALGORITHMS, learner, planRun, train } from '../index.js';
import { corridor, echo } from '../testing/tasks.js';

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Each array's largest difference, over its largest value, is below 10⁻⁴. */
function expectAlike(actual, wanted) {
  const [ours, theirs] = [actual, wanted].map((arrays) => leavesOf(arrays));
  expect(ours.map(([path]) => path)).toEqual(theirs.map(([path]) => path));
  const errors = theirs.map(([path, { data }], i) => {
    const difference = largest(Array.from(data, (value, k) => value - ours[i][1].data[k]));
    return [path.join('.'), difference && difference / largest(data)];
  });
  expect(errors.filter(([, error]) => !(error < 1e-4))).toEqual([]);
}

/**
 * A loss of a user's own, on `[sequences, time]`, with all that a plain mean of the shards' gradients gets wrong: draws,
 * normalising by the batch, padding and weights. Its learner also clips the gradients and delays an update.
 */
function ownLearner(shards) {
  const rng = new Rng(0);
  const network = mlp({ inputs: 3, hidden: [16], outputs: 1, activation: 'tanh', rng });
  const target = targetNetwork(network);
  const optimizer = adam({ network }, { learningRate: 0.01, maxGradientNorm: 0.5 });
  const gradients = optimizer.trains.map(({ shape }) => tf.variable(tf.zeros(shape), false));
  const step = (all) => {
    optimizer.trains.forEach(({ name }, i) => gradients[i].assign(all[name]));
    return optimizer.step(all);
  };
  const loss = ({ observation, reward, valid, weight }, draws) => {
    const [goal, counted] = withoutGradients(() => {
      const noisy = tf.add(tf.add(reward, target.apply(observation)), draws.normal(reward.shape));
      const { mean, variance } = tf.moments(noisy);
      return [tf.div(tf.sub(noisy, mean), tf.sqrt(variance)), tf.where(valid, weight, tf.zerosLike(weight))];
    });
    const tdError = tf.squaredDifference(network.apply(observation), goal);
    const fit = tf.div(tf.sum(tf.mul(tdError, counted)), tf.sum(counted));
    return { losses: { fit }, metrics: { worst: tf.max(tdError) }, tdError };
  };
  const delayed = { period: 3, optimizers: [], after: [softUpdate(network, target, { tau: 0.5 })] };
  const learning = learner({ loss, optimizers: [{ ...optimizer, step }], delayed, rng, shards });
  const parts = Object.entries({ network, target, optimizer, learning });
  return {
    learning,
    gradients: () => toArrays({ ...gradients }),
    save: () => Object.fromEntries(parts.map(([name, part]) => [name, part.saveState()])),
    restore: (state) => parts.forEach(([name, part]) => part.restoreState(state[name])),
  };
}

function batchOf(seed) {
  const [rng, rows] = [new Rng(seed), [11, 4]];
  return {
    observation: unbounded({ shape: [3] }).sample(rng, rows),
    reward: unbounded({ shape: [1] }).sample(rng, rows),
    valid: binary({ shape: [1] }).sample(rng, rows),
    weight: bounded({ shape: [1], low: 0, high: 1 }).sample(rng, rows),
  };
}

afterEach(() => tf.disposeVariables());

onRuntimes(['native', 'wasm'], (runtime) => {
  test("10 updates of a user's loss on uneven shards are those of one learner", async () => {
    await useRuntime(runtime);
    const [single, sharded] = [1, runtime === 'native' ? 2 : 3].map(ownLearner);
    for (let seed = 0; seed < 10; seed++) {
      expectAlike(sharded.learning.update(batchOf(seed)), single.learning.update(batchOf(seed)));
      expectAlike(sharded.gradients(), single.gradients());
    }
    expectAlike(sharded.save(), single.save());

    // A NaN in the last shard changes nothing, and the threads go on.
    const [before, bad] = [sharded.save(), batchOf(10)];
    bad.observation.data.fill(NaN, -1);
    expect(() => sharded.learning.update(bad)).toThrow('The loss is not finite');
    assertEqual(sharded.save(), before);

    // Restored state reaches every thread, and the same batch then gives the same bits.
    const first = sharded.learning.update(batchOf(10));
    sharded.restore(before);
    assertEqual(sharded.learning.update(batchOf(10)), first);
    [single, sharded].forEach(({ learning }) => learning.close());
  });
});

describe('train', () => {
  beforeAll(() => useRuntime('wasm'));

  function recorded(env) {
    using source = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: 50, rng: new Rng(0) });
    const batch = source.collect().reshape([-1]);
    const { observation, action } = env;
    return {
      ...{ observation, action, steps: 50 },
      async *[Symbol.asyncIterator]() {
        yield batch;
      },
    };
  }

  const SMALL = {
    hidden: [8],
    batchSize: 7,
    envs: 7,
    stepsPerEnv: 1,
    warmupSteps: 0,
    epochs: 1,
    critics: 2,
    samples: 2,
  };
  const MORE = { updatesPerStep: 1 / 7, prioritized: { alpha: 1 }, normalizeAdvantage: true };
  const DISCRETE = ['a2c', 'impala', 'dqn', 'c51', 'rainbow', 'discrete-sac', 'discrete-cql'];
  const CONTINUOUS = ['ppo', 'reinforce', 'sac', 'td3', 'ddpg', 'redq', 'crossq', 'cql', 'iql', 'td3-bc', 'bc'];

  const memory = { cell: 'lstm', size: 4 };

  test.each([
    ...DISCRETE.map((name) => [name, 'a corridor', corridor, {}]),
    ...CONTINUOUS.map((name) => [name, 'an echo', echo, {}]),
    ['ppo', 'sequences', corridor, { memory, stepsPerEnv: 4, batchSize: 28 }],
    ['mappo', 'agents', builtInEnv('Spread-v0'), {}],
    ['qmix', 'agents', builtInEnv('Spread-v0'), {}],
    ['alphazero', 'a game', builtInEnv('Pig-v0'), { simulations: 1 }],
  ])('%s on %s has the same weights after 10 updates on 2 shards', async (name, _, env, own) => {
    const { defaults, offline } = ALGORITHMS.find((listing) => listing.name === name);
    const options = {
      ...Object.fromEntries(Object.entries({ ...SMALL, ...MORE }).filter(([key]) => key in defaults)),
      ...own,
    };
    const run = { algorithm: algorithmNamed(name, options), env, episodes: 1 };
    const length = offline ? { dataset: recorded(env), steps: 10 } : { steps: 70 * options.stepsPerEnv };
    const weights = [];
    for (const shards of [1, 2]) {
      const { policy, summary } = await train({ ...run, ...length, shards });
      expect(summary.updates).toBe(10);
      weights.push(Object.fromEntries(policy.program.weights.map(({ name, value }) => [name, value])));
    }
    expectAlike(weights[1], weights[0]);
  });

  test('shards must be a count, and need native or wasm', async () => {
    const run = { algorithm: algorithmNamed('ppo'), env: corridor };
    expect(() => planRun({ ...run, shards: 0 })).toThrow('train: shards');
    await useRuntime('tfjs-cpu');
    await expect(train({ ...run, shards: 2 })).rejects.toThrow('not on tfjs-cpu');
  });
});
