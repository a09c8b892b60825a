import { unlessAborted } from '@rl/collectors/internal';
import type { EnvDefinition } from '@rl/envs';
import { currentRuntime } from '@rl/runtime';
import { parseOptions, schema, UsageError, type State } from '@rl/tensor';
import { messageOf, StateReader } from '@rl/tensor/internal';
import type { Loop } from '../../loops/loop.js';
import type { PartRegistry } from '../../model/registry.js';
import { isDivergence, isEmptyMask } from '../../policy/failures.js';
import type { Budget } from '../budget/budget.js';
import { checkUnspent, isNewBudget } from '../budget/options.js';
import type { Curve } from '../curve.js';
import type { Replays } from '../replays.js';
import type { Shipping } from '../shipping.js';
import type { Progress, RunConfig, RunSummary } from '../summary.js';
import { checkHeader, checkpointHeader, storedConfig } from './format.js';
import { lengthenParts } from './lengthen-parts.js';
import { upgradeParts } from './upgrade-parts.js';
import type { CheckpointEvent, CheckpointOptions } from './store.js';

/** The parts of a run that a checkpoint reads or restores. */
interface Run {
  readonly config: RunConfig;
  readonly choices: RunSummary['choices'];
  readonly env: EnvDefinition;
  readonly parts: PartRegistry;
  /** Whether the steps that it learns from stay in a buffer. */
  readonly keepsSteps: boolean;
  readonly loop: Loop;
  readonly budget: Budget;
  readonly curve: Curve;
  readonly shipping: Shipping;
  readonly replays?: Replays;
}

/** A log entry that was due when the run was saved, but had not been made. */
type OwedEntry = { readonly dueAt: number; readonly metrics: Progress['metrics'] };

const USUAL_SECONDS = 30;
/** By default, training lasts this many times as long as the checkpoint before it, however large the buffer grows. */
const TRAINING_PER_SAVING = 50;

const isStore = (store: unknown): boolean => ['load', 'save'].every((key) => typeof Object(store)[key] === 'function');
const CHECKPOINT_OPTIONS = schema.record({
  store: schema.custom(isStore, 'an object with load() and save(), as claimRunFolder(path).checkpoints is'),
  seconds: schema.optional(schema.nonNegative),
  onEvent: schema.optional(schema.callback()),
});

function tell({ onEvent }: CheckpointOptions, event: CheckpointEvent): void {
  if (onEvent) onEvent(event);
  else if (event.kind === 'warning') console.warn(event.message);
}

/** Checks the options, and asks the store for its latest checkpoint. */
export async function latestCheckpoint(options: CheckpointOptions): Promise<State | undefined> {
  parseOptions('train', { checkpoints: CHECKPOINT_OPTIONS }, { checkpoints: options });
  return options.store.load((message) => tell(options, { kind: 'warning', message }));
}

/** Restores a run from its store, and saves it when that is due. */
export class Checkpointer {
  /** Once the signal has come, how long a round may go without a step. Only between two are the environments saved. */
  readonly graceMs = 5000;
  /** The time that earlier processes had spent, up to the checkpoint that this one started from. */
  earlier = { trainSeconds: 0, compileSeconds: 0 };
  /** By `performance.now()`. */
  dueAt = Infinity;
  /** What a resumed run has to log before it goes on. */
  owedEntry: OwedEntry | undefined;
  private savedSteps = 0;
  private hasWarnedOfEnvs = false;

  constructor(
    private readonly options: CheckpointOptions,
    private readonly run: Run,
  ) {}

  /** The step up to which the log is whole. */
  get loggedSteps(): number {
    return this.owedEntry ? this.owedEntry.dueAt - 1 : this.run.loop.steps();
  }

  /** It changes for as long as a round gets on. */
  get activity(): number | undefined {
    return this.run.loop.source?.activity;
  }

  /** Goes on from the store's latest checkpoint, if it had one. */
  async resume(checkpoint: State | undefined, signal: AbortSignal | undefined): Promise<void> {
    const { config, env, parts, loop, budget, curve } = this.run;
    if (checkpoint !== undefined) {
      checkHeader(checkpoint, config, env);
      const saved = new StateReader('the checkpoint', checkpoint);
      this.earlier = { trainSeconds: saved.number('trainSeconds'), compileSeconds: saved.number('compileSeconds') };
      if (checkpoint.budget !== undefined) budget.restoreState(saved.record('budget'));
      else if (checkpoint.stoppedEarly === true) budget.ending = 'stopWhen';
      const isLonger = isNewBudget(config, storedConfig(checkpoint));
      if (isLonger) {
        checkUnspent(config, saved.counter('steps'), this.earlier.trainSeconds);
        budget.reopen(saved.counter('steps'));
      }
      if (checkpoint.owedEntry !== undefined) {
        const owed = new StateReader('the checkpoint', saved.record('owedEntry'), ['dueAt', 'metrics']);
        this.owedEntry = { dueAt: owed.counter('dueAt'), metrics: owed.record('metrics') as OwedEntry['metrics'] };
      }
      curve.restoreState(saved.record('curve'));
      if (loop.source) await unlessAborted(loop.source.ready, signal);
      const { source, ...own } = saved.record('parts');
      const present = checkpoint.version === 1 ? upgradeParts(own, Object.keys(parts.stateful)) : own;
      parts.state.restoreState(isLonger ? lengthenParts(present, parts.stateful) : present);
      await loop.source?.restoreState(source as State);
      this.savedSteps = loop.steps();
      tell(this.options, { kind: 'resumed', steps: loop.steps() });
      this.warnOfEnvs('The environments start new episodes.');
      const [before, now] = [saved.string('runtime'), currentRuntime().name];
      if (before !== now) this.warn(`The run began on ${before} and goes on on ${now}, which rounds differently.`);
    }
    this.schedule(0);
  }

