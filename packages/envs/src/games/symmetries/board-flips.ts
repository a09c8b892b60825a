import type { Path, Spec } from '@rl/tensor';
import { formatPath, leafSpecs } from '@rl/tensor/internal';
import { identity, type Permutation } from './permutation.js';

/** An array of the view that is a board. */
export interface Board {
  /** Its place in the view. */
  readonly path: Path;
  readonly height: number;
  readonly width: number;
  /** Where the axis of several planes is. */
  readonly channels?: 'first' | 'last';
}

/** One of the seven ways to lay a square board down differently. */
interface Flip {
  readonly transposes?: boolean;
  readonly rows?: boolean;
  readonly columns?: boolean;
}

/** The mirrors come first, since they combine to the turns. */
const FLIPS: readonly Flip[] = [
  { columns: true },
  { transposes: true },
  { rows: true },
  { transposes: true, rows: true, columns: true },
  { transposes: true, rows: true },
  { transposes: true, columns: true },
  { rows: true, columns: true },
];

function flipped({ height, width, channels }: Board, size: number, flip: Flip): Permutation {
  const cells = height * width;
  const stride = channels === 'last' ? size / cells : 1;
  return identity(size).map((i) => {
    const cell = Math.floor(i / stride) % cells;
    const row = flip.rows ? height - 1 - Math.floor(cell / width) : Math.floor(cell / width);
    const column = flip.columns ? width - 1 - (cell % width) : cell % width;
    const source = flip.transposes ? column * width + row : row * width + column;
    return i + (source - cell) * stride;
  });
}

/** For each way to flip or turn all boards alike, the permutation of each leaf of the view that is a board. */
export function boardFlips(view: Spec, boards: readonly Board[]): (Permutation | undefined)[][] {
  if (boards.length === 0) return [];
  const areSquare = boards.every(({ height, width }) => height === width);
  return FLIPS.filter(({ transposes }) => areSquare || !transposes).map((flip) =>
    leafSpecs(view).map(([path, { size }]) => {
      const board = boards.find((candidate) => formatPath(candidate.path) === formatPath(path));
      return board && flipped(board, size, flip);
    }),
  );
}
