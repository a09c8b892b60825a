import {
  isNdArray,
  UsageError,
  type DType,
  type Fields,
  type NdArray,
  type Path,
  type Shape,
  type Spec,
} from '@rl/tensor';
import type { TensorDict } from '@rl/tensor';
import { describeArray, entryAt, formatPath, leafSpecs, sameShape } from '@rl/tensor/internal';
import { describeValue } from '../value-problem.js';
import type { Arrays } from './transform.js';

/** The array at a path of a batch. `shape` is that of one row. */
export function column(where: string, batch: TensorDict, path: Path, shape: Shape, dtype?: DType): NdArray {
  const array = entryAt(batch.fields, path);
  const wanted = [...batch.batchShape, ...shape];
  if (isNdArray(array) && sameShape(array.shape, wanted) && array.dtype === (dtype ?? array.dtype)) return array;
  const found = array === undefined ? 'missing' : describeValue(array);
  const needed = describeArray({ dtype: dtype ?? 'an array of', shape: wanted });
  throw new UsageError(`${where}: the batch's ${formatPath(path)} is ${found}; it must be ${needed}.`);
}

/** A per-step scalar that a batch may lack. */
export function optionalScalars(where: string, batch: TensorDict, path: Path): NdArray['data'] | undefined {
  return batch.has(path) ? column(where, batch, path, [1]).data : undefined;
}

/** The arrays of a spec under a path of a batch, depth first. */
export function columnsOf(where: string, batch: TensorDict, path: Path, spec: Spec): NdArray[] {
  return leafSpecs(spec, path).map(([leafPath, { shape, dtype }]) => column(where, batch, leafPath, shape, dtype));
}

/** The batch with another entry under `next`. */
export function withNext(batch: TensorDict, entries: Readonly<Record<string, Arrays>>): TensorDict {
  return batch.with({ next: { ...(batch.fields.next as Fields), ...entries } }) as TensorDict;
}

export function refuseSamples(name: string, why: string): never {
  throw new UsageError(`${name} works on an environment only: ${why}.`);
}
