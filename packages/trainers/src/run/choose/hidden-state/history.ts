import type { Collected } from '@rl/collectors';
import { Rng, type Fields, type NdArray, type TensorDict } from '@rl/tensor';
import { leavesOf } from '@rl/tensor/internal';

/** One array of each step: `size` numbers a row. */
export interface Part {
  readonly name: string;
  readonly size: number;
  readonly data: NdArray['data'];
}

/** Collected steps as rows, in which each episode's steps follow each other. */
export interface History {
  readonly rows: number;
  readonly observation: readonly Part[];
  readonly action: readonly Part[];
  readonly reward: ArrayLike<number>;
  readonly terminated: ArrayLike<number>;
  readonly stepCount: ArrayLike<number>;
  /** How many rows of its episode come before a row. */
  readonly age: Int32Array;
  /** The number of a row's episode. Long ones count as several, since a test needs many. */
  readonly episode: Int32Array;
  /** A number that two rows share if their observations are equal. */
  readonly view: Int32Array;
  /** The same for actions, of which continuous ones are told apart only roughly. */
  readonly move: Int32Array;
  /** The same for both together, exactly. */
  readonly situation: Int32Array;
}

/** The most rows, and the most numbers in their observations. */
const MOST = { rows: 20_000, numbers: 8_000_000 };
const LONGEST = 256;
/** With more actions than this, few steps share one. */
const MOST_MOVES = 32;

/** Numbers the different keys from 0. */
export function numbered(rows: number, keyAt: (row: number) => number): Int32Array {
  const numbers = new Map<number, number>();
  const result = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    const key = keyAt(row);
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    result[row] = numbers.get(key)!;
  }
  return result;
}

/** Numbers the different rows from 0, by a random weighted sum of their values. */
function numberedRows(parts: readonly Part[], rows: number): Int32Array {
  const rng = new Rng(0);
  const sums = new Float64Array(rows);
  for (const { size, data } of parts) {
    const weights = Float64Array.from({ length: size }, () => 1 + rng.uniform());
    for (let row = 0, at = 0; row < rows; row++) {
      let sum = 0;
      for (let i = 0; i < size; i++) sum += weights[i] * data[at++];
      sums[row] += sum;
    }
  }
  return numbered(rows, (row) => sums[row]);
}

/** Eight classes of actions, or fewer: by the quartiles of a single number, or by the halves of the first three. */
function roughMoves(parts: readonly Part[], rows: number): Int32Array {
  const numbers = parts.flatMap(({ size, data }) =>
    Array.from({ length: Math.min(size, 3) }, (_, i) => (row: number) => data[row * size + i]),
  );
  const classes = numbers.length === 1 ? 4 : 2;
  const moves = new Int32Array(rows);
  for (const valueAt of numbers.slice(0, 3)) {
    const sorted = Float64Array.from({ length: Math.min(rows, 1000) }, (_, row) => valueAt(row)).sort();
    const bounds = Array.from(
      { length: classes - 1 },
      (_, i) => sorted[Math.floor(((i + 1) * sorted.length) / classes)],
    );
    for (let row = 0; row < rows; row++) {
      moves[row] *= classes;
      for (const bound of bounds) if (valueAt(row) >= bound) moves[row]++;
    }
  }
  return moves;
}

/** Reads a batch of `[envs, time]`. Of large observations it takes only the first streams. */
export function readHistory(steps: TensorDict<Collected>): History {
  const { observation: observed, action: acted, next, isFirst, stepCount } = steps.fields;
  const partsIn = (fields: object): Part[] =>
    leavesOf(fields as Fields).map(([path, { data }]) => ({
      name: path.join('.'),
      size: data.length / steps.size,
      data,
    }));
  const observation = partsIn({ observation: observed });
  const action = partsIn({ action: acted });
  const width = observation.reduce((sum, { size }) => sum + size, 0);
  const rows = Math.min(steps.size, MOST.rows, Math.ceil(MOST.numbers / width));
  const time = isFirst.shape[1];
  const age = new Int32Array(rows);
  const episode = new Int32Array(rows);
  for (let row = 1; row < rows; row++) {
    const starts = row % time === 0 || isFirst.data[row] === 1;
    age[row] = starts ? 0 : age[row - 1] + 1;
    episode[row] = episode[row - 1] + Number(age[row] % LONGEST === 0);
  }
  const view = numberedRows(observation, rows);
  const exact = numberedRows(action, rows);
  return {
    rows,
    observation,
    action,
    reward: next.reward.data,
    terminated: next.terminated.data,
    stepCount: stepCount.data,
    age,
    episode,
    view,
    move: exact.includes(MOST_MOVES) ? roughMoves(action, rows) : exact,
    situation: numbered(rows, (row) => view[row] * rows + exact[row]),
  };
}

/** The rows below `end` that pass a test. */
export function rowsWhere(end: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(end);
  let count = 0;
  for (let row = 0; row < end; row++) if (passes(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Whether the rows before and after this one are of its episode. */
export const isInside = ({ age }: History, row: number): boolean => age[row] > 0 && age[row + 1] > 0;
