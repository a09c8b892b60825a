// A sign at the start of a corridor points left or right, and cannot be seen from further on. At the far end, the turn
// that it showed earns 1 and the other one −1. The corridor is 6 to 14 tiles long.
import { binary, bounded, categorical, composite, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';

const SHORTEST = 6;
const LONGEST = 14;
/** The actions. As a sign, `FORWARD` means that there is none. */
const FORWARD = 0;
const LEFT = 1;
const RIGHT = 2;
const GRID = new Grid(3, LONGEST + 1);

interface State {
  sign: number;
  length: number;
  walked: number;
}

const observation = composite({
  sign: categorical(3),
  walked: bounded({ shape: [1], low: 0, high: LONGEST, dtype: 'int32' }),
  atFork: binary({ shape: [1] }),
});
const action = categorical(3);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Signpost-v0',
  observation,
  action,
  maxSteps: 60,
  reset: (rng) => ({
    sign: rng.uniform() < 0.5 ? LEFT : RIGHT,
    length: SHORTEST + rng.integer(LONGEST - SHORTEST + 1),
    walked: 0,
  }),
  observe({ sign, length, walked }, out) {
    out.sign[0] = walked === 0 ? sign : FORWARD;
    out.walked[0] = walked;
    out.atFork[0] = Number(walked === length);
    return out;
  },
  step(state, move) {
    const isAtFork = state.walked === state.length;
    if (isAtFork && move !== FORWARD) return { reward: move === state.sign ? 1 : -1, terminated: true };
    if (!isAtFork && move === FORWARD) state.walked++;
    return { reward: 0, terminated: false };
  },
  drawing: boardDrawing(GRID, 6, ({ sign, length, walked }) =>
    GRID.cells.map((cell) => {
      const signRow = sign === LEFT ? 0 : 2;
      if (cell === GRID.cell(1, walked)) return { color: PALETTE.agent };
      if (cell === GRID.cell(signRow, 0)) return { color: PALETTE.goal };
      const isFloor = GRID.column(cell) === length || (GRID.row(cell) === 1 && GRID.column(cell) < length);
      return { color: isFloor ? PALETTE.outline : PALETTE.ground };
    }),
  ),
};

/** Walks to the fork, and turns as the sign said. */
export function scripted({ sign, length, walked }: State): number {
  return walked < length ? FORWARD : sign;
}

export default defineEnv(rules);
