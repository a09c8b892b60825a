import type { Column, Columns } from './columns.js';
import { halves, recall, shareExplained, type Margin } from './held-out.js';
import { isInside, rowsWhere, type History } from './history.js';
import { grow, leavesBy, predictions, type Growth } from './trees.js';

/* The observation is a window onto a map: a step back brings into view what only the earlier observation told. */

const MARGIN: Margin = { unexplained: 0.3, explained: 0.7 };
const TREES: Growth = { depth: 9, leastRows: 2, mustBeClear: true };
const CANDIDATES = 3;
const LEAST_ROWS = 40;
const MOSTLY = 0.9;
/** The rows that are enough to pick the candidates. */
const GLANCE = 100;
/** A number that changes in more of the steps than this is a clock or noise, and does not tell that the player moved. */
const RESTLESS = 0.9;

/** The share of rows after which a column has the value that `source` had, `back` steps before the row. */
function agreement({ values }: Column, source: Column, rows: Int32Array, back: number): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (values[rows[i] + 1] === source.values[rows[i] - back]) count++;
  return count / rows.length;
}

/** The steps that follow a change of view, for each pair of the action before and their own. */
function rowsByActions(history: History, { rows, observation }: Columns): Int32Array[] {
  const inside = rowsWhere(rows - 1, (row) => isInside(history, row));
  const hasMoved = new Uint8Array(rows);
  for (const { values } of observation) {
    const changed = inside.filter((row) => values[row] !== values[row - 1]);
    if (changed.length < RESTLESS * inside.length) for (const row of changed) hasMoved[row] = 1;
  }
  const groups = new Map<number, number[]>();
  for (const row of inside) {
    if (!hasMoved[row]) continue;
    const key = history.move[row - 1] * rows + history.move[row];
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(row);
  }
  return [...groups.values()].filter(({ length }) => length >= LEAST_ROWS).map((group) => Int32Array.from(group));
}

/** The present learns from every step with that action, and is tested on those that go back. */
function isRecalled(history: History, { present, rows }: Columns, { values }: Column, stepsBack: Int32Array): boolean {
  const { age, move } = history;
  const [fitted] = halves(
    history,
    rowsWhere(rows - 1, (row) => age[row + 1] > 0 && move[row] === move[stepsBack[0]]),
  );
  const [, heldOut] = halves(history, stepsBack);
  const target = values.subarray(1);
  const trees = predictions(grow(leavesBy(move, fitted, heldOut, target), target, present, TREES), rows);
  const plain = [values, trees, recall(history, fitted, target, trees)];
  const before = values.map((_, row) => values[row - 1]);
  return shareExplained(history, { target, heldOut, present: plain, past: [before] }, [MARGIN]) !== undefined;
}

/** Tests the few numbers that go back to their earlier value, and are least like a copy of a present one. */
export function windowOntoMap(history: History, columns: Columns): string | undefined {
  const { observation } = columns;
  const candidates = rowsByActions(history, columns).flatMap((rows) => {
    const glance = rows.subarray(0, GLANCE);
    return observation.flatMap((column) => {
      const returns = agreement(column, column, glance, 1);
      if (returns < MOSTLY || agreement(column, column, rows, 0) > MOSTLY) return [];
      const copies = Math.max(...observation.map((source) => agreement(column, source, glance, 0)));
      return [{ column, rows, promise: returns - copies }];
    });
  });
  const promising = candidates.filter(({ promise }) => promise > 1 - MOSTLY).sort((a, b) => b.promise - a.promise);
  const found = promising.slice(0, CANDIDATES).find(({ column, rows }) => isRecalled(history, columns, column, rows));
  return (
    found &&
    `The observation shows only a part of the world: a step back brings into view (${found.column.name}) what only the earlier observation told.`
  );
}
