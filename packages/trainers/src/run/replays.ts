import { recordReplay } from '@rl/collectors';
import type { EnvDefinition } from '@rl/envs';
import { Rng } from '@rl/tensor';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import { needsClock } from './budget/options.js';
import type { Logger, RunReplay } from './monitor.js';
import type { Shipping } from './shipping.js';
import type { Progress, RunConfig } from './summary.js';

/** The limits of one replay. */
const LIMITS = { maxSteps: 1000, maxSeconds: 1 };
/** A replay costs about 60 ms for each million of its size, so a short run has smaller ones. */
const SIZE = { least: 1e6, perSecond: 2e5, most: 8e6 };
/** The time for all that is recorded at once, after which an environment that does not answer is given up. */
const MOST_MS = 8000;
/** After recording at a checkpoint, the run trains so many times as long before it records again. */
const REST = 200;
/** A run that may end at any time copies its policy whenever its steps have doubled, from this second on. */
const DOUBLING_FROM_SECONDS = 0.25;

/** Of some moments of a run, the one nearest to a step. */
export function nearest<T extends { readonly steps: number }>(moments: readonly T[], steps: number): T | undefined {
  return moments.toSorted((a, b) => Math.abs(a.steps - steps) - Math.abs(b.steps - steps))[0];
}

/**
 * Records a run's replays for its loggers. While the run trains it only copies the policy now and then, since the middle
 * is not known until the end. The copies play when the environment is played anyway: at a checkpoint, and at the end.
 */
export class Replays {
  /** A moment keeps its policy until that has played. */
  private moments: { readonly steps: number; policy?: TrainedPolicy }[] = [];
  private latestSteps = 0;
  private trainSeconds = 0;
  /** By `performance.now()`. */
  private nextGlanceAt = 0;

  private constructor(
    private readonly loggers: readonly Logger[],
    private readonly env: EnvDefinition,
    private readonly config: RunConfig,
    private readonly shipping: Shipping,
  ) {}

  /** There are none unless a logger takes them. */
  static for(
    { loggers = [], env }: { readonly loggers?: readonly Logger[]; readonly env: EnvDefinition },
    config: RunConfig,
    shipping: Shipping,
  ): Replays | undefined {
    const taking = loggers.filter((logger) => logger.replays);
    return taking.length > 0 ? new Replays(taking, env, config, shipping) : undefined;
  }

  /** A resumed run has handed over its start already. */
  start(steps: number): void {
    if (steps === 0) this.copy(steps);
    this.latestSteps = steps;
  }

  /** At each log entry. */
  see({ steps, totalSteps, seconds }: Progress): void {
    const { config, latestSteps } = this;
    this.trainSeconds = seconds;
    const isOpen = needsClock(config) || config.stopAtReturn !== undefined;
    const hasDoubled = isOpen && steps >= 2 * latestSteps && seconds >= DOUBLING_FROM_SECONDS;
    // An expected end moves, so a copy from just before its half is as good.
    if (hasDoubled || (steps >= totalSteps / 2 && latestSteps < 0.4 * totalSteps)) this.copy(steps);
  }

  /** Records in the middle of a run if there is time for that, and always when the run is being stopped. */
  async glance(steps: number, signal: AbortSignal | undefined): Promise<void> {
    const start = performance.now();
    if (start < this.nextGlanceAt && !signal?.aborted) return;
    // A signal waits for this, or the run would be resumed without its start.
    await this.record(steps);
    this.nextGlanceAt = performance.now() + REST * (performance.now() - start);
  }

  /** Lets the first, the middle and the present policy play, unless they have. The signal only ends the recording. */
  async record(steps: number, signal?: AbortSignal): Promise<void> {
    this.moments = this.moments.filter((moment) => moment.steps !== steps);
    const due = [this.moments.find((moment) => moment.steps === 0), nearest(this.moments, steps / 2)];
    this.copy(steps);
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), MOST_MS);
    const either = signal ? AbortSignal.any([signal, timeUp.signal]) : timeUp.signal;
    const maxSize = Math.min(Math.max(SIZE.perSecond * this.trainSeconds, SIZE.least), SIZE.most);
    const recorded: RunReplay[] = [];
    // The present comes first, since it matters most.
    for (const moment of [this.moments.at(-1), ...due]) {
      if (!moment?.policy || either.aborted) continue;
      const rng = new Rng(this.config.seed).split('replays');
      const options = { env: this.env, policy: moment.policy, rng, ...LIMITS, maxSize, signal: either };
      moment.policy = undefined;
      // A fault of the environment is for the training to report, if it meets it.
      const replay = await recordReplay(options).catch(() => undefined);
      if (replay) recorded.push({ steps: moment.steps, replay });
    }
    clearTimeout(timer);
    recorded.sort((a, b) => a.steps - b.steps);
    for (const logger of this.loggers) await logger.replays!(recorded);
  }

  private copy(steps: number): void {
    this.latestSteps = steps;
    // Anything before a quarter will never again be nearest to the middle.
    this.moments = this.moments.filter((moment) => moment.steps === 0 || moment.steps >= steps / 4);
    try {
      this.moments.push({ steps, policy: this.shipping.candidate() });
    } catch {
      // What is wrong with the networks is for the training to report.
    }
  }
}
