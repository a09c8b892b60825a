// Cross three rooms, take the gem from the last one, and bring it back to the van in the first. The doors, the gem and the
// van are somewhere else each time. The only reward is 1 for the delivery.
import { bounded, categorical, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';

const GRID = new Grid(7, 13);
/** The cell codes. */
const FLOOR = 0;
const WALL = 1;
const GEM = 2;
const VAN = 3;
const THIEF = 4;
const COLORS = [PALETTE.scenery, PALETTE.outline, PALETTE.object, PALETTE.goal, PALETTE.agent];

/** Each room is 3 cells wide, with a wall on either side. */
const ROOMS = GRID.cells.map((cell): number => (GRID.isBorder(cell) || GRID.column(cell) % 4 === 0 ? WALL : FLOOR));

interface State {
  tiles: number[];
  thief: number;
  hasGem: boolean;
}

const observation = bounded({ shape: [GRID.rows, GRID.columns], low: FLOOR, high: THIEF, dtype: 'int32' });
const action = categorical(4);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Heist-v0',
  observation,
  action,
  maxSteps: 150,
  reset(rng) {
    const cellIn = (column: number): number => GRID.cell(1 + rng.integer(GRID.rows - 2), column);
    const tiles = [...ROOMS];
    tiles[cellIn(4)] = FLOOR;
    tiles[cellIn(8)] = FLOOR;
    tiles[cellIn(1)] = VAN;
    tiles[cellIn(9 + rng.integer(3))] = GEM;
    return { tiles, thief: cellIn(2 + rng.integer(2)), hasGem: false };
  },
  observe({ tiles, thief }, out) {
    out.set(tiles);
    out[thief] = THIEF;
    return out;
  },
  step(state, move) {
    const to = state.thief + GRID.moves[move];
    if (state.tiles[to] !== WALL) state.thief = to;
    if (state.tiles[to] === GEM) {
      state.tiles[to] = FLOOR;
      state.hasGem = true;
    }
    const isDelivered = state.hasGem && state.tiles[to] === VAN;
    return { reward: Number(isDelivered), terminated: isDelivered };
  },
  drawing: boardDrawing(GRID, 8, ({ tiles, thief }) =>
    tiles.map((tile, cell) => ({ color: COLORS[cell === thief ? THIEF : tile] })),
  ),
};

/** The shortest way to the gem, and then to the van. */
export function scripted({ tiles, thief, hasGem }: State): number {
  const isGoal = (cell: number): boolean => tiles[cell] === (hasGem ? VAN : GEM);
  return GRID.firstMove(thief, isGoal, (cell) => tiles[cell] !== WALL) ?? 0;
}

export default defineEnv(rules);
