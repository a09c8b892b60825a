import type { NdArray, Spec } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { ObservedArrays } from '../../model/inputs/arrays.js';
import type { BoardPlayer } from '../../model/inputs/settings.js';
import type { RandomPlay } from './random-play.js';

/** Whose observation is looked at: the only agent, a group of agents, or the global state. */
export interface Observer {
  readonly name?: string;
  readonly count: number;
  readonly observation: Spec;
  /** The global state has none. */
  readonly action?: Spec;
}

/** A position in one or two dimensions, if there is one in a step's observation. */
export type Locate = (observation: unknown) => (step: number) => readonly number[] | undefined;

/** What may be the player of a board. */
export interface Candidate {
  readonly player: BoardPlayer;
  readonly locate: Locate;
}

/** Actions are told apart up to this many kinds. */
const ACTION_KINDS = 16;

/** The steps of random play as one observer saw them. With many agents, each agent's step is one. */
export class Sample {
  readonly arrays: ObservedArrays;
  readonly observation: unknown;
  readonly next: unknown;
  readonly steps: number;
  /** For each step, a number that is the same for actions that are alike. */
  private readonly actions: Uint8Array;

  constructor(
    private readonly play: RandomPlay,
    readonly observer: Observer,
  ) {
    const { observation, action, next, isFirst } = play.steps.fields;
    const own = (joint: unknown): unknown => (observer.name === undefined ? joint : entryAt(joint, [observer.name]));
    this.arrays = new ObservedArrays(observer.observation, observer.name);
    this.observation = own(observation);
    this.next = own(next.observation);
    this.steps = isFirst.data.length * observer.count;
    this.actions = new Uint8Array(this.steps);
    for (const [path, spec] of observer.action ? leafSpecs(observer.action) : []) {
      const { data } = entryAt(own(action), path) as NdArray;
      for (let i = 0; i < Math.min(spec.size, 2); i++) {
        const middle = spec.kind === 'bounded' ? (spec.low[i] + spec.high[i]) / 2 : 0;
        const kind = (value: number): number => (spec.dtype === 'int32' ? value : Number(value > middle));
        this.actions = this.actions.map(
          (before, step) => (3 * before + kind(data[step * spec.size + i])) % ACTION_KINDS,
        );
      }
    }
  }

  /** The action of each step, if that is one choice. */
  get choices(): { readonly count: number; readonly taken: ArrayLike<number> } | undefined {
    const { action, name } = this.observer;
    if (action?.kind !== 'categorical' || action.size !== 1) return undefined;
    const { data } = entryAt(this.play.steps.fields.action, name === undefined ? [] : [name]) as NdArray;
    return { count: action.count, taken: data };
  }

  /** About `count` steps, evenly spread. */
  someSteps(count: number): number[] {
    const every = Math.ceil(this.steps / count);
    return Array.from({ length: Math.floor(this.steps / every) }, (_, i) => i * every);
  }

  /** The steps in which an episode terminated, and those with an unusually high or low reward. */
  events(): number[][] {
    const { name, count, action } = this.observer;
    if (!action) return [];
    const { reward, agentReward, terminated } = this.play.steps.fields.next;
    const rewards = (name === undefined ? reward : agentReward![name]).data;
    const sorted = rewards.toSorted();
    const [low, high] = [0.1, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]);
    const steps = Array.from({ length: this.steps }, (_, step) => step);
    return [
      steps.filter((step) => terminated.data[Math.floor(step / count)]),
      steps.filter((step) => rewards[step] > high + (high - low)),
      steps.filter((step) => rewards[step] < low - (high - low)),
    ];
  }

  /**
   * How much the action tells of the direction in which a position moves, given its last move: their conditional mutual
   * information in nats, less what unrelated actions would seem to tell.
   */
  control(locate: Locate): number {
    const [before, after] = [this.observation, this.next].map(locate);
    const moves = Uint8Array.from({ length: this.steps }, (_, step) => {
      const [from, to] = [before(step), after(step)];
      return from && to ? from.reduce((code, x, axis) => 3 * code + Math.sign(to[axis] - x) + 1, 0) : MOVES - 1;
    });
    const unrelated = this.actions.map((_, step) => this.actions[(step + (this.steps >> 1)) % this.steps]);
    const { count } = this.observer;
    return information(moves, this.actions, count) - information(moves, unrelated, count);
  }
}

/** Nine directions, and one for a position that is missing. */
const MOVES = 10;

/** I(move; action | last move), where an agent's last move is `lag` steps back. */
function information(moves: Uint8Array, actions: Uint8Array, lag: number): number {
  const entropy = (key: (step: number) => number): number => {
    const counts = new Float64Array(MOVES * MOVES * ACTION_KINDS);
    for (let step = lag; step < moves.length; step++) counts[key(step) * MOVES + moves[step - lag]]++;
    return -counts.reduce((sum, n) => sum + (n && n * Math.log(n)), 0) / moves.length;
  };
  const joint = entropy((step) => actions[step] * MOVES + moves[step]);
  return entropy((step) => moves[step]) + entropy((step) => actions[step]) - joint - entropy(() => 0);
}

/** A position is the player's if {@link Sample.control} gives at least this. */
export const CONTROLLED = 0.02;

/** The item with the highest score, if that is above `least`. Of equal ones, the first. */
export function best<T>(items: readonly T[], score: (item: T) => number, least = -Infinity): T | undefined {
  const scores = items.map(score);
  const highest = scores.reduce((a, b) => (b > a ? b : a), least);
  return highest > least ? items[scores.indexOf(highest)] : undefined;
}
