import { LONGEST_SIDE, type BoardCells } from '../../model/inputs/board-cells.js';
import type { CellEntry } from '../../model/inputs/settings.js';
import { isNearlyWhole, ROUNDING, smallestGap, tally } from './cell-codes.js';
import { plainEntries, type Coordinate } from './entries.js';
import { best, type Candidate, type Locate, type Sample } from './sample.js';

/* What may be the player of a board, by the numbers beside it. */

/** At most this share of a coordinate's changes skip a cell. A direction that turns from 3 to 0 has more. */
const MOST_JUMPS = 0.18;
/** A wall fills at least one share of the board, and the player stands on it in at most another share of the steps. */
const WALL = { cells: 0.05, steps: 0.005 };
const COUNTED_STEPS = 2000;

/** A number of the observation, read as a row or a column. */
interface Axis {
  readonly entry: CellEntry;
  /** Whether its unit follows from its bounds alone. */
  readonly isGuessed: boolean;
  reader: Coordinate['reader'];
}

/** The unit of a number that moves from cell to cell, and its value in the first. */
function steppedScale(
  { reader }: Coordinate,
  side: number,
  sample: Sample,
): Pick<CellEntry, 'start' | 'unit'> | undefined {
  const counts = tally(sample.steps, reader(sample.observation), LONGEST_SIDE);
  const seen = [...(counts?.keys() ?? [])].sort((a, b) => a - b);
  if (!counts || seen[0] < 0) return undefined;
  if (seen.every((value) => Number.isInteger(value) && value < side)) return {};
  const unit = smallestGap(seen);
  const start = Math.max(seen[0] - unit * Math.floor(seen[0] / unit + ROUNDING), 0);
  const fits = seen.every((value) => isNearlyWhole((value - start) / unit) && (value - start) / unit < side - 0.5);
  return seen.length > 2 && fits ? { start, unit } : undefined;
}

/** The same for a number whose bounds are the edges of the board. */
function boundedScale(
  { entry }: Coordinate,
  side: number,
  { arrays }: Sample,
): Pick<CellEntry, 'start' | 'unit'> | undefined {
  const { spec } = arrays.named(entry.array);
  if (spec.kind !== 'bounded') return undefined;
  const unit = (spec.high[entry.index] - spec.low[entry.index]) / side;
  return unit > 0 && unit < Infinity ? { start: spec.low[entry.index] + unit / 2, unit } : undefined;
}

function asAxis(number: Coordinate, side: number, sample: Sample): Axis | undefined {
  const stepped = steppedScale(number, side, sample);
  const scale = stepped ?? boundedScale(number, side, sample);
  if (!scale) return undefined;
  const { start = 0, unit = 1 } = scale;
  const reader: Axis['reader'] = (observation) => {
    const read = number.reader(observation);
    return (step) => Math.min(Math.round((read(step) - start) / unit), side - 1);
  };
  const [before, after] = [sample.observation, sample.next].map(reader);
  const moves = sample.someSteps(COUNTED_STEPS).map((step) => Math.abs(after(step) - before(step)));
  const jumps = moves.filter((move) => move > 1).length;
  if (jumps > MOST_JUMPS * moves.filter(Boolean).length) return undefined;
  return { entry: { ...number.entry, ...scale }, isGuessed: !stepped, reader };
}

/** For each channel, how often the player stands on each code. */
function stoodOn(
  axes: Record<'row' | 'column', Axis>,
  cells: BoardCells,
  sample: Sample,
): (Map<number, number> | undefined)[] {
  const [row, column] = [axes.row, axes.column].map(({ reader }) => reader(sample.observation));
  return cells.channels.map((_, channel) => {
    const read = cells.reader(sample.observation, channel);
    return tally(sample.steps, (step) => read(step, row(step) * cells.width + column(step)));
  });
}

function avoidsWalls(axes: Record<'row' | 'column', Axis>, cells: BoardCells, sample: Sample): boolean {
  return stoodOn(axes, cells, sample).some((stood, channel) => {
    const read = cells.reader(sample.observation, channel);
    const codes = [...(tally(cells.count, (cell) => read(0, cell)) ?? [])];
    return codes.some(
      ([code, count]) =>
        stood && count >= WALL.cells * cells.count && (stood.get(code) ?? 0) <= WALL.steps * sample.steps,
    );
  });
}

/** Two neighbouring numbers of the observation that are always a row and a column of the board, in some unit. */
export function byCoordinates(sample: Sample, cells: BoardCells): Candidate[] {
  const numbers = plainEntries(sample).filter(({ entry }) => entry.array !== cells.arrays[0].name);
  const [rows, columns] = [cells.height, cells.width].map((side) =>
    numbers.map((number) => asAxis(number, side, sample)),
  );
  // The player stands on few kinds of cell. Read the wrong way round, the coordinates meet more.
  const sameness = (axes: Record<'row' | 'column', Axis>): number =>
    stoodOn(axes, cells, sample)
      .flatMap((stood) => [...(stood?.values() ?? [])])
      .reduce((sum, times) => sum + times ** 2, 0);
  return numbers.slice(1).flatMap((_, i) => {
    const orders = [
      [rows[i + 1], columns[i]],
      [rows[i], columns[i + 1]],
    ]
      .flatMap(([row, column]) => (row && column ? [{ row, column }] : []))
      .filter((axes) => !(axes.row.isGuessed || axes.column.isGuessed) || avoidsWalls(axes, cells, sample));
    const axes = best(orders, sameness);
    if (!axes) return [];
    const locate: Locate = (observation) => {
      const readers = [axes.row, axes.column].map(({ reader }) => reader(observation));
      return (step) => readers.map((read) => read(step));
    };
    return [{ player: { row: axes.row.entry, column: axes.column.entry }, locate }];
  });
}
