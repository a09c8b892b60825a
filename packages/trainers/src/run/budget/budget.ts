import type { Episode } from '@rl/collectors';
import type { State, Stateful } from '@rl/tensor';
import { checkChoice, StateReader } from '@rl/tensor/internal';
import type { RunClock } from '../../loops/clock.js';
import type { Curve } from '../curve.js';
import { ENDINGS, type Ending } from '../summary.js';
import type { BudgetSettings } from './options.js';
import { Plateau } from './plateau.js';

/** At a plateau, the schedules run to their ends over this share more steps. */
const COOL_DOWN = 0.2;

/** What a budget needs to know of its run. */
interface Run {
  readonly curve: Curve;
  /** Absent if the run's length is fixed. */
  readonly clock?: RunClock;
  readonly curriculum?: { readonly difficulty: number };
  readonly envs: number;
  /** The steps before learning starts. */
  readonly warmupSteps: number;
  /** For a run that starts from earlier weights: the steps after those for which its policy is held still. */
  readonly holdSteps?: number;
}

/** Decides when a run ends, and sets the clock that its schedules follow. */
export class Budget implements Stateful {
  /** Why the training is over, once it is. */
  ending: Ending | undefined;
  /** The step at which a plateau was found. */
  private plateauAt: number | undefined;
  /** The last step at which the run was made longer, held back or below full difficulty. A plateau must lie wholly after it. */
  private renewedAt: number;
  private readonly plateau: Plateau;
  private steps = 0;

  constructor(
    private readonly settings: BudgetSettings,
    private readonly run: Run,
  ) {
    this.plateau = new Plateau(settings.steps, run.envs, run.curriculum !== undefined);
    this.renewedAt = run.holdSteps === undefined ? 0 : run.warmupSteps + 2 * run.holdSteps;
  }

  get isCoolingDown(): boolean {
    return this.plateauAt !== undefined;
  }

  /** The step at which the run ends, unless time or a goal ends it first. */
  private get lastStep(): number {
    return Math.min(this.settings.steps, Math.ceil((this.plateauAt ?? Infinity) * (1 + COOL_DOWN)));
  }

  /** The step at which the run is now expected to end. */
  expectedSteps(seconds: number): number {
    const { minutes } = this.settings;
    if (minutes === undefined) return this.lastStep;
    return Math.min(this.lastStep, Math.max(Math.round((this.steps * 60 * minutes) / seconds) || 1, this.steps));
  }

  /** For a run that starts from earlier weights, and so may have nothing left to gain: its gain is that on random play. */
  startAt(randomReturns: readonly number[]): void {
    this.plateau.add(randomReturns.map((value) => ({ return: value, length: 0, endStep: 0, streamId: 0 })));
  }

  /** Before the first round of a process. */
  start(steps: number, seconds: number): void {
    this.steps = steps;
    this.advance(steps, seconds, []);
  }

  /** After each round, once the curve has its episodes. */
  advance(steps: number, seconds: number, episodes: readonly Episode[]): void {
    const { minutes = Infinity, stopAtPlateau, stopAtReturn } = this.settings;
    const { curve, clock, curriculum } = this.run;
    const before = this.steps;
    this.steps = steps;
    if (episodes.length > 0) this.plateau.add(this.afterHold(episodes));
    if (curriculum && curriculum.difficulty < 1) this.renewedAt = steps;
    const isWatching = stopAtPlateau && !this.isCoolingDown && steps >= 2 * this.renewedAt && steps < this.lastStep;
    const isDue = isWatching && Math.floor(steps / curve.width) > Math.floor(before / curve.width);
    if (isDue && this.plateau.isReached(curve.stretches, steps)) this.plateauAt = steps;

    const usedTime = seconds / (60 * minutes);
    clock?.set(Math.max(this.usedSteps(), usedTime));
    const mayStopEarly = stopAtPlateau || stopAtReturn !== undefined;
    if (steps >= this.lastStep) this.ending ??= this.isCoolingDown ? 'plateau' : mayStopEarly ? 'cap' : 'steps';
    else if (usedTime >= 1) this.ending ??= 'minutes';
  }

  /** Lets a run go on that was to end elsewhere. */
  reopen(steps: number): void {
    this.ending = undefined;
    this.plateauAt = undefined;
    this.renewedAt = steps;
  }

  saveState(): State {
    const { ending = null, plateauAt = null, renewedAt } = this;
    return { ending, plateauAt, renewedAt, plateau: this.plateau.saveState() };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the budget', state, ['ending', 'plateauAt', 'renewedAt', 'plateau']);
    this.ending =
      state.ending === null ? undefined : checkChoice('The checkpoint', 'ending', saved.string('ending'), ENDINGS);
    this.plateauAt = state.plateauAt === null ? undefined : saved.counter('plateauAt');
    this.renewedAt = saved.counter('renewedAt');
    this.plateau.restoreState(saved.record('plateau'));
  }

  /** Those that began with a policy that could learn. The others would be taken for the start of the run. */
  private afterHold(episodes: readonly Episode[]): readonly Episode[] {
    const { holdSteps, warmupSteps, envs } = this.run;
    if (holdSteps === undefined) return episodes;
    return episodes.filter(({ endStep, length }) => endStep - length * envs > warmupSteps + holdSteps);
  }

  /** The share of the schedules that the steps have used. A cool-down uses up what was left at the plateau. */
  private usedSteps(): number {
    const { steps, plateauAt, lastStep } = this;
    const { warmupSteps } = this.run;
    const usedAt = (step: number): number => (step - warmupSteps) / Math.max(this.settings.steps - warmupSteps, 1);
    if (plateauAt === undefined) return usedAt(steps);
    const left = (lastStep - steps) / (lastStep - plateauAt);
    return 1 - left * (1 - usedAt(plateauAt));
  }
}
