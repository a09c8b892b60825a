import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { replayBuffer, withoutReplacement } from '@rl/buffers';
import { adam, greedyActor, hardUpdate, mlp, softUpdate, tanhNormalActor } from '@rl/nn';
import { actionValue, dqnLoss, learnedTemperature, sacLoss, weightedMean } from '@rl/objectives';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState, option, Rng, schema, UsageError } from '@rl/tensor';
import { defineAlgorithm, planRun, ppo, pqn, train } from '../index.js';
import mixed from '../testing/mixed.mjs';
import shifts from '../testing/shifts.mjs';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

const SMALL = { hidden: [4], envs: 2, stepsPerEnv: 4, batchSize: 4, warmupSteps: 16 };

/** Q-learning, with `change(parts, task, options)` laid over what it builds. */
const qLearning = (change = () => ({}), more = {}) =>
  defineAlgorithm({
    name: 'mine',
    loop: 'off-policy',
    supports: { actions: ['discrete'], memory: true },
    steps: 64,
    options: { rate: option(schema.positive, 0.01, 'The step size.') },
    defaults: SMALL,
    build(task, options) {
      const critic = task.network('critic', { outputs: task.actionSize });
      const targetCritic = task.target('critic', critic);
      const parts = {
        actor: greedyActor(critic),
        critic,
        loss: dqnLoss({ critic, targetCritic, gamma: options.gamma }),
        optimizers: { critic: adam({ critic }, { learningRate: options.rate }) },
        after: { target: hardUpdate(critic, targetCritic, { period: 3 }) },
      };
      return { ...parts, ...change(parts, task, options) };
    },
    ...more,
  });

const run = (algorithm, more = {}) => train({ algorithm, env: corridor, episodes: 1, ...more });
const hash = async (...given) => (await run(...given)).summary.weightsSha256;

async function expectExactResume(algorithm, env) {
  const saved = [];
  const store = { load: () => undefined, save: (checkpoint) => void saved.push(encodeState(checkpoint)) };
  const tensors = tf.memory().numTensors;
  const whole = await hash(algorithm, { env, checkpoints: { store, seconds: 1e-9 } });
  const middle = saved.map(decodeState).find(({ steps }) => steps >= 40);
  expect(middle.steps).toBeLessThan(64);
  expect(await hash(algorithm, { env, checkpoints: { store: { load: () => middle, save() {} } } })).toBe(whole);
  expect(tf.memory().numTensors).toBe(tensors);
  return middle;
}

describe('a definition', () => {
  test('lists its options with their help, and settles them over its preset', () => {
    const mine = qLearning(undefined, { presets: { Lane: { steps: 32, options: { rate: 0.5, gamma: 0.5 } } } });
    expect([mine.listing.defaults.rate, mine.listing.help.rate]).toEqual([0.01, 'The step size.']);
    const config = planRun({ algorithm: mine({ gamma: 0.9 }), env: { ...corridor, id: 'Lane' } });
    expect(config).toMatchObject({ algorithm: 'mine', steps: 32, options: { rate: 0.5, gamma: 0.9, envs: 2 } });
  });

  test.each([
    [{ name: 'Soft Q' }, 'name must be a name such as "soft-q"'],
    [{ loop: 'offpolicy' }, 'Did you mean "off-policy"?'],
    [{ suports: {} }, 'Did you mean "supports"?'],
    [{ options: { rate: 0.1 } }, 'declare options.rate as in option('],
    [{ options: { gamma: option(schema.fraction, 0.9) } }, 'a run has the setting gamma already'],
    [{ options: { seed: option(schema.count, 1) } }, 'a run has the setting seed already'],
    [{ options: { rate: option(schema.positive, -1) } }, 'rate must be a finite number, above 0'],
    [{ defaults: { epochs: 3 } }, 'defaults: Unknown option "epochs"'],
    [{ presets: { Lane: { steps: 1, options: { rat: 1 } } } }, 'the preset Lane: Unknown option "rat"'],
    [{ loop: 'search' }, 'the search loop cannot give supports.memory'],
  ])('with %j is refused', (more, message) => {
    expect(() => qLearning(undefined, more)).toThrow(UsageError);
    expect(() => qLearning(undefined, more)).toThrow(message);
  });

  test('refuses a misspelt or fixed option, a task that it does not support, and not being called', () => {
    expect(() => qLearning()({ rat: 1 })).toThrow('mine: Unknown option "rat". Did you mean "rate"?');
    expect(() => qLearning(undefined, { fixed: { gamma: 1 } })({ gamma: 0.5 })).toThrow('Unknown option "gamma"');
    expect(() => planRun({ algorithm: qLearning()(), env: echo })).toThrow(/It supports discrete actions.*sac/);
    expect(() => planRun({ algorithm: qLearning(), env: corridor })).toThrow('must be called');
  });

  test("of a built-in, spread into one's own, trains the same weights", async () => {
    const mine = defineAlgorithm({ ...ppo.definition, name: 'my-ppo' });
    const options = { hidden: [4], envs: 2, stepsPerEnv: 8 };
    expect(await hash(mine(options), { steps: 32 })).toBe(await hash(ppo(options), { steps: 32 }));
  });
});

