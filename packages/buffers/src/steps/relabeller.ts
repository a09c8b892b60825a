import { KEYS, UsageError, type Path, type TensorDict, type TypedArray } from '@rl/tensor';
import { describeArray, formatPath, isFloat, sameShape } from '@rl/tensor/internal';
import type { Layout } from '../columns/layout.js';
import type { Episode } from './held-episodes.js';

/** How a task's rewards depend on its goal. The `goal` of an environment is one. */
export interface GoalRules {
  /** The entry of the observation that says what the agent has achieved. */
  readonly achieved: string;
  /** The entry that says what it should achieve, with the same shape and dtype. */
  readonly desired: string;
  /** The part of a step's reward that depends on the goal, given what was achieved after it. Both arrays are flat, and lent. */
  reward(achieved: TypedArray, desired: TypedArray): number;
  /** Whether the goal ends the episode there. Default: it never does. */
  terminated?(achieved: TypedArray, desired: TypedArray): boolean;
}

/** A step of an episode, and the step whose result is to be its goal. */
export interface Relabelling {
  readonly episode: Episode;
  readonly step: number;
  readonly goalStep: number;
}

/** What a step would have been without any goal. */
interface Remainder {
  readonly reward: number;
  readonly terminated: boolean;
}

/** Makes transitions of one layout into those that another goal would have given. */
export class Relabeller {
  private readonly output: Layout;
  private readonly columns: Record<'achieved' | 'desired' | 'nextDesired' | 'reward' | 'terminated', number>;
  private readonly remainders = new WeakMap<Episode, Remainder[]>();

  constructor(
    private readonly where: string,
    private readonly input: Layout,
    private readonly goal: GoalRules,
    private readonly window?: { readonly steps: number; readonly gamma: number },
  ) {
    const needed = (path: Path, column = input.columnOf(path)): number => {
      if (column === undefined) throw new UsageError(`${where}: the rows need the array ${formatPath(path)}.`);
      return column;
    };
    const scalar = (key: string): number => needed([KEYS.next, key], input.scalarColumnOf([KEYS.next, key]));
    const columns = (this.columns = {
      achieved: needed([KEYS.next, KEYS.observation, goal.achieved]),
      desired: needed([KEYS.observation, goal.desired]),
      nextDesired: needed([KEYS.next, KEYS.observation, goal.desired]),
      reward: scalar(KEYS.reward),
      terminated: scalar(KEYS.terminated),
    });
    const achieved = input.leaves[columns.achieved];
    for (const desired of [input.leaves[columns.desired], input.leaves[columns.nextDesired]]) {
      if (desired.dtype === achieved.dtype && sameShape(desired.shape, achieved.shape)) continue;
      const [theirs, ours] = [desired, achieved].map((leaf) => `${formatPath(leaf.path)} is ${describeArray(leaf)}`);
      throw new UsageError(`${where}: ${ours}, but ${theirs}. Give both the same shape and dtype.`);
    }
    if (!isFloat(input.types[columns.reward].dtype))
      throw new UsageError(`${where}: the rows need next.reward as float32 or float64.`);
    if (input.columnOf([KEYS.stepsToNextObs]) !== undefined)
      throw new UsageError(`${where}: the rows have ${KEYS.stepsToNextObs}. Give it single steps, and set its window.`);
    this.output = window
      ? input.with(
          { path: [KEYS.stepsToNextObs], dtype: 'float64', shape: [1] },
          { path: [KEYS.discount], dtype: 'float32', shape: [1] },
        )
      : input;
  }

  /** A row for each, in new memory. */
  relabel(wanted: readonly Relabelling[]): TensorDict {
    const { input, output, columns } = this;
    const out = output.allocate(wanted.length);
    const optional = (...path: string[]): TypedArray | undefined => out[output.columnOf(path) ?? -1];
    const [truncated, done] = [KEYS.truncated, KEYS.done].map((key) => optional(KEYS.next, key));
    const lengths = this.window && optional(KEYS.stepsToNextObs);
    const discounts = this.window && optional(KEYS.discount);
    wanted.forEach(({ episode, step, goalStep }, row) => {
      const goal = this.valueAt(episode, columns.achieved, goalStep);
      const { last, reward, terminated, discount } = this.replay(episode, step, goal);
      input.leaves.forEach(({ path }, column) => {
        const isGoal = column === columns.desired || column === columns.nextDesired;
        const value = isGoal ? goal : this.valueAt(episode, column, path[0] === KEYS.next ? last : step);
        out[column].set(value, row * value.length);
      });
      // An episode that ended at its real goal was only cut off on the way to this one.
      if (truncated && out[columns.terminated][row] && !terminated) truncated[row] = 1;
      if (done && terminated) done[row] = 1;
      out[columns.terminated][row] = Number(terminated);
      out[columns.reward][row] = reward;
      if (lengths) lengths[row] = last - step + 1;
      if (discounts) discounts[row] = discount;
    });
    // Neighbouring rows have different goals, so no slice or window may join them.
    optional(KEYS.isFirst)?.fill(1);
    return output.batchOf(out, [wanted.length]);
  }

  /** The window from a step under another goal. It stops early where that goal would have ended the episode. */
  private replay(episode: Episode, first: number, goal: TypedArray): Remainder & { last: number; discount: number } {
    const { steps = 1, gamma = 1 } = this.window ?? {};
    const end = Math.min(first + steps, episode.length) - 1;
    let reward = 0;
    let discount = 1;
    for (let last = first; ; last++) {
      const remainder = this.remaindersOf(episode)[last];
      const outcome = this.judge(episode, last, goal);
      const terminated = remainder.terminated || outcome.terminated;
      reward += discount * (remainder.reward + outcome.reward);
      discount *= gamma;
      if (terminated || last === end) return { last, reward, terminated, discount };
    }
  }

  /** The costs and the endings that the real goal does not explain, such as those of a crash. Every copy keeps them. */
  private remaindersOf(episode: Episode): Remainder[] {
    const { columns } = this;
    const known = this.remainders.get(episode);
    if (known) return known;
    const asStored = this.input.types[columns.reward].dtype === 'float32' ? Math.fround : Number;
    const remainders = Array.from({ length: episode.length }, (_, step) => {
      const { reward, terminated } = this.judge(episode, step, this.valueAt(episode, columns.desired, step));
      return {
        reward: episode.data[columns.reward][step] - asStored(reward),
        terminated: episode.data[columns.terminated][step] !== 0 && !terminated,
      };
    });
    this.remainders.set(episode, remainders);
    return remainders;
  }

  private judge(episode: Episode, step: number, desired: TypedArray): Remainder {
    const achieved = this.valueAt(episode, this.columns.achieved, step);
    const reward = this.goal.reward(achieved, desired);
    const terminated = this.goal.terminated ? this.goal.terminated(achieved, desired) : false;
    if (!Number.isFinite(reward))
      throw new UsageError(`${this.where}: goal.reward returned ${String(reward)}. It must return a finite number.`);
    if (typeof terminated !== 'boolean')
      throw new UsageError(`${this.where}: goal.terminated returned ${String(terminated)}. It must return a boolean.`);
    return { reward, terminated };
  }

  private valueAt({ data }: Episode, column: number, step: number): TypedArray {
    const { width } = this.input.types[column];
    return data[column].subarray(step * width, (step + 1) * width);
  }
}
