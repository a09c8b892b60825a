// Eat the dots of a 9×9 maze, for 10 points each, while two ghosts give chase at half the player's speed. Being caught
// costs 50 and ends the game, and the last dot earns 100 more.
import { bounded, categorical, defineEnv, type DefineEnvOptions, type Rng } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';
import { cheapest } from '../numbers.js';

const GRID = new Grid(9, 9);
/** The cell codes. */
const EMPTY = 0;
const WALL = 1;
const DOT = 2;
const GHOST = 3;
const PLAYER = 4;
const COLORS = [PALETTE.scenery, PALETTE.outline, PALETTE.goal, PALETTE.danger, PALETTE.agent];

const isPillar = (cell: number): boolean => GRID.row(cell) % 2 === 0 && GRID.column(cell) % 2 === 0;
const MAZE = GRID.cells.map((cell): number => (GRID.isBorder(cell) || isPillar(cell) ? WALL : DOT));
const LANES = GRID.cells.filter((cell) => MAZE[cell] !== WALL);
const EXITS = GRID.cells.map((cell) => GRID.moves.map((move) => cell + move).filter((to) => LANES.includes(to)));

interface State {
  tiles: number[];
  player: number;
  ghosts: number[];
}

/** A ghost rests half of the time, and otherwise mostly moves towards the player. */
function haunt(ghost: number, player: number, rng: Rng): number {
  const exits = EXITS[ghost];
  const draw = rng.uniform();
  if (draw < 0.5) return ghost;
  if (draw < 0.65) return exits[rng.integer(exits.length)];
  return exits[cheapest(exits.map((cell) => GRID.distance(cell, player)))];
}

function observe({ tiles, player, ghosts }: State, out: Int32Array): Int32Array {
  out.set(tiles);
  out[player] = PLAYER;
  for (const ghost of ghosts) out[ghost] = GHOST;
  return out;
}

const observation = bounded({ shape: [GRID.rows, GRID.columns], low: EMPTY, high: PLAYER, dtype: 'int32' });
const action = categorical(4);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Muncher-v0',
  observation,
  action,
  maxSteps: 200,
  reset(rng) {
    const player = LANES[rng.integer(LANES.length)];
    const far = LANES.filter((cell) => GRID.distance(cell, player) >= 4);
    const ghosts = Array.from({ length: 2 }, () => far[rng.integer(far.length)]);
    return { tiles: MAZE.with(player, EMPTY), player, ghosts };
  },
  observe,
  step(state, move, rng) {
    const { tiles } = state;
    if (tiles[state.player + GRID.moves[move]] !== WALL) state.player += GRID.moves[move];
    const { player } = state;
    if (!state.ghosts.includes(player)) state.ghosts = state.ghosts.map((ghost) => haunt(ghost, player, rng));
    if (state.ghosts.includes(player)) return { reward: -50, terminated: true };
    if (tiles[player] !== DOT) return { reward: 0, terminated: false };
    tiles[player] = EMPTY;
    const isCleared = !tiles.includes(DOT);
    return { reward: isCleared ? 110 : 10, terminated: isCleared };
  },
  drawing: boardDrawing(GRID, 8, (state) =>
    Array.from(observe(state, new Int32Array(GRID.size)), (code) => ({ color: COLORS[code] })),
  ),
};

/** The shortest way to a dot that passes next to no ghost. If there is none, it runs from the nearest ghost. */
export function scripted({ tiles, player, ghosts }: State): number {
  const toGhost = (cell: number): number => Math.min(...ghosts.map((ghost) => GRID.distance(ghost, cell)));
  const isSafe = (cell: number): boolean => tiles[cell] !== WALL && toGhost(cell) > 1;
  const ends = GRID.moves.map((move) => (tiles[player + move] === WALL ? player : player + move));
  return GRID.firstMove(player, (cell) => tiles[cell] === DOT, isSafe) ?? cheapest(ends.map((cell) => -toGhost(cell)));
}

export default defineEnv(rules);
