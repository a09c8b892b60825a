import {
  parseOptions,
  schema,
  TensorDict,
  UsageError,
  zeros,
  type Fields,
  type NdArray,
  type Spec,
  type StepPosition,
  type Transition,
} from '@rl/tensor';
import { bytesPerElement, leafSpecs } from '@rl/tensor/internal';

/** An observation or an action: an array, or a record of them. */
export type Values = NdArray | Fields;

/** What a dataset's rows hold: the same as a collector's. `streamId` is 0, and `episodeId` counts from 0. */
export type DatasetRows = Transition<Values, Values> & StepPosition;

/** Options of {@link Dataset.batches}. */
export interface BatchesOptions {
  /** The most rows in a batch. The default keeps a batch to about 8 MB. */
  readonly batchSize?: number;
}

/** Recorded transitions, in the environment's own units. */
export interface Dataset extends AsyncIterable<TensorDict<DatasetRows>>, Disposable {
  readonly format: 'minari' | 'hdf5' | 'npz';
  /** Only Minari and `playRecorder` record bounds and discrete spaces; for other files these give just the shapes and dtypes. */
  readonly observation: Spec;
  readonly action: Spec;
  /** The number of transitions, which is the capacity that holds them all. */
  readonly steps: number;
  readonly episodes: number;
  /** The id of the environment, if the dataset names one. */
  readonly envId?: string;
  /** Every transition in order, as batches of shape `[rows]` that the caller owns. Iterating the dataset does this. */
  batches(options?: BatchesOptions): AsyncGenerator<TensorDict<DatasetRows>, void, undefined>;
  /** Closes the file. It may be called twice. */
  close(): void;
}

/** What a format provides. */
export interface Source extends Omit<Dataset, 'batches' | typeof Symbol.asyncIterator | typeof Symbol.dispose> {
  read(batchSize: number): AsyncIterable<TensorDict<DatasetRows>>;
}

/** Consecutive transitions, before the keys that can be derived. */
export interface Steps {
  readonly observation: Values;
  readonly action: Values;
  readonly nextObservation: Values;
  readonly reward: Float32Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
}

const BATCH_BYTES = 2 ** 23;
/** The reward, the flags and the position. */
const OTHER_BYTES = 32;

/** Returns a function that turns each next run of a dataset's steps into rows, and numbers the episodes. */
export function rowMaker(): (steps: Steps) => TensorDict<DatasetRows> {
  let [episode, step] = [0, 0];
  return ({ observation, action, nextObservation, reward, terminated, truncated }) => {
    const shape = [reward.length, 1];
    const [streamId, episodeId, stepCount] = [0, 1, 2].map(() => zeros(shape, 'float64'));
    const [isFirst, done] = [0, 1].map(() => zeros(shape, 'bool'));
    for (let row = 0; row < reward.length; row++) {
      episodeId.data[row] = episode;
      stepCount.data[row] = step;
      isFirst.data[row] = Number(step === 0);
      done.data[row] = terminated[row] | truncated[row];
      [episode, step] = done.data[row] ? [episode + 1, 0] : [episode, step + 1];
    }
    const next = {
      observation: nextObservation,
      reward: { shape, dtype: 'float32', data: reward },
      terminated: { shape, dtype: 'bool', data: terminated },
      truncated: { shape, dtype: 'bool', data: truncated },
      done,
    } as const;
    return new TensorDict({ observation, action, next, streamId, episodeId, stepCount, isFirst }, [reward.length]);
  };
}

const BATCH_OPTIONS = { batchSize: schema.optional(schema.count) };

/** Adds what all formats do alike. */
export function datasetOf(path: string, { read, close, ...description }: Source): Dataset {
  const bytesOf = (spec: Spec): number =>
    leafSpecs(spec).reduce((sum, [, leaf]) => sum + leaf.size * bytesPerElement(leaf.dtype), 0);
  const rowBytes = 2 * bytesOf(description.observation) + bytesOf(description.action) + OTHER_BYTES;
  let isClosed = false;
  const checkOpen = (): void => {
    if (isClosed) throw new UsageError(`The dataset ${path} is closed.`);
  };
  const dataset: Dataset = {
    ...description,
    async *batches(options = {}) {
      const { batchSize = Math.ceil(BATCH_BYTES / rowBytes) } = parseOptions('batches', BATCH_OPTIONS, options);
      checkOpen();
      for await (const batch of read(batchSize)) {
        if (batch.size > 0) yield batch;
        checkOpen();
      }
    },
    close() {
      if (!isClosed) close();
      isClosed = true;
    },
    [Symbol.asyncIterator]: () => dataset.batches(),
    [Symbol.dispose]: () => dataset.close(),
  };
  return dataset;
}
