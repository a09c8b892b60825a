import type { State } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** `value`, or the nearer limit if it lies outside them. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The same direction as an angle in [−π, π]. */
export function wrapAngle(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

/** The feedback of a task, which it fills again on every step. It is a class so that `reward` stays unboxed. */
export class ReusedFeedback {
  declare reward: number;
  declare terminated: boolean;

  constructor() {
    this.reward = NaN;
    this.terminated = false;
  }
}

/** `save` and `restore` for a state of named numbers. A snapshot that lacks one, or has others, is refused. */
export function savedAsNumbers<const K extends string>(
  id: string,
  names: readonly K[],
): { save(state: Record<K, number>): State; restore(saved: State): Record<K, number> } {
  return {
    save: (state) => state,
    restore(state) {
      const saved = new StateReader(id, state, names);
      return Object.fromEntries(names.map((name) => [name, saved.number(name)])) as Record<K, number>;
    },
  };
}
