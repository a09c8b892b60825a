import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import type { OptionValues, Rng, State, Stateful, TensorDict } from '@rl/tensor';
import { isRecord, StateReader } from '@rl/tensor/internal';
import { isBatch } from '../columns/layout.js';
import { HeldEpisodes, type Episode } from './held-episodes.js';
import { Relabeller, type GoalRules, type Relabelling } from './relabeller.js';
import { layoutOf } from './windows.js';

/** Options of {@link hindsight}. */
export interface HindsightOptions {
  readonly goal: GoalRules;
  /**
   * Where a copy's goal comes from: what was achieved by a random step from this one on (`future`, the default), by any
   * step of the `episode`, or by its `final` step.
   */
  readonly strategy?: 'future' | 'episode' | 'final';
  /** k, the copies of each step. Default 4, and 1 for `final`, which has no more. */
  readonly copies?: number;
  /** Makes the copies n-step transitions, like those of `nStepWindow` with these options. */
  readonly window?: { readonly steps: number; readonly gamma: number };
  /** A longer episode is taken in pieces of so many steps. Default 1,000. */
  readonly horizon?: number;
  /** The source of every draw. It is saved and restored with the rest, so give it one of its own. */
  readonly rng: Rng;
}

const WHERE = 'hindsight';
const USUAL_COPIES = 4;

const isGoal = (goal: unknown): boolean =>
  isRecord(goal) &&
  typeof goal.achieved === 'string' &&
  typeof goal.desired === 'string' &&
  typeof goal.reward === 'function';

const OPTIONS = {
  goal: schema.custom<GoalRules>(isGoal, "an environment's goal, or { achieved, desired, reward(achieved, desired) }"),
  strategy: option(schema.oneOf(['future', 'episode', 'final']), 'future'),
  copies: schema.optional(schema.count),
  window: schema.optional(schema.record({ steps: schema.count, gamma: schema.fraction })),
  horizon: option(schema.count, 1000),
  rng: schema.rng,
};

/** How many copies of each step some options give. */
export function hindsightCopies({ strategy, copies }: Pick<HindsightOptions, 'strategy' | 'copies'>): number {
  if (strategy !== 'final') return copies ?? USUAL_COPIES;
  if ((copies ?? 1) === 1) return 1;
  throw new UsageError(`${WHERE}: the strategy final has one goal for each step, not ${copies}. Remove copies.`);
}

/** Holds each environment's steps until its episode ends, and then copies them with other goals. Made by {@link hindsight}. */
export class Hindsight implements Stateful {
  private readonly options: OptionValues<typeof OPTIONS>;
  private readonly copies: number;
  private state?: { readonly held: HeldEpisodes; readonly relabeller: Relabeller };

  constructor(options: HindsightOptions) {
    this.options = parseOptions(WHERE, OPTIONS, options);
    this.copies = hindsightCopies(this.options);
  }

  /**
   * Takes the next steps of any number of environments. It returns the copies of the episodes that they end, without the
   * steps themselves, as a new batch of shape `[rows]`, which may be empty.
   *
   * @param batch - Of shape `[env, time]`, or of any shape if the rows have `streamId`.
   */
  push<F>(batch: TensorDict<F>): TensorDict<F> {
    if (!this.state || !isBatch(batch))
      this.state = this.start(new HeldEpisodes(WHERE, layoutOf(WHERE, batch), this.options.horizon));
    return this.copy(this.state.held.add(batch)) as TensorDict<unknown> as TensorDict<F>;
  }

  /** Returns the copies of the unfinished episodes, and starts afresh. Call it when collection ends, after at least one push. */
  flush(): TensorDict {
    if (!this.state) throw new UsageError(`${WHERE}: nothing has been pushed, so there is nothing to flush.`);
    const copies = this.copy(this.state.held.unfinished);
    this.state = undefined;
    return copies;
  }

  saveState(): State {
    return { settings: this.settings, rng: this.options.rng.saveState(), held: this.state?.held.toState() ?? null };
  }

  restoreState(state: State): void {
    const { rng, horizon } = this.options;
    const saved = new StateReader(WHERE, state, ['settings', 'rng', 'held']);
    saved.expect('settings', this.settings);
    const held = saved.value('held') === null ? undefined : HeldEpisodes.ofState(WHERE, saved.record('held'), horizon);
    const restored = held && this.start(held);
    rng.restoreState(saved.record('rng'));
    this.state = restored;
  }

  private get settings(): string {
    const { strategy, window, horizon } = this.options;
    return JSON.stringify({ strategy, copies: this.copies, steps: window?.steps, gamma: window?.gamma, horizon });
  }

  private start(held: HeldEpisodes): { readonly held: HeldEpisodes; readonly relabeller: Relabeller } {
    return { held, relabeller: new Relabeller(WHERE, held.layout, this.options.goal, this.options.window) };
  }

  private copy(episodes: readonly Episode[]): TensorDict {
    const wanted: Relabelling[] = [];
    for (const episode of episodes) {
      for (let step = 0; step < episode.length; step++) {
        for (let i = 0; i < this.copies; i++) wanted.push({ episode, step, goalStep: this.drawGoal(episode, step) });
      }
    }
    return this.state!.relabeller.relabel(wanted);
  }

  private drawGoal({ length }: Episode, step: number): number {
    const { strategy, rng } = this.options;
    if (strategy === 'final') return length - 1;
    return strategy === 'future' ? step + rng.integer(length - step) : rng.integer(length);
  }
}

/**
 * Hindsight experience replay (Andrychowicz et al. 2017, algorithm 1), to put between a collector and any buffer. It
 * copies each step as if something that its episode achieved had been the goal. A copy's reward is the step's own, less
 * `goal.reward` for the real goal, plus `goal.reward` for the new one.
 *
 * @example
 * const relabelled = hindsight({ goal: env.goal, rng: new Rng(0) });
 * for await (const batch of collector) {
 *   buffer.extend(batch);
 *   buffer.extend(relabelled.push(batch));
 * }
 */
export function hindsight(options: HindsightOptions): Hindsight {
  return new Hindsight(options);
}
