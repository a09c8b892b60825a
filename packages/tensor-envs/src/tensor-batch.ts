import * as tf from '@tensorflow/tfjs-core';
import type { EnvDefinition } from '@rl/envs';
import { checkDefinition, checkEnvSize, checkMasks, RNG } from '@rl/envs/internal';
import { compile, toArrays, toTensors, type Tensors } from '@rl/runtime';
import { KEYS, ndarray, option, parseOptions, schema, UsageError, zeros } from '@rl/tensor';
import type { Fields, Rng, Spec, State, Stateful } from '@rl/tensor';
import { entryAt, statefulArrays, StateReader } from '@rl/tensor/internal';
import { specMismatch } from './check/mismatches.js';
import type { CheckedRules, States } from './checked-rules.js';
import { firstKey } from './draws.js';
import { ValueGuards } from './guards.js';
import { PORTABLE_RUNTIME } from './portable-runtime.js';
import type { SpecTensors } from './rules.js';
import { checkedRules } from './tensor-env.js';
import { mapTensors } from './trees.js';
import { fromUnitTensors } from './unit-actions.js';

/** Options of {@link tensorBatch}. */
export interface TensorBatchOptions {
  /** How many environments. */
  readonly size: number;
  /** Environment number n draws from `rng.split('env', n)`, the same values as in a `batchEnv`. */
  readonly rng: Rng;
  /** Whether `step` takes bounded actions in [−1, 1], and rescales and clips them as `rescaleActions` does. Default false. */
  readonly unitActions?: boolean;
}

/** What a step of a {@link TensorBatch} gives. */
export interface TensorOutcome<O extends Spec = Spec> {
  /** As in a collector's batch. The reward is float32 `[size, 1]`, and the flags are bool `[size, 1]`. */
  readonly next: {
    /** What the step led to. For an episode that has ended it is the last observation, not the first of the next. */
    readonly observation: SpecTensors<O>;
    readonly reward: tf.Tensor;
    readonly terminated: tf.Tensor;
    readonly truncated: tf.Tensor;
    readonly done: tf.Tensor;
  };
  /** What the step reported, each as float32 `[size, 1]`. */
  readonly info: { readonly [name: string]: tf.Tensor };
}

/**
 * Environments whose state is held in variables. `observation`, `isFirst`, `stepCount` and `step` are plain tensor
 * functions, for use inside `compile` and in the body of a `scan`. A value that is not finite fails a guard.
 */
export interface TensorBatch<O extends Spec = Spec, A extends Spec = Spec> extends Stateful, Disposable {
  readonly size: number;
  /** What the next action answers. */
  observation(): SpecTensors<O>;
  /** bool `[size, 1]`: whether that is the first observation of its episode. */
  isFirst(): tf.Tensor;
  /** int32 `[size, 1]`: the steps that each episode has taken. */
  stepCount(): tf.Tensor;
  /** Steps every environment, applies the time limit, and starts a new episode in those that are done. */
  step(action: SpecTensors<A>): TensorOutcome<O>;
  /** Frees the variables. It may be called twice. */
  close(): void;
}

const WHERE = 'tensorBatch';
const OPTIONS = { size: schema.count, rng: RNG, unitActions: option(schema.boolean, false) };
const LARGEST_INT32 = 2 ** 31 - 1;

/** `key` is that of each episode's reset. */
type Contents = { readonly key: tf.Tensor; readonly stepCount: tf.Tensor; readonly state: States };

const integers = (values: number | number[]): tf.Tensor => tf.tensor(values, undefined, 'int32');

function firstContents(rules: CheckedRules, size: number, rng: Rng): Fields {
  const keys = Array.from({ length: size }, (_, row) => firstKey(rng.split('env', row)));
  const key = ndarray(keys, { dtype: 'int32' });
  const reset = compile((keys: tf.Tensor) => rules.reset(keys), { runtime: PORTABLE_RUNTIME });
  try {
    return { key, stepCount: zeros([size, 1], 'int32'), state: reset(key) as Fields };
  } finally {
    reset.close();
  }
}

/** `fresh` in the rows that are `done`, and `kept` in the others. */
function replaceRows(done: tf.Tensor, fresh: Contents, kept: Contents): Contents {
  return mapTensors(kept, (x, path) => {
    const rows = tf.reshape(done, [x.shape[0], ...x.shape.slice(1).fill(1)]);
    return tf.where(rows, entryAt(fresh, path) as tf.Tensor, x);
  });
}

