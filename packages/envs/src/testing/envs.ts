import { binary, bounded, categorical, composite, defineEnv, multiCategorical, unbounded } from '../index.js';
import type { DefineEnvOptions } from '../index.js';

type Rules = DefineEnvOptions<ReturnType<typeof unbounded<'float32'>>, ReturnType<typeof categorical>, { n: number }>;

/** Counts its steps from 0 and terminates at `length`. Any of its rules can be replaced, also by a faulty one. */
export function counter(length: number, changes: Partial<Rules> | Record<string, unknown> = {}) {
  const rules: Rules = {
    observation: unbounded({ shape: [1] }),
    action: categorical(2),
    reset: () => ({ n: 0 }),
    observe: (state) => [state.n],
    step: (state, action) => ({ reward: action, terminated: ++state.n === length }),
  };
  return defineEnv({ ...rules, ...changes });
}

/** Uses every kind of spec, draws on every step, and keeps a Set and a typed array in its state. */
export const scavenger = defineEnv({
  id: 'Scavenger',
  observation: composite({
    cell: categorical(6),
    view: bounded({ shape: [2, 3], low: 0, high: 255, dtype: 'uint8' }),
    body: composite({ energy: unbounded({ dtype: 'float64' }), sated: binary() }),
  }),
  action: composite({ move: multiCategorical([2, 3]), effort: bounded({ shape: [1], low: 0, high: 5 }) }),
  maxSteps: 12,
  reset: (rng) => ({ cell: rng.integer(6), energy: 1, visits: new Uint8Array(6), seen: new Set<number>() }),
  observe: ({ cell, visits, energy, seen }) => ({ cell, view: visits, body: { energy, sated: seen.size > 3 } }),
  step(state, { move, effort }, rng) {
    state.cell = move[0] * 3 + move[1];
    state.visits[state.cell]++;
    state.seen.add(state.cell);
    state.energy -= effort[0] * rng.uniform(0, 0.1);
    return { reward: state.seen.size, terminated: state.seen.size === 6 };
  },
});
