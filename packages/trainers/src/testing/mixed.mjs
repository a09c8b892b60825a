// An environment that workers can load.
import { defineAgentsEnv, defineEnv } from '@rl/envs';
import { binary, bounded, categorical, composite, multiCategorical, unbounded } from '@rl/tensor';

const amount = bounded({ shape: [2], low: 0, high: 4 });
const [choice, gears, flag] = [categorical(4), multiCategorical([2, 2]), binary({ shape: [1] })];
const ACTIONS = {
  discrete: choice,
  bounded: amount,
  composite: composite({ choice, gears, amount, flag }),
  'discrete parts': composite({ choice, gears, flag }),
  'continuous parts': composite({ amount, turn: bounded({ shape: [1, 1], low: -3, high: 3 }) }),
};

/**
 * Every property of a task as an option: the kind of `action`, a `mask`, `pixels`, a global `state`, and the `groups`,
 * by name with their counts. Episodes last 3 to 5 steps, and end in both ways. An illegal action throws.
 */
export default function mixed(options) {
  const { action: kind = 'discrete', mask, pixels, groups, state: hasState } = options;
  const hasChoicePart = ['composite', 'discrete parts'].includes(kind);
  const flags = binary({ shape: [4] });
  const isLegal = ({ first }, agent, choice) => (choice + first + agent) % 4 < 2;
  const observation = composite({
    number: unbounded({ shape: [1] }),
    ...(pixels && { screen: bounded({ shape: [8, 8, 1], dtype: 'uint8', low: 0, high: 255 }) }),
    ...(mask && { actionMask: hasChoicePart ? composite({ choice: flags }) : flags }),
  });
  const observe = (state, agent) => {
    const legal = [0, 1, 2, 3].map((choice) => isLegal(state, agent, choice));
    return {
      number: [state.number + agent],
      ...(pixels && { screen: new Uint8Array(64).fill(255, 8 * state.first, 8 * state.first + state.time + 1) }),
      ...(mask && { actionMask: hasChoicePart ? { choice: legal } : legal }),
    };
  };
  const rewardOf = (state, action, agent) => {
    const choice = kind === 'bounded' ? action[0] : (action.choice ?? action.amount?.[0] ?? action);
    if (mask && !isLegal(state, agent, choice)) throw new Error(`The action ${choice} is illegal.`);
    return choice * state.number + (action.amount?.[1] ?? 0);
  };
  const advance = (state, reward, rng) => {
    Object.assign(state, { first: rng.integer(4), number: rng.normal(), time: state.time + 1 });
    return { reward, terminated: state.time >= 3 && state.first === 0 };
  };
  const common = {
    source: { module: import.meta.url, export: 'default', options },
    maxSteps: 5,
    reset: (rng) => ({ time: 0, first: rng.integer(4), number: rng.normal() }),
  };
  if (!groups) {
    const step = (state, action, rng) => advance(state, rewardOf(state, action, 0), rng);
    return defineEnv({ ...common, observation, action: ACTIONS[kind], observe: (state) => observe(state, 0), step });
  }
  const each = (make) => Object.fromEntries(Object.entries(groups).map(([name, count]) => [name, make(name, count)]));
  return defineAgentsEnv({
    ...common,
    agents: each((_, count) => ({ count, observation, action: ACTIONS[kind] })),
    ...(hasState && { state: unbounded({ shape: [2] }) }),
    observe: { ...each(() => observe), ...(hasState && { state: ({ time, first }) => [time, first] }) },
    step: (state, actions, rng) =>
      advance(
        state,
        each((name) => Array.from(actions[name], (action, i) => rewardOf(state, action, i))),
        rng,
      ),
  });
}