/**
 * Many environments of a `defineTensorEnv`, to be stepped inside compiled code. Make it outside that code.
 *
 * @example
 * using envs = tensorBatch(builtInTensorEnv('TensorPendulum-v1'), { size: 1024, rng: new Rng(0) });
 * using advance = compile(() => tf.mean(envs.step(policy(envs.observation())).next.reward));
 */
export function tensorBatch<O extends Spec, A extends Spec>(
  env: EnvDefinition<O, A>,
  options: TensorBatchOptions,
): TensorBatch<O, A> {
  checkDefinition(WHERE, env);
  const { size, rng, unitActions } = parseOptions(WHERE, OPTIONS, options);
  const rules = checkedRules(env);
  if (!rules) {
    throw new UsageError(
      `${WHERE}: ${env.id ?? 'this environment'} has no tensor rules. Give one from defineTensorEnv, with no ` +
        'transform or wrapper around it, or use batchEnv.',
    );
  }
  checkEnvSize(env);
  checkMasks(env);
  const maxSteps = Math.min(env.maxSteps ?? Infinity, LARGEST_INT32);
  const settings = { id: env.id ?? null, size, maxSteps };
  const guards = new ValueGuards(env.id);
  const first = firstContents(rules, size, rng);
  const variables = tf.tidy(() => mapTensors(toTensors(first) as Contents, (x) => tf.variable(x, false)));

  // A tensor that is handed out must not change with its variable.
  const read = <T>(part: T): T => mapTensors(part, (variable) => tf.clone(variable));
  const write = (contents: Contents): void => {
    mapTensors(variables, (variable, path) => (variable as tf.Variable).assign(entryAt(contents, path) as tf.Tensor));
  };
  const observe = (state: States): Tensors => {
    const observation = rules.observe(state);
    guards.observation(env.observation, observation);
    return observation;
  };
  const step = (given: Tensors): TensorOutcome<O> => {
    const mismatch = specMismatch(env.action, given, [KEYS.action], size);
    if (mismatch) throw new UsageError(`${WHERE}: ${mismatch.text}.`);
    guards.action(env.action, given);
    const action = unitActions ? fromUnitTensors(env.action, given) : given;
    const { key, ...before } = read(variables);
    const stepCount = tf.add(before.stepCount, integers(1));
    const result = rules.step(before.state, action, tf.add(key, tf.mul(stepCount, integers([0, 1]))));
    const { state, reward, terminated, info } = result;
    const observation = observe(state) as SpecTensors<O>;
    guards.reward(reward);
    const truncated = tf.logicalOr(result.truncated, tf.greaterEqual(stepCount, integers(maxSteps)));
    const done = tf.logicalOr(terminated, truncated);

    const nextKey = tf.add(key, integers([1, 0]));
    const fresh = { key: nextKey, stepCount: tf.zerosLike(stepCount), state: rules.reset(nextKey) };
    write(replaceRows(done, fresh, { key, stepCount, state }));
    return { next: { observation, reward, terminated, truncated, done }, info };
  };
  const tidily = <T>(body: () => T): T => tf.tidy(body as () => tf.TensorContainer) as T;
  const close = (): void => void mapTensors(variables, (variable) => variable.isDisposed || variable.dispose());
  return {
    size,
    observation: () => tidily(() => observe(read(variables.state)) as SpecTensors<O>),
    isFirst: () => tidily(() => tf.equal(variables.stepCount, integers(0))),
    stepCount: () => read(variables.stepCount),
    step: (action) => tidily(() => step(action as Tensors)),
    saveState: () => ({ ...settings, arrays: toArrays(variables) as State }),
    restoreState(state) {
      const owner = 'a batch of tensor environments';
      const saved = new StateReader(owner, state, [...Object.keys(settings), 'arrays']);
      for (const [name, value] of Object.entries(settings)) saved.expect(name, value);
      const arrays = toArrays(variables) as Fields;
      statefulArrays(owner, arrays).restoreState(saved.record('arrays'));
      tf.tidy(() => write(toTensors(arrays) as Contents));
    },
    close,
    [Symbol.dispose]: close,
  };
}