describe("one's own algorithm", () => {
  const memory = { size: 3, sequenceLength: 2, burnIn: 1 };

  test('gets masks, images, memory and groups of agents, and resumes exactly from named parts', async () => {
    const env = mixed({ mask: true, pixels: true, groups: { a: 2, b: 1 } });
    const imageEncoder = { layers: [{ outputs: 2, size: 4, stride: 4 }], outputs: 3 };
    const { parts } = await expectExactResume(qLearning()({ memory, imageEncoder, nSteps: 2, prioritized: {} }), env);
    expect(Object.keys(parts)).toEqual(expect.arrayContaining(['a/optimizer/critic', 'b/after/target']));
    // The memory is trained, and its target has followed it.
    const start = qLearning()({ memory, imageEncoder, warmupSteps: 64 });
    const untrained = (await expectExactResume(start, env)).parts;
    for (const key of ['a/memory', 'a/memoryTarget'])
      expect(parts[key]['layer.bias'].data).not.toEqual(untrained[key]['layer.bias'].data);
  });

  test('gets memory for continuous actions too', async () => {
    const recurrentSac = defineAlgorithm({
      name: 'recurrent-sac',
      loop: 'off-policy',
      supports: { actions: ['bounded'], memory: true },
      steps: 64,
      defaults: { ...SMALL, memory },
      build(task) {
        const actor = tanhNormalActor(task.network('actor', { outputs: 2 * task.actionSize }));
        const critics = task.critics(2);
        const targetCritics = task.target('critics', critics);
        const temperature = learnedTemperature();
        return {
          actor,
          loss: sacLoss({ actor, critics, targetCritics, temperature }),
          optimizers: { all: adam({ actor, critics, temperature }, { learningRate: 0.01 }) },
          after: { temperature, critics: softUpdate(critics, targetCritics, { tau: 0.1 }) },
        };
      },
    });
    await expectExactResume(recurrentSac(), echo);
  });

  test('keeps a bare variable in its checkpoints', async () => {
    const withBias = qLearning((parts, task) => {
      const bias = task.keep(
        'bias',
        tf.tidy(() => tf.variable(tf.scalar(1))),
      );
      const loss = (batch) => {
        const result = parts.loss(batch);
        return { ...result, losses: { critic: tf.mul(result.losses.critic, tf.square(bias)) } };
      };
      return { loss, optimizers: { ...parts.optimizers, bias: adam({ bias }, { learningRate: 0.1 }) } };
    });
    const { parts } = await expectExactResume(withBias(), corridor);
    expect(parts.bias.value.data[0]).toBeLessThan(0.9);
  });

  test('may return signed errors and no metrics', async () => {
    const withSign = (sign) =>
      qLearning((parts) => ({
        loss(batch) {
          const { losses, tdError } = parts.loss(batch);
          return { losses, tdError: tf.mul(tdError, sign) };
        },
      }))({ prioritized: {} });
    expect(await hash(withSign(-1))).toBe(await hash(withSign(1)));
  });

  test('can replace the buffer and the exploring policy, and needs no critic', async () => {
    let buffer;
    const mine = qLearning(() => ({
      critic: undefined,
      buffer: (usual) => (buffer = replayBuffer({ ...usual, sampler: withoutReplacement() })),
      exploringPolicy: ({ isFirst }) => ({ action: tf.ones([isFirst.shape[0]], 'int32') }),
    }));
    let actions;
    const onProgress = () => (actions = buffer.get(buffer.ids()).fields.action.data);
    const agent = await run(mine({ warmupSteps: 0 }), { onProgress });
    expect([...actions]).toEqual(Array(64).fill(1));
    expect(() => agent.value([0])).toThrow('value needs a critic');
  });
});

