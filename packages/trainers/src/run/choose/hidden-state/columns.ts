import type { History, Part } from './history.js';

/** One number of the observation or the action, over the rows. */
export interface Column {
  readonly name: string;
  readonly values: Float32Array;
  /** The values in order, as levels below {@link LEVELS}. */
  readonly levels: Uint8Array;
}

/** The numbers of the first rows of a history that ever change. */
export interface Columns {
  readonly rows: number;
  readonly observation: readonly Column[];
  /** All that a policy without memory could go by: those, the action, and the time, which can be guessed. */
  readonly present: readonly Column[];
}

export const LEVELS = 32;
/** Wide observations get fewer rows, and with too few of those nothing can be fitted. */
const MOST_NUMBERS = 500_000;
const LEAST_ROWS = 1500;

/** The bounds are taken from the changes, since a cue may fill only a few rows. */
function toLevels(values: Float32Array): Uint8Array {
  const changes: number[] = [];
  for (let row = 0; row < values.length; row++) if (values[row] !== values[row - 1]) changes.push(values[row]);
  const sampled = Math.min(changes.length, 512);
  // The golden ratio keeps in step with no period.
  const sample =
    changes.length > sampled
      ? Array.from({ length: sampled }, (_, i) => changes[Math.floor(((i * 0.618034) % 1) * changes.length)])
      : changes;
  const distinct = Float32Array.from(new Set(sample)).sort();
  const count = Math.min(distinct.length, LEVELS);
  const bounds = new Float32Array(LEVELS).fill(Infinity);
  for (let i = 0; i < count; i++) bounds[i] = distinct[Math.floor((i * distinct.length) / count)];
  const levels = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    let level = 0;
    for (let step = LEVELS >> 1; step > 0; step >>= 1) if (values[row] >= bounds[level + step]) level += step;
    levels[row] = level;
  }
  return levels;
}

function changingColumns({ name, size, data }: Part, rows: number): Column[] {
  const columns: Column[] = [];
  for (let i = 0; i < size; i++) {
    const values = new Float32Array(rows);
    for (let row = 0; row < rows; row++) values[row] = data[row * size + i];
    if (values.some((value) => value !== values[0]))
      columns.push({ name: size === 1 ? name : `${name}[${i}]`, values, levels: toLevels(values) });
  }
  return columns;
}

/** Undefined if the observation is too wide. */
export function readColumns(history: History): Columns | undefined {
  const width = [...history.observation, ...history.action].reduce((sum, { size }) => sum + size, 0);
  const affordable = Math.floor(MOST_NUMBERS / width);
  if (affordable < LEAST_ROWS) return undefined;
  const rows = Math.min(history.rows, affordable);
  const observation = history.observation.flatMap((part) => changingColumns(part, rows));
  const time = { name: 'time', size: 1, data: Float32Array.from(history.stepCount) };
  const others = [...history.action, time].flatMap((part) => changingColumns(part, rows));
  return { rows, observation, present: [...observation, ...others] };
}
