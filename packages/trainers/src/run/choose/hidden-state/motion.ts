import type { Column, Columns } from './columns.js';
import { halves, percent, recall, shareExplained, type Margin } from './held-out.js';
import { isInside, rowsWhere, type History } from './history.js';
import { dot, Regression } from './regression.js';
import { grow, leavesBy, predictions, type Growth } from './trees.js';

/* A position is shown without its speed: its last change predicts its next, and nothing in the present does. */

/** Wide, because the last change also stands in for whatever the trees fail to learn of the present. */
const MARGIN: Margin = { unexplained: 0.5, explained: 0.6 };
const TREES: Growth = { depth: 9, leastRows: 4, mustBeClear: true };
/** The least correlation of successive changes. */
const SMOOTH = 0.5;
const CANDIDATES = 3;
/** The most columns whose products are tried. */
const MOST_FACTORS = 8;
/** The rows of a regression: at most so many, at most so many times the columns squared, and at least so many a column. */
const ROWS = { most: 6000, work: 12_000_000, perColumn: 8 };

/** A column's changes, and the rows in which neither the last nor the next is a jump, such as a new serve. */
function changesOf(history: History, { values }: Column, end: number): { change: Float64Array; rows: Int32Array } {
  const change = new Float64Array(values.length);
  for (let row = 0; row < end - 1; row++) change[row] = history.age[row + 1] > 0 ? values[row + 1] - values[row] : 0;
  const sizes = change.subarray(0, 1000).map(Math.abs).filter(Boolean).sort();
  const jump = 4 * sizes[Math.floor(0.8 * sizes.length)];
  const isSteady = (row: number): boolean => Math.abs(change[row]) < jump && Math.abs(change[row - 1]) < jump;
  return { change, rows: rowsWhere(end - 1, (row) => isInside(history, row) && isSteady(row)) };
}

/** The values of some rows, or of the rows `back` steps before them, less their mean. */
function centred(values: ArrayLike<number>, rows: Int32Array, back = 0): Float64Array {
  const result = new Float64Array(rows.length);
  let mean = 0;
  for (let i = 0; i < rows.length; i++) mean += (result[i] = values[rows[i] - back]) / rows.length;
  for (let i = 0; i < rows.length; i++) result[i] -= mean;
  return result;
}

function correlation(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

const products = (vectors: readonly Float64Array[]): Float64Array[] =>
  vectors.flatMap((one, i) => vectors.slice(0, i).map((other) => one.map((value, at) => value * other[at])));

/** The present gets a linear model, which finds the speed in a stack of frames, products for rotations, and trees. */
function explainedByLastChange(
  history: History,
  { present, rows: all }: Columns,
  change: Float64Array,
  rows: Int32Array,
): number | undefined {
  const [fitted, heldOut] = halves(history, rows);
  const order = Int32Array.from([...fitted, ...heldOut]);
  const changes = centred(change, order);
  const predict = (regression: Regression): Float64Array => {
    const byRow = new Float64Array(all);
    regression.residual(changes).forEach((left, i) => (byRow[order[i]] = change[order[i]] - left));
    return byRow;
  };
  const fitTrees = (target: Float64Array): Float64Array =>
    predictions(grow(leavesBy(history.move, fitted, heldOut, target), target, present, TREES), all);
  const inputs = present.map(({ values }) => centred(values, order));
  const regression = new Regression(fitted.length).with([new Float64Array(order.length).fill(1), ...inputs]);
  const linear = predict(regression);
  const corrected = fitTrees(change.map((value, row) => value - linear[row])).map((value, row) => value + linear[row]);
  const quadratic = inputs.length <= MOST_FACTORS ? [predict(regression.with(products(inputs)))] : [];
  const plain = [linear, ...quadratic, corrected, fitTrees(change), recall(history, fitted, change, corrected)];
  const past = predict(regression.with([centred(change, order, 1)]));
  return shareExplained(history, { target: change, heldOut, present: plain, past: [past] }, [MARGIN]);
}

/** Tests the few numbers that move most smoothly without another number that moves as they do. */
export function missingSpeed(history: History, columns: Columns): string | undefined {
  const width = columns.present.length;
  const end = Math.min(columns.rows, ROWS.most, Math.floor(ROWS.work / width ** 2));
  const candidates = columns.observation.flatMap((column) => {
    const { change, rows } = changesOf(history, column, end);
    if (rows.length < ROWS.perColumn * width) return [];
    const next = centred(change, rows);
    const smoothness = correlation(next, centred(change, rows, 1));
    if (smoothness < SMOOTH) return [];
    const shown = Math.max(...columns.present.map(({ values }) => correlation(next, centred(values, rows)) ** 2));
    return [{ name: column.name, change, rows, promise: smoothness ** 2 - shown }];
  });
  const promising = candidates.filter(({ promise }) => promise > 0).sort((a, b) => b.promise - a.promise);
  for (const { name, change, rows } of promising.slice(0, CANDIDATES)) {
    const share = explainedByLastChange(history, columns, change, rows);
    if (share !== undefined)
      return `The observation does not show how fast ${name} changes: the step before explains ${percent(share)} of what the present one cannot.`;
  }
  return undefined;
}