  /** Saves if that is due or the signal has come, and then throws the signal's reason. */
  async betweenRounds(trainSeconds: number, signal: AbortSignal | undefined): Promise<void> {
    const start = performance.now();
    const isOver = this.run.budget.ending !== undefined;
    const isDue = signal?.aborted || (start >= this.dueAt && !isOver);
    if (isDue) {
      await this.save(trainSeconds);
      const savingMs = performance.now() - start;
      // This plays the environment, so it comes once the checkpoint is safe.
      if (this.options.store.offer) await this.run.shipping.glance();
      await this.offer();
      if (!isOver) await this.run.replays?.glance(this.run.loop.steps(), signal);
      this.schedule(savingMs);
    }
    if (!isOver) signal?.throwIfAborted();
  }

  /** Saves a run that has been evaluated, so that it can be made longer. */
  async finish(trainSeconds: number): Promise<void> {
    // Whoever makes the run longer is told then.
    this.hasWarnedOfEnvs = true;
    await this.offer();
    if (this.run.loop.steps() !== this.savedSteps) await this.save(trainSeconds);
  }

  /** Saves a run that has trained to its end, but whose evaluation failed or was stopped. Resuming only evaluates. */
  async keepUnevaluated(trainSeconds: number): Promise<void> {
    const { loop } = this.run;
    await this.keep(trainSeconds);
    if (this.savedSteps === loop.steps())
      this.warn('The evaluation did not finish. The training is saved, so resuming the run only evaluates it again.');
  }

  /** After a round that did not end: saves what the rounds before it have learned, unless that cannot be trusted. */
  async afterBrokenRound(trainSeconds: number, error: unknown): Promise<void> {
    const { config, loop, keepsSteps } = this.run;
    // An offline round calls the environment only after its update.
    const isWhole = (await loop.source?.abandon()) ?? true;
    // A replay buffer holds the state without a legal action by now, and a resumed run would fail on it again.
    const isSpoiled = isDivergence(error) || (isEmptyMask(error) && keepsSteps);
    if (isWhole && !isSpoiled && (loop.updates() > 0 || config.remote)) await this.keep(trainSeconds);
  }

  /** Saves a run whose log entry, or the evaluation for it, failed or was stopped. Resuming makes the entry first. */
  async afterBrokenEntry(trainSeconds: number, entry: OwedEntry): Promise<void> {
    if (this.run.loop.updates() > 0) await this.keep(trainSeconds, entry);
  }

  private async keep(trainSeconds: number, owedEntry?: OwedEntry): Promise<void> {
    if (this.run.loop.steps() === this.savedSteps) return;
    await this.offer();
    await this.save(trainSeconds, owedEntry);
  }

  private async save(trainSeconds: number, owedEntry?: OwedEntry): Promise<void> {
    const { config, choices, env, parts, loop, budget, curve } = this.run;
    const steps = loop.steps();
    const start = performance.now();
    try {
      await this.options.store.save({
        ...checkpointHeader(config, env),
        ...(choices && { choices }),
        steps,
        budget: budget.saveState(),
        ...(owedEntry && { owedEntry }),
        runtime: currentRuntime().name,
        trainSeconds,
        compileSeconds: this.earlier.compileSeconds + parts.compileSeconds,
        curve: curve.saveState(),
        parts: { ...parts.state.saveState({ lazy: true }), source: (await loop.source?.saveState()) ?? null },
      });
    } catch (error) {
      return this.fail(`The checkpoint of step ${steps}`, error);
    }
    this.savedSteps = steps;
    this.warnOfEnvs('If this run is resumed, its environments will start new episodes.');
    tell(this.options, { kind: 'saved', steps, seconds: (performance.now() - start) / 1000 });
  }

  /** Shows the store the present policy, which it keeps if that is its best. */
  private async offer(): Promise<void> {
    const steps = this.run.loop.steps();
    const { recentReturn, isRecentAtFull } = this.run.curve;
    const rating = this.run.loop.ratings?.().at(-1)?.rating;
    const standing = { steps, ...(rating !== undefined && { rating }) };
    try {
      if (recentReturn !== undefined && isRecentAtFull)
        await this.options.store.offer?.({ ...standing, recentReturn, policy: () => this.run.shipping.candidate() });
    } catch (error) {
      this.fail(`The policy of step ${steps}`, error);
    }
  }

  /** Room on a disk may come back, so only a `UsageError` ends the run. */
  private fail(what: string, error: unknown): void {
    if (error instanceof UsageError) throw error;
    this.warn(`${what} could not be saved: ${messageOf(error)}`);
  }

  private schedule(lastMs: number): void {
    const { seconds } = this.options;
    const usual = Math.max(1000 * USUAL_SECONDS, TRAINING_PER_SAVING * lastMs);
    this.dueAt = performance.now() + (seconds === undefined ? usual : 1000 * seconds);
  }

  private warnOfEnvs(consequence: string): void {
    const reason = this.run.loop.source?.inexact;
    if (reason === undefined || this.hasWarnedOfEnvs) return;
    this.hasWarnedOfEnvs = true;
    this.warn(`${consequence} ${reason}`);
  }

  private warn(message: string): void {
    tell(this.options, { kind: 'warning', message });
  }
}
