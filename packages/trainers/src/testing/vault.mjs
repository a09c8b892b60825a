// An environment that workers can load.
import { defineAgentsEnv } from '@rl/envs';
import { binary, bounded, categorical, composite } from '@rl/tensor';

const [LOCKS, LAST_STEP] = [8, 3];

/**
 * Two thieves open a vault, for a reward of 1. On the first step each is shown two signs of its own: a colour and a
 * direction. On the fourth, each must pick a lock of its colour (the even or the odd ones) and turn it its way. One lock
 * of each colour is free, and only the mask says which.
 *
 * `without` takes one thing away: the `mask`, the `turn` that makes the action composite, or the `partner`, who then
 * acts at random. No policy then scores over 0.5.
 */
export default function vault(options = {}) {
  const { without } = options;
  const [signs, lock] = [bounded({ shape: [3], low: -1, high: 1 }), categorical(LOCKS)];
  const mask = binary({ shape: [LOCKS] });
  const hasTurn = without !== 'turn';
  const isFree = ({ free }, i) => free[i % 2] === i >> 1;
  return defineAgentsEnv({
    source: { module: import.meta.url, export: 'default', options },
    agents: {
      thieves: {
        count: without === 'partner' ? 1 : 2,
        observation: composite({
          signs,
          ...(without !== 'mask' && { actionMask: hasTurn ? composite({ lock: mask }) : mask }),
        }),
        action: hasTurn ? composite({ lock, turn: bounded({ shape: [1], low: -5, high: 5 }) }) : lock,
      },
    },
    reset: (rng) => ({
      time: 0,
      tasks: [0, 1].map(() => ({
        colour: rng.integer(2),
        way: 2 * rng.integer(2) - 1,
        free: [rng.integer(LOCKS / 2), rng.integer(LOCKS / 2)],
      })),
    }),
    observe: {
      thieves({ time, tasks }, agent) {
        const task = tasks[agent];
        const legal = Array.from({ length: LOCKS }, (_, i) => isFree(task, i));
        return {
          signs: time === 0 ? [2 * task.colour - 1, task.way, 0] : [0, 0, Number(time === LAST_STEP)],
          ...(without !== 'mask' && { actionMask: hasTurn ? { lock: legal } : legal }),
        };
      },
    },
    step(state, { thieves }, rng) {
      const opened = state.tasks.map((task, agent) => {
        if (agent === thieves.length) return rng.integer(4) === 0;
        const { lock, turn } = hasTurn ? thieves[agent] : { lock: thieves[agent], turn: [1] };
        if (!isFree(task, lock) && without !== 'mask') throw new Error(`The lock ${lock} is illegal.`);
        return isFree(task, lock) && lock % 2 === task.colour && turn[0] * task.way > 0;
      });
      const terminated = state.time++ === LAST_STEP;
      return { reward: Number(terminated && opened.every(Boolean)), terminated };
    },
  });
}
