import type { BoardCells } from '../../model/inputs/board-cells.js';
import type { BoardInput, CellActions } from '../../model/inputs/settings.js';
import { best, type Sample } from './sample.js';

/* Finds whether the actions belong to the cells of a board, and how they are numbered: an action changes its own cell. */

/** A board may have so many actions after those of its cells, such as passing. */
const EXTRA_ACTIONS = 2;
const MOST_KINDS = 4;
/** An action's cell must change at least so many times as often as any cell does. */
const CLEAR = 1.5;
const STEPS = { counted: 2000, leastChanges: 20 };

const ORDERS: readonly CellActions['order'][] = [
  ['row', 'column', 'kind'],
  ['column', 'row', 'kind'],
  ['kind', 'row', 'column'],
  ['kind', 'column', 'row'],
];

function actedCell(action: number, { kinds, order }: CellActions, { height, width }: BoardCells): number {
  const sizes = { row: height, column: width, kind: kinds };
  const at = { row: 0, column: 0, kind: 0 };
  let rest = action;
  for (const axis of order.toReversed()) {
    at[axis] = rest % sizes[axis];
    rest = Math.floor(rest / sizes[axis]);
  }
  return at.row * width + at.column;
}

export function cellActions(sample: Sample, cells: BoardCells): BoardInput['actions'] {
  const { count = 0, taken = [] } = sample.choices ?? {};
  const kinds = Math.floor(count / cells.count);
  if (kinds < 1 || kinds > MOST_KINDS || count % cells.count > EXTRA_ACTIONS) return undefined;
  const readers = cells.channels.map((_, channel) =>
    [sample.observation, sample.next].map((observation) => cells.reader(observation, channel)),
  );
  const changes = (step: number, cell: number): boolean =>
    readers.some(([before, after]) => before(step, cell) !== after(step, cell));
  const steps = sample.someSteps(STEPS.counted).filter((step) => taken[step] < kinds * cells.count);
  let byChance = 0;
  for (const step of steps)
    for (let cell = 0; cell < cells.count; cell++) byChance += Number(changes(step, cell)) / cells.count;
  const order = best(
    ORDERS,
    (own) => steps.filter((step) => changes(step, actedCell(taken[step], { kinds, order: own }, cells))).length,
    CLEAR * byChance + STEPS.leastChanges,
  );
  if (kinds === 1 && order !== ORDERS[1]) return true;
  return order && { kinds, order };
}
