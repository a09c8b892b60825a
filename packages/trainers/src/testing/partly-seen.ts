import { builtInEnv, defineEnv, mapObservation, transformEnv, type BuiltInEnvId, type EnvDefinition } from '@rl/envs';
import { bounded, categorical, unbounded, type Rng } from '@rl/tensor';

/* Small games that hide something which was shown earlier. With `isShown`, each hides nothing. */

const vector = (size: number) => unbounded({ shape: [size] });
const noise = (count: number, rng: Rng): number[] => Array.from({ length: count }, () => rng.normal());

/** A sign at step `shownAt` gives the answer to a question that comes from `delay` to twice that many steps later. */
export function sign({ symbols = 2, delay = 5, shownAt = 0, blur = 0, distractors = 0, isShown = false } = {}) {
  return defineEnv({
    observation: vector(2 + distractors),
    action: categorical(symbols),
    reset: (rng) => ({
      answer: rng.integer(symbols),
      time: 0,
      askedAt: shownAt + delay + rng.integer(delay),
      noise: noise(1 + distractors, rng),
    }),
    observe: ({ answer, time, askedAt, noise: [error, ...others] }) => [
      (isShown || time === shownAt ? answer + 1 : 0) + blur * error,
      Number(time === askedAt),
      ...others,
    ],
    step(state, action, rng) {
      const terminated = state.time++ === state.askedAt;
      state.noise = noise(1 + distractors, rng);
      return { reward: Number(terminated && action === state.answer), terminated };
    },
  });
}

/** Three symbols are shown in turn, and must be repeated. A mistake ends the episode, and only the whole sequence pays. */
export const sequence = defineEnv({
  observation: categorical(5),
  action: categorical(4),
  reset: (rng) => ({ symbols: [0, 1, 2].map(() => rng.integer(4)), time: 0 }),
  observe: ({ symbols, time }) => symbols[time] ?? 4,
  step(state, action) {
    const asked = state.time++ - 3;
    const isWrong = asked >= 0 && action !== state.symbols[asked];
    return { reward: Number(asked === 2 && !isWrong), terminated: isWrong || asked === 2 };
  },
});

/** A point is paid for being near a target, which is shown for two steps. */
export function target({ isShown = false, pay = (distance: number) => -distance } = {}) {
  return defineEnv({
    observation: vector(4),
    action: bounded({ shape: [2], low: -1, high: 1 }),
    maxSteps: 30,
    reset: (rng) => ({ at: [0, 0], goal: [rng.uniform(-1, 1), rng.uniform(-1, 1)], time: 0 }),
    observe: ({ at, goal, time }) => [...at, ...(isShown || time < 2 ? goal : [0, 0])],
    step(state, action) {
      state.time++;
      state.at = state.at.map((x, i) => Math.max(-1, Math.min(1, x + 0.3 * action[i])));
      return { reward: pay(Math.hypot(state.at[0] - state.goal[0], state.at[1] - state.goal[1])), terminated: false };
    },
  });
}

/** A walk among new walls in each episode, on a map of `size` × `size` that wraps round, seen from the player. */
export function maze({ size = 9, window = 3 } = {}) {
  const moved = (cell: number, x: number, y: number): number =>
    ((Math.floor(cell / size) + y + size) % size) * size + (((cell % size) + x + size) % size);
  return defineEnv({
    observation: bounded({ shape: [window, window], low: 0, high: 1, dtype: 'int32' }),
    action: categorical(4),
    maxSteps: 50,
    reset: (rng) => ({
      walls: Array.from({ length: size * size }, (_, cell) => Number(cell > 0 && rng.uniform() < 0.3)),
      at: 0,
    }),
    observe: ({ walls, at }) =>
      Int32Array.from(
        { length: window * window },
        (_, i) => walls[moved(at, (i % window) - (window >> 1), Math.floor(i / window) - (window >> 1))],
      ),
    step(state, action) {
      const to = moved(state.at, [0, 1, 0, -1][action], [-1, 0, 1, 0][action]);
      if (!state.walls[to]) state.at = to;
      return { reward: 0, terminated: false };
    },
  });
}

/** A ball bounces diagonally on a board of 8 × 8. With `isShown`, it leaves a trail. */
export function ball({ isShown = false } = {}) {
  return defineEnv({
    observation: bounded({ shape: [8, 8], low: 0, high: 2, dtype: 'int32' }),
    action: categorical(2),
    maxSteps: 40,
    reset: (rng) => ({
      at: [1 + rng.integer(6), 1 + rng.integer(6)],
      speed: [2 * rng.integer(2) - 1, 2 * rng.integer(2) - 1],
    }),
    observe({ at: [x, y], speed: [dx, dy] }) {
      const board = new Int32Array(64);
      if (isShown) board[8 * (y - dy) + x - dx] = 2;
      board[8 * y + x] = 1;
      return board;
    },
    step(state) {
      state.speed = state.speed.map((speed, i) => ([-1, 8].includes(state.at[i] + speed) ? -speed : speed));
      state.at = state.at.map((x, i) => x + state.speed[i]);
      return { reward: 0, terminated: false };
    },
  });
}

/** A built-in task of which only some numbers are seen. */
export function only(id: BuiltInEnvId, kept: readonly number[]): EnvDefinition {
  return transformEnv(builtInEnv(id) as EnvDefinition, [
    mapObservation({ spec: () => vector(kept.length), apply: (from, to) => to.set(kept.map((i) => from[i])) }),
  ]);
}
