import type { BoardCells } from '../../model/inputs/board-cells.js';
import type { BoardInput, BoardPlayer } from '../../model/inputs/settings.js';
import { tally } from './cell-codes.js';
import type { Candidate, Locate, Sample } from './sample.js';

/* What may be the player of a board, by what its cells hold. */

/** A player covers at most so many cells, and all of them in at least this share of the steps. */
const BODY = { cells: 10, share: 0.8 };
/** About so many steps show how often a code occurs. */
const COUNTED_STEPS = 2000;
/** Of more codes that could stand in for the player's, not every pair is tried. */
const MOST_PAIRED = 12;
/** A channel with fewer codes is not one of ages. */
const LEAST_AGES = 5;

/** A code of a channel, and the number of its cells in each counted step. */
interface Mark {
  readonly channel: number;
  readonly code: number;
  readonly counts: Uint16Array;
}

function countedMarks(sample: Sample, cells: BoardCells, channel: number, codes: readonly number[]): Mark[] {
  const read = cells.reader(sample.observation, channel);
  const steps = sample.someSteps(COUNTED_STEPS);
  const counts = new Map(codes.map((code) => [code, new Uint16Array(steps.length)]));
  steps.forEach((step, i) => {
    for (let cell = 0; cell < cells.count; cell++) {
      const own = counts.get(read(step, cell));
      if (own) own[i]++;
    }
  });
  return [...counts].map(([code, own]) => ({ channel, code, counts: own }));
}

function middle(cells: BoardCells, marks: readonly Mark[]): Locate {
  return (observation) => {
    const readers = marks.map(({ channel }) => cells.reader(observation, channel));
    return (step) => {
      const sums = [0, 0];
      let count = 0;
      marks.forEach(({ code }, i) => {
        for (let cell = 0; cell < cells.count; cell++) {
          if (readers[i](step, cell) !== code) continue;
          sums[0] += Math.floor(cell / cells.width);
          sums[1] += cell % cells.width;
          count++;
        }
      });
      return count > 0 ? sums.map((sum) => sum / count) : undefined;
    };
  };
}

/** Each of the marks in turn, unless it is ever on the board with one that came before. */
function exclusive(marks: readonly Mark[]): { own: Mark[]; total: Uint16Array } {
  const own: Mark[] = [];
  let total = new Uint16Array(marks[0].counts.length);
  for (const mark of marks) {
    if (mark.counts.some((count, i) => count > 0 && total[i] > 0)) continue;
    own.push(mark);
    total = total.map((count, i) => count + mark.counts[i]);
  }
  return { own, total };
}

/** The middle of something that grows, such as the body of a snake, is no place to look from. */
function keepsSize(total: Uint16Array): boolean {
  const sizes = tally(total.length, (i) => total[i])!;
  return sizes.get(Math.max(...sizes.keys()))! >= BODY.share * total.length;
}

/** In a view that is centred already, the actions move everything but the player. */
function staysInMiddle({ channel, code, counts }: Mark, cells: BoardCells, sample: Sample): boolean {
  const read = cells.reader(sample.next, channel);
  const isThere = (step: number): boolean => read(step, (cells.count - 1) / 2) === code;
  return (
    cells.count % 2 === 1 && counts.every((count) => count === 1) && sample.someSteps(COUNTED_STEPS).every(isThere)
  );
}

/** @param unseen - If the player's codes are all gone, it has most likely taken one of these. */
function asPlayer(own: readonly Mark[], unseen: readonly Mark[]): BoardPlayer {
  const codesIn = (marks: readonly Mark[], channel: number): number[] =>
    marks
      .filter((mark) => mark.channel === channel)
      .map(({ code }) => code)
      .sort((a, b) => a - b);
  const channels = [...new Set(own.map(({ channel }) => channel))].sort((a, b) => a - b);
  const anyOf = channels.map((channel) => ({ channel, codes: codesIn(own, channel) }));
  if (anyOf.length > 1) return { anyOf };
  const otherwise = codesIn(unseen, channels[0]);
  return { ...anyOf[0], ...(otherwise.length > 0 && { otherwise }) };
}

/** A player may have several codes or channels, such as one for each direction. No two are then on the board at once. */
export function byCodes(sample: Sample, cells: BoardCells, codes: BoardInput['codes']): Candidate[] {
  const marks = codes.flatMap((own, channel) => countedMarks(sample, cells, channel, own));
  const unseen = marks.filter(({ counts }) => !counts.some(Boolean));
  const small = marks.filter((mark) => !unseen.includes(mark) && mark.counts.every((count) => count <= BODY.cells));
  if (small.some((mark) => staysInMiddle(mark, cells, sample))) return [];
  const found = new Map<string, Candidate>();
  for (const first of small) {
    // An enemy may change its code just when the player does, so each stand-in gets its turn to come second.
    const others = small.filter((other) => exclusive([first, other]).own.length === 2);
    for (const second of [first, ...others.slice(1, MOST_PAIRED)]) {
      const { own, total } = exclusive([first, second, ...others]);
      const player = asPlayer(own, unseen);
      if (keepsSize(total)) found.set(JSON.stringify(player), { player, locate: middle(cells, own) });
    }
  }
  return [...found.values()];
}

/** The cells of a trail may hold how long they will last, so that its head is the one with the highest value. */
export function byHighest(sample: Sample, cells: BoardCells, codes: BoardInput['codes']): Candidate[] {
  return codes.flatMap(({ length }, channel) => {
    if (length > 0 && length < LEAST_AGES) return [];
    const locate: Locate = (observation) => {
      const read = cells.reader(observation, channel);
      return (step) => {
        let [highest, ties] = [0, 0];
        for (let cell = 1; cell < cells.count; cell++) {
          if (read(step, cell) > read(step, highest)) [highest, ties] = [cell, 0];
          else if (read(step, cell) === read(step, highest)) ties++;
        }
        return ties > 0 ? undefined : [Math.floor(highest / cells.width), highest % cells.width];
      };
    };
    // In a game of merging tiles the highest follows the actions too, but it is not always the only one.
    const isSingle = sample.someSteps(COUNTED_STEPS).every(locate(sample.observation));
    return isSingle ? [{ player: { highestOf: channel }, locate }] : [];
  });
}