describe('before any step, a run refuses', () => {
  const error = ({ critic }, batch) =>
    tf.sub(actionValue(critic.apply(batch.observation), batch.action), batch.next.reward);
  const withLoss =
    (losses, metrics = {}) =>
    (parts) => ({ loss: (batch) => ({ losses: losses(error(parts, batch), batch), metrics }) });
  const outside = mlp({ inputs: 1, outputs: 1, rng: new Rng(0) });
  const plain = withLoss((e) => ({ critic: tf.mean(tf.square(e)) }));

  test.each([
    ['a term that is not a scalar', withLoss((e) => ({ critic: e })), {}, 'losses.critic must be a scalar'],
    ['a bare tensor', (parts) => ({ loss: (batch) => tf.mean(error(parts, batch)) }), {}, 'return named terms'],
    [
      'a metric that is not a scalar',
      (parts) => ({ loss: (batch) => ({ ...parts.loss(batch), metrics: { e: error(parts, batch) } }) }),
      {},
      'metrics.e must be a scalar',
    ],
    [
      'rows that broadcast against each other',
      withLoss((e, { next }) => ({ critic: tf.mean(tf.sub(tf.squeeze(e, [1]), next.reward)) })),
      {},
      'the op Sub combines [batch] with [batch, 1]',
    ],
    [
      'shapes that do not fit',
      withLoss((e) => ({ critic: tf.losses.huberLoss(e, tf.squeeze(e)) })),
      {},
      /failed on a trial batch at .*define.test.ts:\d+/,
    ],
    ['a loss that ignores n', plain, { nSteps: 2 }, "does not read the batch's stepsToNextObs"],
    ['a loss that ignores the weights', plain, { prioritized: {} }, "does not read the batch's priorityWeight"],
    [
      'no errors for the priorities',
      withLoss((e, batch) => ({ critic: weightedMean(batch, e) })),
      { prioritized: {} },
      'must return tdError',
    ],
    [
      'a critic of another width',
      (_, task) => ({ critic: task.network('other', { outputs: 5 }) }),
      {},
      'or be left out. Its output must be [batch, 2], but is [batch, 5]',
    ],
    [
      'a list of optimizers',
      (parts) => ({ optimizers: Object.values(parts.optimizers) }),
      {},
      'optimizers must be a record by name',
    ],
    [
      'a trained variable from outside',
      () => ({ optimizers: { all: adam({ outside }, { learningRate: 1 }) } }),
      {},
      'task.keep',
    ],
    ['an actor that nothing trains', (_, task) => ({ actor: task.actor() }), {}, 'no optimizer trains the actor'],
    [
      'swapped networks',
      ({ critic }, task) => ({ after: { a: softUpdate(task.target('b', critic), critic, { tau: 1 }) } }),
      {},
      'Swap them',
    ],
    ['a target of a plain function', (_, task) => task.target('b', (x) => x), {}, 'targetNetwork'],
    [
      'a part of the observation',
      ({ critic }) => ({ loss: ({ observation }) => critic.apply(observation.features) }),
      {},
      'observation whole',
    ],
    ['a misspelt part', () => ({ exploraton: 1 }), {}, 'Did you mean "exploration"?'],
    [
      'a network that no checkpoint would hold',
      (_, { rng }) => ({ critic: mlp({ inputs: 1, outputs: 2, rng }) }),
      {},
      'task.keep',
    ],
    ['a name that is taken', (parts, task) => (task.keep('buffer', {}), {}), {}, 'already has a part named "buffer"'],
  ])('%s', async (_, change, options, message) => {
    const tensors = tf.memory().numTensors;
    let steps = 0;
    const env = { ...corridor, create: (rng) => (steps++, corridor.create(rng)) };
    const refused = train({ algorithm: qLearning(change)(options), env });
    await expect(refused).rejects.toThrow(UsageError);
    await expect(refused).rejects.toThrow(message);
    // Only the check of the observation's precision has made an instance.
    expect(steps).toBeLessThanOrEqual(1);
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test.each([
    ['an actor that neither samples nor explores', { exploration: undefined }, 'or have an exploration'],
    ['two ways to estimate', { estimator: () => ({}) }, 'both estimator and actionTargets'],
    ['the old policy of an actor that gives actions', { withOldPolicy: true }, 'gives a distribution'],
    ['a loss of advantages that nothing estimates', { loss: (batch) => tf.mean(batch.advantage) }, 'trial batch'],
  ])('on-policy, %s', async (_, change, message) => {
    function build(task, options) {
      const parts = pqn.definition.build(task, options);
      task.keep('spare', parts.exploration);
      return { ...parts, ...change };
    }
    await expect(run(defineAlgorithm({ ...pqn.definition, build })())).rejects.toThrow(message);
  });

  test('a loss that learns from absent agents', async () => {
    await expect(run(qLearning(plain)(), { env: shifts({}) })).rejects.toThrow("does not read the batch's valid");
  });

  test('but not a row of weights that happens to be as long as the trial batch', async () => {
    const spread = withLoss((e) => ({ critic: tf.mean(tf.square(tf.mul(e, tf.range(0, 7)))) }));
    expect((await run(qLearning(spread)())).summary.updates).toBe(48);
  });
});
