import * as tf from '@tensorflow/tfjs-core';
import { RunningMoments, type EnvSpecs } from '@rl/envs';
import { adam, defineModule, mlp, narrow, newVariable } from '@rl/nn';
import { compile, scan, tensorRng } from '@rl/runtime';
import { cast, ndarray, option, parseOptions, schema, UsageError, zeros } from '@rl/tensor';
import type { LeafSpec, NdArray, Rng, Stateful, TensorDict } from '@rl/tensor';
import { checkCount, entryAt, isSpec, sizeOf, statefulGroup } from '@rl/tensor/internal';
import { learner } from '../algorithm/learner.js';
import type { PlanningModel } from './model-planner.js';

/** Options of {@link dynamicsModel}. */
export interface DynamicsModelOptions {
  /** The environment, or its specs. The observation and the action are each one float32 array. */
  readonly env: EnvSpecs;
  /** Default `[64, 64]`. */
  readonly hidden?: readonly number[];
  /** Adam's step size. Default 0.001. */
  readonly learningRate?: number;
  /** Default 128. */
  readonly batchSize?: number;
  readonly rng: Rng;
}

/** A model that learns from collected steps. Its saved state is its weights, statistics, optimizer and generator. */
export interface DynamicsModel extends PlanningModel, Stateful, Disposable {
  /**
   * Standardises for these steps, and makes `updates` updates on minibatches of them, in one compiled call.
   *
   * @param steps - A collector's, a buffer's or a dataset's rows, with any batch axes, and actions in the environment's units.
   * @returns The loss of the last minibatch.
   */
  fit<F>(steps: TensorDict<F>, updates: number): number;
  /** Frees its variables and its compiled code. */
  close(): void;
}

const WHERE = 'dynamicsModel';
const hasSpecs = (env: unknown): boolean => isSpec(entryAt(env, ['observation'])) && isSpec(entryAt(env, ['action']));
const OPTIONS = {
  env: schema.custom<EnvSpecs>(hasSpecs, 'an environment, or { observation, action } with specs'),
  hidden: option(schema.list(schema.count, '[64, 64]'), [64, 64]),
  learningRate: option(schema.positive, 1e-3),
  batchSize: option(schema.count, 128),
  rng: schema.rng,
};

/** A column that has varied less is not scaled. */
const LEAST_VARIANCE = 1e-12;

function floatSpec(env: EnvSpecs, key: 'observation' | 'action'): LeafSpec {
  const spec = env[key];
  if (spec.kind !== 'composite' && spec.dtype === 'float32') return spec;
  throw new UsageError(`${WHERE}: the ${key} must be one float32 array, but it is ${spec}. Write a model of your own.`);
}

/** `[steps, columns]`: the observation, the action, the observation's change, the reward, and whether it terminated. */
function tableOf<F>(steps: TensorDict<F>, observation: number, action: number): NdArray {
  const count = sizeOf(steps?.batchShape ?? [0]);
  if (count === 0) throw new UsageError(`${WHERE}: fit needs a batch of at least one step, as a collector gives.`);
  const columns = [
    [['observation'], observation],
    [['action'], action],
    [['next', 'observation'], observation],
    [['next', 'reward'], 1],
    [['next', 'terminated'], 1],
  ] as const;
  const width = 2 * observation + action + 2;
  const table = zeros([count, width]);
  let start = 0;
  for (const [path, size] of columns) {
    const data = (entryAt(steps.fields, path) as NdArray | undefined)?.data;
    if (data?.length !== count * size)
      throw new UsageError(`${WHERE}: each step needs ${size} values under ${path.join('.')}, as the specs say.`);
    for (let row = 0; row < count; row++)
      table.data.set(data.subarray(row * size, (row + 1) * size), row * width + start);
    start += size;
  }
  for (let at = 0; at < table.data.length; at += width)
    for (let i = 0; i < observation; i++) table.data[at + observation + action + i] -= table.data[at + i];
  return table;
}

