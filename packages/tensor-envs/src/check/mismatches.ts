import * as tf from '@tensorflow/tfjs-core';
import { describeValue } from '@rl/envs/internal';
import type { Path, Shape, Spec } from '@rl/tensor';
import { formatPath, isRecord, sameShape } from '@rl/tensor/internal';
import { rowType, type RowType } from '../trees.js';

/** How a value differs from what it must be. */
export interface Mismatch {
  /** What is wrong and what to do, without the last full stop. */
  readonly text: string;
  /** The tensor at fault, if there is one. */
  readonly tensor?: tf.Tensor;
}

const isTensor = (value: unknown): value is tf.Tensor => value instanceof tf.Tensor;

const isPlainRecord = (value: unknown): value is Record<string, unknown> => isRecord(value) && !isTensor(value);

const describeType = (dtype: string, shape: readonly (number | string)[]): string => `${dtype} [${shape.join(', ')}]`;

function describe(value: unknown, count: number): string {
  if (!isTensor(value)) return value === undefined ? 'missing' : describeValue(value);
  return describeType(
    value.dtype,
    value.shape.map((size) => (size === count ? 'count' : size)),
  );
}

const hasRows = (x: tf.Tensor, count: number, shape: Shape): boolean => sameShape(x.shape, [count, ...shape]);

function rowMismatch(type: RowType, because: string, value: unknown, path: Path, count: number): Mismatch | undefined {
  const wanted = describeType(type.dtype, ['count', ...type.shape]);
  const text = `${formatPath(path)} is ${describe(value, count)}, but ${because} ${wanted}`;
  if (!isTensor(value)) return { text: `${text}. Give a tensor with a row for each environment` };
  if (value.dtype !== type.dtype) return { text: `${text}. Use tf.cast(x, '${type.dtype}')`, tensor: value };
  if (hasRows(value, count, type.shape)) return undefined;
  return { text: `${text}. Give it that shape, on every step`, tensor: value };
}

function recordMismatch(
  keys: readonly string[],
  because: string,
  value: unknown,
  path: Path,
  count: number,
): Mismatch | undefined {
  const wanted = `${because} a record with the keys ${keys.join(', ')}`;
  if (!isPlainRecord(value)) return { text: `${formatPath(path)} is ${describe(value, count)}, but ${wanted}` };
  const extra = Object.keys(value).find((key) => !keys.includes(key));
  if (extra === undefined) return undefined;
  const tensor = isTensor(value[extra]) ? value[extra] : undefined;
  return { text: `${formatPath(path)} has the key ${extra}, but ${wanted}. Add it there, or leave it out`, tensor };
}

function firstOf<T>(entries: Record<string, T>, find: (entry: T, key: string) => Mismatch | undefined) {
  return Object.entries(entries).reduce<Mismatch | undefined>((found, [key, x]) => found ?? find(x, key), undefined);
}

/** Unless `value` holds `count` rows of a spec. */
export function specMismatch(spec: Spec, value: unknown, path: Path, count: number): Mismatch | undefined {
  const because = 'its spec needs';
  if (spec.kind !== 'composite') return rowMismatch(rowType(spec), because, value, path, count);
  return (
    recordMismatch(Object.keys(spec.entries), because, value, path, count) ??
    firstOf(spec.entries, (entry, key) => specMismatch(entry, Object(value)[key], [...path, key], count))
  );
}

/** Unless `value` is a record of tensors that each have `count` rows. */
export function firstStateMismatch(value: unknown, path: Path, count: number): Mismatch | undefined {
  if (isPlainRecord(value)) return firstOf(value, (entry, key) => firstStateMismatch(entry, [...path, key], count));
  const text = `${formatPath(path)} is ${describe(value, count)}`;
  const tensor = isTensor(value) ? value : undefined;
  if (path.length === 1) return { text: `${text}. Return a record of tensors, such as { position }`, tensor };
  if (tensor?.shape[0] === count) return undefined;
  return { text: `${text}. Give a tensor with a row for each environment, such as tf.zeros([count])`, tensor };
}

/** Unless `value` has the keys, dtypes and shapes of the state that `reset` gave. */
export function stateMismatch(first: unknown, value: unknown, path: Path, count: number): Mismatch | undefined {
  const because = 'reset gave';
  if (isTensor(first)) {
    return rowMismatch(
      { dtype: first.dtype as RowType['dtype'], shape: first.shape.slice(1) },
      because,
      value,
      path,
      count,
    );
  }
  const entries = first as Record<string, unknown>;
  return (
    recordMismatch(Object.keys(entries), because, value, path, count) ??
    firstOf(entries, (entry, key) => stateMismatch(entry, Object(value)[key], [...path, key], count))
  );
}

function scalarMismatch(value: unknown, path: Path, count: number, isFlag = false): Mismatch | undefined {
  const text = `${formatPath(path)} is ${describe(value, count)}`;
  if (!isTensor(value)) {
    const example = isFlag ? "tf.zeros([count], 'bool')" : 'tf.ones([count])';
    return { text: `${text}. Give a tensor with a value for each environment, such as ${example}` };
  }
  if (!hasRows(value, count, []) && !hasRows(value, count, [1]))
    return { text: `${text}. Give one value for each environment, as [count] or [count, 1]`, tensor: value };
  if (!isFlag || value.dtype === 'bool') return undefined;
  return { text: `${text}. Give a bool tensor, such as the result of tf.greater`, tensor: value };
}

const STEP_KEYS = ['state', 'reward', 'terminated', 'truncated', 'info'];

/** Unless `result` is a `TensorStep` from a state like `first`. */
export function stepMismatch(first: unknown, result: unknown, count: number): Mismatch | undefined {
  const fix = 'Return { state, reward, terminated }, and truncated and info if you need them';
  if (!isPlainRecord(result)) return { text: `its result is ${describe(result, count)}. ${fix}` };
  const extra = Object.keys(result).find((key) => !STEP_KEYS.includes(key));
  if (extra !== undefined) return { text: `its result has the unknown key ${extra}. ${fix}` };
  const { state, reward, terminated, truncated, info = {} } = result;
  if (!isPlainRecord(info)) return { text: `info is ${describe(info, count)}. Give a record, such as { success }` };
  return (
    stateMismatch(first, state, ['state'], count) ??
    scalarMismatch(reward, ['reward'], count) ??
    scalarMismatch(terminated, ['terminated'], count, true) ??
    (truncated === undefined ? undefined : scalarMismatch(truncated, ['truncated'], count, true)) ??
    firstOf(info, (entry, name) => scalarMismatch(entry, ['info', name], count))
  );
}
