// An environment that workers can load.
import { defineEnv } from '@rl/envs';
import { binary, categorical, composite, unbounded } from '@rl/tensor';

/** Two of four actions are legal, and any other throws. The last state, and with `stuck` the second, allows none. */
export default function masked(options) {
  const isLegal = ({ time, first }, action) => time < (options.stuck ? 1 : 4) && (action + first) % 4 < 2;
  return defineEnv({
    source: { module: import.meta.url, export: 'default', options },
    observation: composite({ time: unbounded({ shape: [1] }), actionMask: binary({ shape: [4] }) }),
    action: categorical(4),
    reset: (rng) => ({ time: 0, first: rng.integer(4) }),
    observe: (state) => ({ time: [state.time], actionMask: [0, 1, 2, 3].map((i) => Number(isLegal(state, i))) }),
    step(state, action, rng) {
      if (!isLegal(state, action)) throw new Error(`The action ${action} is illegal.`);
      state.first = rng.integer(4);
      return { reward: action, terminated: ++state.time === 4 };
    },
  });
}
