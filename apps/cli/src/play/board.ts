import type { LeafSpec } from '@rl/tensor';
import type { BoardInput } from '@rl/trainers';

/** Where the cells of a board are in an array. */
export interface Board {
  readonly height: number;
  readonly width: number;
  readonly planes: number;
  /** The index of a cell in the array. Cells are numbered row by row. */
  at(cell: number, plane: number): number;
  /** For a board of one plane whose cells hold codes: those, the empty cell's first. */
  readonly codes?: readonly number[];
  readonly isBinary: boolean;
}

/** What tells a person which move goes where. */
export interface MoveLabels {
  readonly byColumn?: ReadonlyMap<number, string>;
  readonly byCell?: ReadonlyMap<number, string>;
}

const MARKS = ['X', 'O', '#', '@'];
const EMPTY = '.';
const SMALLEST_FLAT_BOARD = 9;

export const formatNumber = (value: number): string =>
  String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));

/** A last axis with one element for each move is taken for a square board, if it can be one. */
function guessShape({ shape, dtype }: LeafSpec, moves: number): { shape: readonly number[]; isPlanesFirst: boolean } {
  const side = Math.sqrt(moves);
  const isFlat = shape.at(-1) === moves && moves >= SMALLEST_FLAT_BOARD && Number.isInteger(side);
  const hasFewPlanes = shape.length === 2 && dtype === 'bool' && shape[0] <= MARKS.length;
  if (isFlat && (shape.length === 1 || hasFewPlanes))
    return { shape: [...shape.slice(0, -1), side, side], isPlanesFirst: true };
  return { shape, isPlanesFirst: shape[0] <= shape[2] };
}

/** @param input - How the run read the array, if as a board. */
export function boardIn(spec: LeafSpec, input: BoardInput | undefined, moves: number): Board | undefined {
  const { shape, isPlanesFirst } = input
    ? { shape: input.shape ?? spec.shape, isPlanesFirst: input.channels === 'first' }
    : guessShape(spec, moves);
  if (shape.length < 2 || shape.length > 3) return undefined;
  const [height, width] = isPlanesFirst ? shape.slice(-2) : shape;
  const planes = spec.size / (height * width);
  return {
    height,
    width,
    planes,
    at: (cell, plane) => (isPlanesFirst ? plane * height * width + cell : cell * planes + plane),
    codes: planes === 1 && input?.codes[0]?.length ? input.codes[0] : undefined,
    isBinary: spec.dtype === 'bool',
  };
}

/** The text of each cell, and what its marks stand for. */
interface Layer {
  readonly cells: readonly string[];
  readonly legend?: string;
  readonly hasMarks: boolean;
}

/** One layer of marks if a few will do, and otherwise the numbers of each plane. */
function layers({ height, width, planes, at, codes, isBinary }: Board, values: ArrayLike<number>): Layer[] {
  const plane = (index: number): number[] => Array.from({ length: height * width }, (_, i) => values[at(i, index)]);
  if (isBinary && planes <= MARKS.length) {
    const marks = MARKS.slice(0, planes);
    const cells = plane(0).map((_, cell) => marks.filter((_, index) => values[at(cell, index)]).join('') || EMPTY);
    const legend = planes > 1 ? marks.map((mark, index) => `${mark} is plane ${index}`).join(', ') : undefined;
    return [{ cells, legend, hasMarks: true }];
  }
  if (codes && codes.length <= MARKS.length + 1) {
    const [empty, ...others] = codes;
    const sorted = others.toSorted((a, b) => Math.abs(a) - Math.abs(b) || b - a);
    const mark = (value: number): string =>
      value === empty ? EMPTY : (MARKS[sorted.indexOf(value)] ?? `(${formatNumber(value)})`);
    const legend = sorted.map((code) => `${mark(code)} is code ${formatNumber(code)}`).join(', ');
    return [{ cells: plane(0).map(mark), legend, hasMarks: true }];
  }
  return Array.from({ length: planes }, (_, index) => ({
    cells: plane(index).map((value) => (codes && value === codes[0] ? EMPTY : formatNumber(value))),
    legend: planes > 1 ? `plane ${index}` : undefined,
    hasMarks: false,
  }));
}

function grid(cells: readonly string[], width: number): string[] {
  const size = cells.reduce((longest, cell) => Math.max(longest, cell.length), 0);
  return Array.from({ length: cells.length / width }, (_, row) =>
    cells
      .slice(row * width, (row + 1) * width)
      .map((cell) => cell.padStart(size))
      .join(' '),
  );
}

function drawLayer({ cells, hasMarks }: Layer, width: number, { byColumn, byCell }: MoveLabels): string[] {
  if (byColumn) return grid([...cells, ...Array.from({ length: width }, (_, i) => byColumn.get(i) ?? '')], width);
  if (!byCell?.size) return grid(cells, width);
  const labelled = (unlabelled: (cell: string) => string): string[] =>
    grid(
      cells.map((cell, i) => byCell.get(i) ?? unlabelled(cell)),
      width,
    );
  if (hasMarks && [...byCell.keys()].every((cell) => cells[cell] === EMPTY)) return labelled((cell) => cell);
  const beside = labelled(() => EMPTY);
  return grid(cells, width).map((row, i) => `${row}   |   ${beside[i]}`);
}

/** A board as lines, with the legal moves in their places. */
export function drawBoard(board: Board, values: ArrayLike<number>, labels: MoveLabels): string[] {
  return layers(board, values).flatMap((layer) => {
    const [first, ...others] = drawLayer(layer, board.width, labels);
    return [layer.legend ? `${first}     ${layer.legend}` : first, ...others];
  });
}
