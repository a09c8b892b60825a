import { stripVTControlCharacters } from 'node:util';
import type { GameRules } from '@rl/envs';
import { observationWriter, type Referee } from '@rl/envs/internal';
import { RunningGame } from '@rl/search/internal';
import { KEYS, Rng, UsageError, type NdArray } from '@rl/tensor';
import { entryAt, formatPath, leafSpecs } from '@rl/tensor/internal';
import type { Inputs } from '@rl/trainers';
import { printable } from '../output.js';
import { boardIn, drawBoard, formatNumber, type Board, type MoveLabels } from './board.js';
import type { MoveNames } from './moves.js';

/** The lines that show what a player may see. `legal` are its moves, and none unless it is its turn. */
export type Picture = (state: object, player: number, legal: readonly number[]) => string[];

/** A board's moves may be followed by so many others, such as passing. */
const EXTRA_MOVES = 2;
const VIEW = [KEYS.observation, 'view'];

function described(rules: GameRules): Picture {
  return (state, player) => {
    const text: unknown = rules.describe!(state, player as 0);
    if (typeof text !== 'string') throw new UsageError(`The game's describe must return text; got ${typeof text}.`);
    return stripVTControlCharacters(text).trimEnd().replaceAll('\t', '  ').split(/\r?\n/).map(printable);
  };
}

/** Where on a board the first `count` moves belong. */
interface MovePlaces {
  readonly kind: keyof MoveLabels;
  readonly count: number;
  place(move: number): number;
}

/**
 * Which moves belong where on a board. That is read from the cells that each first move changes, since four moves on a
 * board of four columns may as well be directions.
 *
 * @param see - A copy of the board's array, as player 0 sees it.
 */
function movePlaces(
  referee: Referee,
  { height, width, planes, at }: Board,
  see: (state: object) => ArrayLike<number>,
): MovePlaces | undefined {
  const cells = Array.from({ length: height * width }, (_, cell) => cell);
  const start = (): RunningGame => new RunningGame(referee, new Rng(0));
  const before = see(start().state);
  const changedBy = (move: number): number[] => {
    const table = start();
    table.play(move);
    const after = see(table.state);
    const hasChanged = (cell: number): boolean =>
      Array.from({ length: planes }, (_, plane) => at(cell, plane)).some((i) => before[i] !== after[i]);
    return cells.filter(hasChanged);
  };
  const holds = (places: number, test: (move: number, changed: number[]) => boolean): boolean => {
    if (referee.moves < places || referee.moves > places + EXTRA_MOVES) return false;
    const tried = start()
      .legalMoves()
      .filter((move) => move < places);
    return tried.length > 0 && tried.every((move) => test(move, changedBy(move)));
  };
  const rowByRow = (move: number): number => move;
  const columnByColumn = (move: number): number => (move % height) * width + Math.floor(move / height);
  const order = [rowByRow, columnByColumn].find((cellOf) =>
    holds(cells.length, (move, changed) => changed.includes(cellOf(move))),
  );
  if (order) return { kind: 'byCell', count: cells.length, place: order };
  const isByColumn = holds(
    width,
    (move, changed) => changed.length > 0 && changed.every((cell) => cell % width === move),
  );
  return isByColumn ? { kind: 'byColumn', count: width, place: rowByRow } : undefined;
}

function labelsAt(places: MovePlaces | undefined, names: MoveNames, legal: readonly number[]): MoveLabels {
  if (!places) return {};
  const placed = legal.filter((move) => move < places.count);
  return { [places.kind]: new Map(placed.map((move) => [places.place(move), names.of(move)])) };
}

/** The arrays of a game's observation, which `look` fills with what a player sees. */
function viewOf(rules: GameRules, referee: Referee, inputs: Inputs) {
  const view = rules.observation.zeros([1]);
  const writer = observationWriter(rules.observation, view, VIEW);
  const look = (state: object, player: number): void => void writer.write(referee.observe(state, player), 0);
  const arrays = leafSpecs(rules.observation).map(([path, spec]) => {
    const { data } = entryAt(view, path) as NdArray;
    const input = inputs[formatPath([...VIEW, ...path])];
    const board = boardIn(spec, input?.as === 'board' ? input : undefined, rules.moves);
    const places = board && movePlaces(referee, board, (state) => (look(state, 0), data.slice()));
    return { path, data, board, places };
  });
  return { look, arrays };
}

/** The game's own text or, without one, the arrays of its observation. */
export function pictureFor(rules: GameRules, referee: Referee, names: MoveNames, inputs: Inputs = {}): Picture {
  if (rules.describe) return described(rules);
  const { look, arrays } = viewOf(rules, referee, inputs);
  return (state, player, legal) => {
    look(state, player);
    return arrays.flatMap(({ path, data, board, places }) => {
      const name = printable(path.length > 0 ? formatPath(path) : 'You see');
      if (!board) return [`${name}: ${Array.from(data, formatNumber).join(' ')}`];
      return [...(path.length > 0 ? [`${name}:`] : []), ...drawBoard(board, data, labelsAt(places, names, legal))];
    });
  };
}

/** All of a game's moves. If they are the cells or the columns of a board, the first fill a grid, row by row. */
export function moveGrid(
  rules: GameRules,
  referee: Referee,
  inputs: Inputs = {},
): { order: number[]; grid?: { rows: number; columns: number } } {
  const moves = Array.from({ length: rules.moves }, (_, move) => move);
  const { board, places } = viewOf(rules, referee, inputs).arrays.find((array) => array.places) ?? {};
  if (!board || !places) return { order: moves };
  const place = (move: number): number => (move < places.count ? places.place(move) : move);
  const grid = { rows: places.count / board.width, columns: board.width };
  return { order: moves.sort((a, b) => place(a) - place(b)), grid };
}
