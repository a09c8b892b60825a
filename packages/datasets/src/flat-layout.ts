import { binary, composite, unbounded, UsageError, type Spec, type TensorDict, type Tree } from '@rl/tensor';
import { formatShape, isSpec, leafSpecs, sameShape, sizeOf } from '@rl/tensor/internal';
import { rowMaker, type DatasetRows, type Source } from './dataset.js';
import type { RecordedSpecs } from './recorded-specs.js';
import { ELEMENT_TYPES, nest, type StoredArray } from './stored-array.js';
import { scalarReader, ValuesReader, type Part } from './values-reader.js';

/** A file of named arrays. */
export interface ArrayFile {
  readonly path: string;
  /** Levels are joined by slashes. */
  readonly keys: readonly string[];
  /** Only in a file of `playRecorder`. */
  readonly specs?: RecordedSpecs;
  array(key: string): Promise<StoredArray> | StoredArray;
  close(): void;
}

/** How a row ends its episode. */
const [TERMINATED, TRUNCATED] = [1, 2];
/** The row's next observation was not recorded and would be needed. */
const UNUSABLE = 4;
const FLAG_ROWS_AT_ONCE = 2 ** 16;

/** The arrays of the layout. Each has one row a step. */
interface Arrays {
  readonly observations: readonly Part[];
  readonly nextObservations?: readonly Part[];
  readonly actions: readonly Part[];
  readonly rewards: StoredArray;
  readonly terminals: StoredArray;
  readonly timeouts?: StoredArray;
}

/** Reads D4RL's layout, in which all episodes lie one after another in the same arrays. */
export async function readFlatLayout(file: ArrayFile, format: Source['format'], maxSteps?: number): Promise<Source> {
  const arrays = await findArrays(file);
  const endings = await readEndings(arrays, maxSteps);
  let [steps, episodes] = [0, 0];
  for (const ending of endings) {
    if (ending !== UNUSABLE) [steps, episodes] = [steps + 1, episodes + Number(ending !== 0)];
  }
  const found = { observation: specOf(arrays.observations), action: specOf(arrays.actions) };
  const specs = file.specs ?? found;
  for (const key of ['observation', 'action'] as const) {
    if (layoutOf(specs[key]) !== layoutOf(found[key]))
      throw new UsageError(`${file.path} is damaged: its ${key} is ${found[key]}, but its specs say ${specs[key]}.`);
  }
  const read = (batchSize: number): AsyncIterable<TensorDict<DatasetRows>> => readRows(arrays, endings, batchSize);
  return { format, ...specs, steps, episodes, read, close: () => file.close() };
}

async function findArrays(file: ArrayFile): Promise<Arrays> {
  const missing = (key: string): never => {
    const found = file.keys.slice(0, 12).join(', ') || 'nothing';
    throw new UsageError(`${file.path} is not a dataset of transitions: it lacks "${key}". It has ${found}.`);
  };
  const scalars = async (...names: string[]): Promise<StoredArray | undefined> => {
    const key = names.find((name) => file.keys.includes(name));
    const array = key === undefined ? undefined : await file.array(key);
    if (!array || (array.shape.length > 0 && sizeOf(array.shape.slice(1)) === 1)) return array;
    throw new UsageError(`${array.name} is ${formatShape(array.shape)}, but must have one number for each step.`);
  };
  const parts = async (name: string): Promise<Part[] | undefined> => {
    const keys = file.keys.includes(name) ? [name] : file.keys.filter((key) => key.startsWith(`${name}/`)).sort();
    const found = [];
    for (const key of keys) {
      const array = await file.array(key);
      found.push({
        path: key.split('/').slice(1),
        array,
        dtype: ELEMENT_TYPES[array.type][1],
        shape: array.shape.slice(1),
      });
    }
    return found.length > 0 ? found : undefined;
  };
  const observations = (await parts('observations')) ?? missing('observations');
  const actions = (await parts('actions')) ?? missing('actions');
  const rewards = (await scalars('rewards')) ?? missing('rewards');
  const terminals = (await scalars('terminals', 'terminations')) ?? missing('terminals');
  const timeouts = await scalars('timeouts', 'truncations');
  const later = await parts('next_observations');

  const all = [...observations, ...actions, ...(later ?? [])].map(({ array }) => array);
  const odd = [...all, terminals, timeouts].find((array) => array && array.shape[0] !== rewards.shape[0]);
  if (odd) throw new UsageError(`${odd.name} is ${formatShape(odd.shape)}, but there are ${rewards.shape[0]} rewards.`);
  const isAlike = (part: Part, i: number): boolean =>
    part.path.join('/') === observations[i].path.join('/') && sameShape(part.shape, observations[i].shape);
  if (later && !(later.length === observations.length && later.every(isAlike))) {
    throw new UsageError(`${file.path}: "next_observations" and "observations" differ in their keys or shapes.`);
  }
  const nextObservations = later?.map((part, i) => ({ ...part, dtype: observations[i].dtype }));
  return { observations, nextObservations, actions, rewards, terminals, timeouts };
}

