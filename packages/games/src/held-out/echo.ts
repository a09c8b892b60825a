// Four pads light up one after another in a tune of 2 to 4 notes, and the player then presses them in the same order.
// Each right note earns 1, and a wrong one ends the game. Presses during a tune are ignored. A game has five tunes.
import { binary, categorical, composite, defineEnv, type DefineEnvOptions, type Rng } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';

const GRID = new Grid(2, 2);
const PADS = GRID.size;
const LENGTHS = [2, 3, 3, 4, 4];
const COLORS = [PALETTE.agent, PALETTE.object, PALETTE.goal, PALETTE.danger];

interface State {
  round: number;
  tune: number[];
  /** Counts the notes played, and then those repeated. */
  beat: number;
}

const newTune = (round: number, rng: Rng): number[] => Array.from({ length: LENGTHS[round] }, () => rng.integer(PADS));

const observation = composite({ lights: binary({ shape: [PADS] }), yourTurn: binary({ shape: [1] }) });
const action = categorical(PADS);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Echo-v0',
  observation,
  action,
  maxSteps: 40,
  reset: (rng) => ({ round: 0, tune: newTune(0, rng), beat: 0 }),
  observe({ tune, beat }, out) {
    out.lights.fill(0);
    if (beat < tune.length) out.lights[tune[beat]] = 1;
    out.yourTurn[0] = Number(beat >= tune.length);
    return out;
  },
  step(state, pad, rng) {
    const note = state.beat++ - state.tune.length;
    if (note < 0) return { reward: 0, terminated: false };
    if (pad !== state.tune[note]) return { reward: 0, terminated: true };
    if (note < state.tune.length - 1) return { reward: 1, terminated: false };
    if (++state.round === LENGTHS.length) return { reward: 1, terminated: true };
    state.tune = newTune(state.round, rng);
    state.beat = 0;
    return { reward: 1, terminated: false };
  },
  drawing: boardDrawing(GRID, 2, ({ tune, beat }) =>
    COLORS.map((color, pad) => {
      if (beat < tune.length) return pad === tune[beat] ? { color, text: String(beat + 1) } : {};
      return beat > tune.length && pad === tune[beat - tune.length - 1] ? { color } : { color: PALETTE.outline };
    }),
  ),
};

/** Repeats the tune that it has seen. */
export function scripted({ tune, beat }: State): number {
  return beat < tune.length ? 0 : tune[beat - tune.length];
}

export default defineEnv(rules);
