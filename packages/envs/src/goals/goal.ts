import { schema, UsageError, type Spec, type TypedArray } from '@rl/tensor';
import { isRecord, sameShape } from '@rl/tensor/internal';

/** For a task whose observation holds a goal: how the rewards depend on it. Hindsight replay learns from other goals by this. */
export interface Goal {
  /** The entry of the observation that says what the agent has achieved. */
  readonly achieved: string;
  /** The entry that says what it should achieve, with the same shape and dtype. No other entry may depend on it. */
  readonly desired: string;
  /** The part of a step's reward that depends on the goal, given what was achieved after it. Both arrays are flat, and lent. */
  reward(achieved: TypedArray, desired: TypedArray): number;
  /** Whether the goal ends the episode there. Default: it never does. */
  terminated?(achieved: TypedArray, desired: TypedArray): boolean;
  /** Releases whatever the two functions hold, such as a process. They may be called again afterwards. */
  close?(): void;
}

const { callback, optional, string } = schema;

export const GOAL = schema.record({
  achieved: string,
  desired: string,
  // `checkGoal` has the better message for a missing one.
  reward: optional(callback()),
  terminated: optional(callback()),
  close: optional(callback()),
});

/** Throws unless the goal has a reward function, and names two arrays of the observation that can stand for each other. */
export function checkGoal(where: string, { goal, observation }: { goal?: Goal; observation: Spec }): void {
  if (goal === undefined) return;
  if (!isRecord(goal) || typeof goal.reward !== 'function')
    throw new UsageError(`${where}: the goal has no reward function. Give it reward(achieved, desired).`);
  const entries = observation.kind === 'composite' ? observation.entries : {};
  const [achieved, desired] = (['achieved', 'desired'] as const).map((key) => {
    const spec = Object.hasOwn(entries, goal[key]) ? entries[goal[key]] : undefined;
    if (spec && spec.kind !== 'composite') return spec;
    throw new UsageError(
      `${where}: goal.${key} is ${JSON.stringify(goal[key])}, but must name an array in the observation, which is ${observation}.`,
    );
  });
  if (goal.achieved === goal.desired)
    throw new UsageError(`${where}: goal.achieved and goal.desired must name two different entries.`);
  if (achieved.dtype === desired.dtype && sameShape(achieved.shape, desired.shape)) return;
  throw new UsageError(
    `${where}: the achieved goal is ${achieved}, but the desired one is ${desired}. Give both the same shape and dtype.`,
  );
}