async function readEndings(
  { terminals, timeouts, nextObservations }: Arrays,
  maxSteps = Infinity,
): Promise<Uint8Array> {
  const endings = new Uint8Array(terminals.shape[0]);
  for (const [array, ending] of [
    [terminals, TERMINATED],
    [timeouts, TRUNCATED],
  ] as const) {
    if (!array) continue;
    const reader = scalarReader(array, 'bool');
    try {
      for (let first = 0; first < endings.length; first += FLAG_ROWS_AT_ONCE) {
        const [flags] = await reader.read(Math.min(FLAG_ROWS_AT_ONCE, endings.length - first));
        for (let i = 0; i < flags.length; i++) endings[first + i] |= flags[i] * ending;
      }
    } finally {
      reader.close();
    }
  }
  for (let row = 0, length = 1; row < endings.length; row++, length++) {
    if (length === maxSteps || (row === endings.length - 1 && endings[row] === 0)) endings[row] |= TRUNCATED;
    if (endings[row] === 0) continue;
    // The row after a time limit is a reset, so the episode has to end one step sooner.
    if (endings[row] === TRUNCATED && !nextObservations) {
      endings[row] = UNUSABLE;
      if (length > 1) endings[row - 1] = TRUNCATED;
    }
    length = 0;
  }
  return endings;
}

async function* readRows(
  arrays: Arrays,
  endings: Uint8Array,
  batchSize: number,
): AsyncIterable<TensorDict<DatasetRows>> {
  const [observations, actions] = [arrays.observations, arrays.actions].map((parts) => new ValuesReader(parts));
  const recordedNext = arrays.nextObservations && new ValuesReader(arrays.nextObservations);
  const rewards = scalarReader(arrays.rewards, 'float32');
  const toRows = rowMaker();
  try {
    for (let first = 0; first < endings.length; first += batchSize) {
      const ends = endings.subarray(first, first + batchSize);
      const rows = Array.from(ends.keys()).filter((row) => ends[row] !== UNUSABLE);
      const seen = await observations.readOverlapping(Math.min(ends.length + 1, endings.length - first));
      const [reward] = await rewards.read(ends.length);
      // Nothing is bootstrapped after a termination, so where that observation is unknown the last one stands in.
      const following = rows.map((row) => (ends[row] & TERMINATED ? row : row + 1));
      yield toRows({
        observation: observations.pick(seen, rows),
        action: actions.pick(await actions.read(ends.length), rows),
        nextObservation: recordedNext
          ? recordedNext.pick(await recordedNext.read(ends.length), rows)
          : observations.pick(seen, following),
        reward: Float32Array.from(rows, (row) => reward[row]),
        terminated: Uint8Array.from(rows, (row) => Number((ends[row] & TERMINATED) !== 0)),
        truncated: Uint8Array.from(rows, (row) => Number((ends[row] & TRUNCATED) !== 0)),
      });
    }
  } finally {
    for (const reader of [observations, actions, recordedNext, rewards]) reader?.close();
  }
}

/** The keys, dtypes and shapes of a spec, as text to compare. */
function layoutOf(spec: Spec): string {
  const leaves = leafSpecs(spec).map(([path, { dtype, shape }]) => JSON.stringify([path, dtype, shape]));
  return leaves.sort().join();
}

function specOf(parts: readonly Part[]): Spec {
  const compose = (entry: Spec | Tree<Spec>): Spec =>
    isSpec(entry)
      ? entry
      : composite(Object.fromEntries(Object.entries(entry).map(([key, inner]) => [key, compose(inner)])));
  return compose(
    nest<Spec>(
      parts.map(({ path, dtype, shape }) => [path, dtype === 'bool' ? binary({ shape }) : unbounded({ shape, dtype })]),
    ),
  );
}
