import type { BoardCells } from '../../model/inputs/board-cells.js';
import type { BoardInput, Entry } from '../../model/inputs/settings.js';
import { tally } from './cell-codes.js';
import { best, CONTROLLED, type Locate, type Sample } from './sample.js';
import { plainEntries } from './entries.js';

/* Finds the player of a board: what is nearly always there, keeps its size, and moves as the actions say. */

type Player = Required<BoardInput>['player'];
type Candidate = { readonly player: Player; readonly locate: Locate };

/** A player covers at most so many cells, and the same number in at least this share of the steps. */
const BODY = { cells: 6, share: 0.8 };
/** About so many steps show how often a code occurs. */
const COUNTED_STEPS = 2000;

function markedCells(cells: BoardCells, channel: number, codes: readonly number[]): Locate {
  return (observation) => {
    const read = cells.reader(observation, channel);
    return (step) => {
      const sums = [0, 0];
      let count = 0;
      for (let cell = 0; cell < cells.count; cell++) {
        if (!codes.includes(read(step, cell))) continue;
        sums[0] += Math.floor(cell / cells.width);
        sums[1] += cell % cells.width;
        count++;
      }
      return count > 0 ? sums.map((sum) => sum / count) : undefined;
    };
  };
}

/** A player may have several codes, such as one for each direction. No two of them are then on the board at once. */
function byCodes(sample: Sample, cells: BoardCells, channel: number, codes: readonly number[]): Candidate[] {
  const read = cells.reader(sample.observation, channel);
  const every = Math.ceil(sample.steps / COUNTED_STEPS);
  const steps = Math.floor(sample.steps / every);
  const counts = new Map(codes.slice(1).map((code) => [code, new Uint16Array(steps)]));
  for (let i = 0; i < steps; i++) {
    for (let cell = 0; cell < cells.count; cell++) {
      const own = counts.get(read(i * every, cell));
      if (own) own[i]++;
    }
  }
  const small = [...counts].filter(([, own]) => own.some(Boolean) && own.every((count) => count <= BODY.cells));
  const found = new Map<string, Candidate>();
  for (const [first, firstCounts] of small) {
    const own = [first];
    let total = firstCounts;
    for (const [code, more] of small) {
      if (more.some((count, i) => count > 0 && total[i] > 0)) continue;
      own.push(code);
      total = total.map((count, i) => count + more[i]);
    }
    const sizes = [...tally(steps, (i) => total[i])!];
    if (!sizes.some(([size, times]) => size > 0 && times >= BODY.share * steps)) continue;
    own.sort((a, b) => a - b);
    found.set(own.join(), { player: { channel, codes: own }, locate: markedCells(cells, channel, own) });
  }
  return [...found.values()];
}

/** Two neighbouring numbers of the observation that are always a row and a column of the board. */
function byCoordinates(sample: Sample, cells: BoardCells): Candidate[] {
  const entries = plainEntries(sample);
  const values = (entry: Entry): ((step: number) => number) =>
    entries.find((other) => other.entry === entry)!.reader(sample.observation);
  const fits = (entry: Entry, side: number): boolean => {
    const seen = tally(sample.steps, values(entry));
    return seen !== undefined && [...seen.keys()].every((x) => Number.isInteger(x) && x >= 0 && x < side);
  };
  // The player stands on few kinds of cell. Read the wrong way round, the coordinates meet more.
  const sameness = (player: Record<'row' | 'column', Entry>): number => {
    const [row, column] = [values(player.row), values(player.column)];
    const kinds = cells.channels.flatMap((_, channel) => {
      const read = cells.reader(sample.observation, channel);
      return [...(tally(sample.steps, (step) => read(step, row(step) * cells.width + column(step)))?.values() ?? [])];
    });
    return kinds.reduce((sum, times) => sum + times ** 2, 0);
  };
  return entries.slice(1).flatMap((second, i) => {
    const first = entries[i];
    const orders = [
      { column: first.entry, row: second.entry },
      { row: first.entry, column: second.entry },
    ].filter(({ row, column }) => fits(row, cells.height) && fits(column, cells.width));
    const player = best(orders, sameness);
    const locate: Locate = (observation) => {
      const readers = [first, second].map(({ reader }) => reader(observation));
      return (step) => readers.map((read) => read(step));
    };
    return player ? [{ player, locate }] : [];
  });
}

export function boardPlayer(sample: Sample, cells: BoardCells, codes: BoardInput['codes']): Player | undefined {
  const candidates = [
    ...codes.flatMap((own, channel) => byCodes(sample, cells, channel, own)),
    ...byCoordinates(sample, cells),
  ];
  return best(candidates, ({ locate }) => sample.control(locate), CONTROLLED)?.player;
}
