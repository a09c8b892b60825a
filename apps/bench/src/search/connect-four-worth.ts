const COLUMNS = 7;

/** For each column, how many lines of four pass through each of its cells. */
const LINES = [
  [3, 4, 5, 5, 4, 3],
  [4, 6, 8, 8, 6, 4],
  [5, 8, 11, 11, 8, 5],
  [7, 10, 13, 13, 10, 7],
  [5, 8, 11, 11, 8, 5],
  [4, 6, 8, 8, 6, 4],
  [3, 4, 5, 5, 4, 3],
];

/** For each column, their sum over each set of its cells, which has a bit for each row. */
const SUMS = LINES.map((rows) =>
  Int32Array.from({ length: 2 ** rows.length }, (_, set) =>
    rows.reduce((sum, lines, row) => sum + lines * ((set >> row) & 1), 0),
  ),
);

/** The worth of a state of `ConnectFour-v0`: the lines through a player's discs, less those through the other's. */
export function connectFourWorth({ stacks }: { readonly stacks: readonly number[] }, player: number): number {
  let lead = 0;
  for (let column = 0; column < COLUMNS; column++)
    lead += SUMS[column][stacks[column]] - SUMS[column][stacks[COLUMNS + column]];
  return player === 0 ? lead : -lead;
}
