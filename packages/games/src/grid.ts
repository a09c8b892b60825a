/** A rectangular board, whose cells are numbered row by row from the top left. */
export class Grid {
  readonly size: number;
  readonly cells: readonly number[];
  /** What a move up, right, down or left adds to a cell's number. */
  readonly moves: readonly number[];

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.size = rows * columns;
    this.cells = Array.from({ length: this.size }, (_, cell) => cell);
    this.moves = [-columns, 1, columns, -1];
  }

  cell(row: number, column: number): number {
    return row * this.columns + column;
  }

  row(cell: number): number {
    return Math.floor(cell / this.columns);
  }

  column(cell: number): number {
    return cell % this.columns;
  }

  isBorder(cell: number): boolean {
    return this.row(cell) % (this.rows - 1) === 0 || this.column(cell) % (this.columns - 1) === 0;
  }

  /** The number of moves between two cells, if nothing is in the way. */
  distance(from: number, to: number): number {
    return Math.abs(this.row(from) - this.row(to)) + Math.abs(this.column(from) - this.column(to));
  }

  /** The first of the `moves` on a shortest way to a goal, if there is a way. The border must not be open. */
  firstMove(from: number, isGoal: (cell: number) => boolean, isOpen: (cell: number) => boolean): number | undefined {
    const firstMoves = new Map<number, number | undefined>([[from, undefined]]);
    for (const [cell, first] of firstMoves) {
      if (isGoal(cell)) return first;
      this.moves.forEach((offset, move) => {
        if (!firstMoves.has(cell + offset) && isOpen(cell + offset)) firstMoves.set(cell + offset, first ?? move);
      });
    }
    return undefined;
  }
}
