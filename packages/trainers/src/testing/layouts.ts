import { defineEnv } from '@rl/envs';
import { bounded, categorical, composite, unbounded } from '@rl/tensor';
import { chooseSettings, dqn } from '../index.js';

const MOVES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const clamp = (value, side) => Math.min(Math.max(value, 0), side - 1);

/** Walk to a goal, past a rock that wanders. `observe` shows `{ player, goal, rock, facing }`, each cell as `[x, y]`. */
export function field(observation, observe, { width = 5, height = 4, action = categorical(4) } = {}) {
  const cell = (rng) => [rng.integer(width), rng.integer(height)];
  const moved = ([x, y], [dx, dy]) => [clamp(x + dx, width), clamp(y + dy, height)];
  return defineEnv({
    observation,
    action,
    maxSteps: 20,
    reset: (rng) => ({ player: cell(rng), goal: cell(rng), rock: cell(rng), facing: 0 }),
    observe,
    step(state, given, rng) {
      state.facing = typeof given === 'number' ? given % 4 : 2 * Number(given[0] > 0) + Number(given[1] > 0);
      state.player = moved(state.player, MOVES[state.facing]);
      state.rock = moved(state.rock, MOVES[rng.integer(4)]);
      const isThere = state.player.join() === state.goal.join();
      return { reward: Number(isThere), terminated: isThere };
    },
  });
}

/** A 4×5 board, or another, with a code in each of some cells. Later ones cover earlier ones. */
export function painted(marks, { width = 5, height = 4, empty = 0 } = {}) {
  const cells = Array(width * height).fill(empty);
  for (const [[x, y], code] of marks) cells[y * width + x] = code;
  return cells;
}

export const codes = (shape, high, more = {}) => bounded({ shape, low: 0, high, dtype: 'int32', ...more });
export const asCodes = ({ player, goal, rock }, size = {}) =>
  painted(
    [
      [goal, 1],
      [rock, 2],
      [player, 3],
    ],
    size,
  );
export const pixels = ([x, y]) => [40 * x + 20.5, 40 * y + 20.5];

/** A board, the player in pixels, and a padded list. */
export const mixedField = (action = categorical(4)) =>
  field(
    composite({ board: codes([4, 5], 3), player: unbounded({ shape: [2] }), things: unbounded({ shape: [4, 3] }) }),
    (state) => ({
      board: asCodes(state),
      player: pixels(state.player),
      things: [1, ...pixels(state.goal), 2, ...pixels(state.rock), ...Array(6).fill(0)],
    }),
    { action },
  );

/** Name the one lit cell of a board, or the one lit slot of a list. */
export const pointing = (shape, layout = undefined) => {
  const count = layout === 'list' ? shape[0] : shape[0] * shape[1];
  return defineEnv({
    observation: codes(shape, 2, { layout }),
    action: categorical(count),
    reset: (rng) => ({ lit: rng.integer(count) }),
    observe: ({ lit }) =>
      Array.from({ length: count }, (_, i) => (layout === 'list' ? [1, Number(i === lit)] : Number(i === lit))).flat(),
    step: ({ lit }, action) => ({ reward: Number(action === lit), terminated: true }),
  });
};

/** It shows whatever `observe` draws, and the actions do nothing. */
export const noise = (observation, draw) =>
  defineEnv({
    observation,
    action: categorical(2),
    maxSteps: 10,
    reset: (rng) => ({ seen: draw(rng) }),
    observe: ({ seen }) => seen,
    step(state, _, rng) {
      state.seen = draw(rng, state.seen);
      return { reward: 0, terminated: false };
    },
  });
export const filled = (length, value) => (rng) => Array.from({ length }, (_, i) => value(rng, i));

export const inputsOf = async (env, options = {}) =>
  (await chooseSettings({ env, algorithm: dqn(options), steps: 3000 })).algorithm.options.inputs;

/** Switch off the one lit cell of a 4×6 board. `cellOf` gives the cell that an action switches, or −1. */
export const switches = (kinds, cellOf) =>
  defineEnv({
    observation: codes([4, 6], 2),
    action: categorical(24 * kinds),
    reset: (rng) => ({ lit: rng.integer(24), switched: -1 }),
    observe: ({ lit, switched }) => Array.from({ length: 24 }, (_, i) => (i === switched ? 2 : Number(i === lit))),
    step(state, action) {
      state.switched = cellOf(action);
      return { reward: Number(state.switched === state.lit), terminated: true };
    },
  });