/**
 * An MLP that predicts the change of the observation, the reward and the end of the episode, for {@link modelPlanner}
 * (Nagabandi et al. 2018). Its loss is the mean squared error of the first two, standardised, plus the cross-entropy of
 * the third. It is deterministic, and takes the observation for the whole state.
 */
export function dynamicsModel(options: DynamicsModelOptions): DynamicsModel {
  const { env, hidden, learningRate, batchSize, rng } = parseOptions(WHERE, OPTIONS, options);
  const { size } = floatSpec(env, 'observation');
  const actionSize = floatSpec(env, 'action').size;
  const inputs = size + actionSize;
  const targets = size + 1;
  const width = inputs + targets + 1;
  const network = mlp({ inputs, hidden, outputs: targets + 1, rng: rng.split('network') });
  const mean = newVariable(() => tf.zeros([width]), false);
  const deviation = newVariable(() => tf.ones([width]), false);
  const statistics = defineModule('the statistics of a model', { mean, deviation });
  const standardized = (x: tf.Tensor, start: number): tf.Tensor =>
    tf.div(tf.sub(x, narrow(mean, 0, start, x.shape[1]!)), narrow(deviation, 0, start, x.shape[1]!));
  const predict = (x: tf.Tensor): tf.Tensor[] => tf.split(network.apply(standardized(x, 0)), [targets, 1], 1);

  const optimizer = adam({ network }, { learningRate });
  const learning = learner({
    loss(rows: tf.Tensor) {
      const [given, wanted, terminated] = tf.split(rows, [inputs, targets, 1], 1);
      const [predicted, logit] = predict(given);
      const error = tf.mean(tf.square(tf.sub(predicted, standardized(wanted, inputs))));
      const loss = tf.add(error, tf.mean(tf.sub(tf.softplus(logit), tf.mul(terminated, logit))));
      return { losses: { loss }, metrics: {} };
    },
    optimizers: [optimizer],
    rng: rng.split('learner'),
  });
  const draws = tensorRng(rng.split('minibatches'));
  const train = compile((given: Record<'table' | 'count' | 'centres' | 'variances' | 'updates', tf.Tensor>) => {
    const { table, count, variances } = given;
    mean.assign(given.centres);
    deviation.assign(tf.where(tf.greater(variances, LEAST_VARIANCE), tf.sqrt(variances), tf.onesLike(variances)));
    const update = (): { carry: tf.Tensor } => {
      const places = tf.minimum(tf.floor(tf.mul(draws.uniform([batchSize]), count)), tf.sub(count, 1));
      return { carry: learning.step(tf.gather(table, tf.cast(places, 'int32'))).losses.loss };
    };
    return scan(update, tf.scalar(0) as tf.Tensor, given.updates).carry;
  });

  const close = (): void => [train, draws, learning, optimizer, statistics, network].forEach((part) => part.close());
  return {
    ...statefulGroup('a dynamics model', { network, statistics, optimizer, learning, draws }),
    step(state, action) {
      const count = state.shape[0];
      const [predicted, logit] = predict(
        tf.concat([tf.reshape(state, [count, size]), tf.reshape(action, [count, actionSize])], 1),
      );
      const scaled = tf.add(tf.mul(predicted, narrow(deviation, 0, inputs, targets)), narrow(mean, 0, inputs, targets));
      const [change, reward] = tf.split(scaled, [size, 1], 1);
      return { state: tf.add(state, tf.reshape(change, state.shape)), reward, terminated: tf.greater(logit, 0) };
    },
    fit(steps, updates) {
      checkCount(`${WHERE}: fit`, 'updates', updates);
      const table = tableOf(steps, size, actionSize);
      const moments = new RunningMoments([width]);
      moments.update(table);
      const [centres, variances] = [moments.mean, moments.variance].map((x) => cast(x, 'float32'));
      // Each shape is compiled anew, so a growing set of steps is padded to a power of two.
      const padded = zeros([2 ** Math.ceil(Math.log2(table.shape[0])), width]);
      padded.data.set(table.data);
      const count = ndarray(table.shape[0]);
      return train({ table: padded, count, centres, variances, updates: zeros([updates]) }).data[0];
    },
    close,
    [Symbol.dispose]: close,
  };
}
