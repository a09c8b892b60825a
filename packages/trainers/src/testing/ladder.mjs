// An environment with a difficulty, whose state is a class instance. Workers can load it.
import { categorical, defineEnv, unbounded } from '@rl/envs';

class Ladder {
  #left;

  constructor(rungs) {
    this.#left = rungs;
  }

  get left() {
    return this.#left;
  }

  climb() {
    this.#left--;
  }
}

/** Only one of four actions climbs, and any other falls off. At random, all 10 rungs take a million tries. */
export default function ladder({ successReturn = 1 }) {
  return defineEnv({
    source: { module: import.meta.url, export: 'default', options: { successReturn } },
    observation: unbounded({ shape: [1] }),
    action: categorical(4),
    maxSteps: 10,
    parameters: { rungs: { easy: { min: 1, max: 2 }, hard: 10, integer: true } },
    successReturn,
    reset: (_, { rungs }) => new Ladder(rungs),
    observe: ({ left }) => [left / 10],
    step(state, action) {
      if (action === 2) state.climb();
      return { reward: state.left === 0 ? 1 : 0, terminated: action !== 2 || state.left === 0 };
    },
  });
}
