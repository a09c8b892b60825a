// Push a crate onto its mark, at least three cells away, in a walled room. The only reward is 1 when it gets there, and a
// crate against a wall can never leave it. The observation has a layer each for the walls, player, crate and mark.
import { binary, categorical, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';
import { cheapest } from '../numbers.js';

const GRID = new Grid(8, 8);
const WALLS = GRID.cells.map((cell) => Number(GRID.isBorder(cell)));
const FLOOR = GRID.cells.filter((cell) => !WALLS[cell]);
const OFF_WALLS = FLOOR.filter((cell) => GRID.moves.every((move) => !WALLS[cell + move]));

interface State {
  player: number;
  crate: number;
  mark: number;
}

const observation = binary({ shape: [4, GRID.rows, GRID.columns] });
const action = categorical(4);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Crate-v0',
  observation,
  action,
  maxSteps: 80,
  reset(rng) {
    const anyOf = (cells: number[]): number => cells[rng.integer(cells.length)];
    for (;;) {
      const state = { player: anyOf(FLOOR), crate: anyOf(OFF_WALLS), mark: anyOf(OFF_WALLS) };
      if (state.player !== state.crate && GRID.distance(state.crate, state.mark) >= 3) return state;
    }
  },
  observe({ player, crate, mark }, out) {
    out.fill(0);
    out.set(WALLS);
    out[GRID.size + player] = 1;
    out[2 * GRID.size + crate] = 1;
    out[3 * GRID.size + mark] = 1;
    return out;
  },
  step(state, move) {
    const to = state.player + GRID.moves[move];
    if (to === state.crate && !WALLS[to + GRID.moves[move]]) state.crate += GRID.moves[move];
    if (to !== state.crate && !WALLS[to]) state.player = to;
    const isHome = state.crate === state.mark;
    return { reward: Number(isHome), terminated: isHome };
  },
  drawing: boardDrawing(GRID, 6, ({ player, crate, mark }) => {
    const colors = { [mark]: PALETTE.goal, [crate]: PALETTE.object, [player]: PALETTE.agent };
    return WALLS.map((isWall, cell) => ({ color: isWall ? PALETTE.outline : colors[cell] }));
  }),
};

/** Picks a push that brings the crate nearer the mark, walks behind the crate, and pushes. */
export function scripted({ player, crate, mark }: State): number {
  const push = cheapest(GRID.moves.map((move) => GRID.distance(crate + move, mark)));
  const isBehind = (cell: number): boolean => cell + GRID.moves[push] === crate;
  return GRID.firstMove(player, isBehind, (cell) => !WALLS[cell] && cell !== crate) ?? push;
}

export default defineEnv(rules);
