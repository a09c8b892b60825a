import { asTask, letEventsRun, unlessAborted } from '@rl/collectors/internal';
import { isPromise } from '@rl/envs/internal';
import { GuardError } from '@rl/runtime';
import { UsageError, type NdArray, type Spec } from '@rl/tensor';
import { uncountedUpdates } from '../loops/failed-update.js';
import type { Loop } from '../loops/loop.js';
import { blameEmptyMask, originalError } from '../policy/failures.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import type { Budget } from './budget/budget.js';
import type { Checkpointer } from './checkpoints/checkpointer.js';
import type { Curve } from './curve.js';
import type { Monitor } from './monitor.js';
import type { Replays } from './replays.js';
import type { Progress } from './summary.js';

/** What can be asked of a run while its `onProgress` is being called or waited for. */
export interface LiveRun<O extends Spec = Spec, A extends Spec = Spec> {
  /** A copy of the policy as it is now. It takes some milliseconds, and changes nothing in the run. */
  policy(): TrainedPolicy<O, A>;
}

/** A run that is ready to go. */
interface Run {
  readonly loop: Loop;
  readonly budget: Budget;
  readonly curve: Curve;
  readonly curriculum?: { readonly difficulty: number };
  readonly monitor: Monitor;
  readonly checkpointer?: Checkpointer;
  readonly replays?: Replays;
  readonly signal?: AbortSignal;
  policyNow(): TrainedPolicy;
  onProgress?(progress: Progress, run: LiveRun): unknown;
}

/** Between reports the loop never waits. Each report also lets timers, signals and a page's events run. */
const REPORT_EVERY_MS = 100;

function progressNow({ loop, budget, curve, curriculum }: Run, seconds: number): Progress {
  const { episodes, recentReturn, recentInfo: info } = curve;
  const latest = loop.latest();
  const named = (prefix: string, scalars: Readonly<Record<string, NdArray>> = {}): [string, number][] =>
    Object.entries(scalars).map(([name, { data }]) => [prefix + name, data[0]]);
  const metrics = Object.fromEntries([...named('loss.', latest?.losses), ...named('', latest?.metrics)]);
  return {
    steps: loop.steps(),
    totalSteps: budget.expectedSteps(seconds),
    ...(budget.isCoolingDown && { isCoolingDown: true }),
    ...(curriculum && { difficulty: curriculum.difficulty }),
    updates: loop.updates(),
    episodes,
    recentReturn,
    ...(loop.ratings && { rating: loop.ratings().at(-1)!.rating }),
    ...(info && { info }),
    seconds,
    metrics,
  };
}

/** At least one round, and more until a time by `performance.now()`, a log entry, the signal or the end. The run began at `start`. */
function playUntil(time: number, start: number, run: Run): Promise<void> {
  const { loop, budget, curve, monitor, checkpointer, signal } = run;
  let isWaiting = false;
  const waitFor = async (work: Promise<void>): Promise<void> => {
    isWaiting = true;
    await unlessAborted(work, signal, checkpointer?.graceMs, () => checkpointer?.activity);
    isWaiting = false;
  };
  const play = async (): Promise<void> => {
    let now: number;
    do {
      const waiting = loop.round();
      if (waiting) await waitFor(waiting);
      const episodes = loop.takeEpisodes();
      now = performance.now();
      curve.add(episodes);
      budget.advance(loop.steps(), (now - start) / 1000, episodes);
    } while (!budget.ending && loop.steps() < monitor.dueAt && now < time && !signal?.aborted);
    // So that the last log entry has what comes of it.
    const finishing = budget.ending && loop.finish?.();
    if (finishing) await waitFor(finishing);
  };
  // A timer finds the rounds neither over nor waiting only if they were cut short in an endless loop.
  return unlessAborted(asTask(play), signal, REPORT_EVERY_MS, () => isWaiting && performance.now());
}

/** Throws what ended a round, with advice in terms of the run's settings. */
function explain(error: unknown, { loop }: Run): never {
  blameEmptyMask(error);
  const guard = originalError(error);
  if (guard.name !== 'GuardError') throw error;
  const when = `step ${loop.steps()}, update ${loop.updates() + uncountedUpdates(error) + 1}`;
  throw new GuardError(`Training diverged at ${when}. ${guard.message} Lower learningRate.`);
}

/** Runs a loop to its end, or until its monitor stops it. Returns the seconds that it took, without those of its watchers. */
export async function drive(run: Run): Promise<number> {
  const { loop, budget, monitor, checkpointer, signal } = run;
  let start = performance.now() - 1000 * (checkpointer?.earlier.trainSeconds ?? 0);
  let isReporting = false;
  let reportAt = performance.now() + REPORT_EVERY_MS;
  const seconds = (): number => (performance.now() - start) / 1000;
  const offTheClock = async <T>(waiting: Promise<T>): Promise<T> => {
    const before = performance.now();
    try {
      return await unlessAborted(waiting, signal);
    } finally {
      start += performance.now() - before;
    }
  };
  const live: LiveRun = {
    policy() {
      if (isReporting) return run.policyNow();
      throw new UsageError('policy: call it before onProgress returns, or before the promise that it returns settles.');
    },
  };

  budget.start(loop.steps(), seconds());
  for (let owed = checkpointer?.owedEntry; !budget.ending || owed; owed = undefined) {
    signal?.throwIfAborted();
    try {
      if (!owed) await playUntil(Math.min(reportAt, checkpointer?.dueAt ?? Infinity), start, run);
    } catch (error) {
      await checkpointer?.afterBrokenRound(seconds(), error);
      explain(error, run);
    }
    const progress = { ...progressNow(run, seconds()), ...(owed && { metrics: owed.metrics }) };
    const isLast = budget.ending !== undefined;
    const dueAt = isLast && monitor.isActive ? Math.min(monitor.dueAt, loop.steps()) : monitor.dueAt;
    const isLogged = loop.steps() >= dueAt;
    if (isLogged) {
      try {
        const stop = await unlessAborted(monitor.log(progress, isLast), signal, checkpointer?.graceMs);
        budget.ending = stop ?? budget.ending;
      } catch (error) {
        await checkpointer?.afterBrokenEntry(progress.seconds, { dueAt, metrics: progress.metrics });
        throw error;
      }
      if (!budget.ending) run.replays?.see(progress);
      start = performance.now() - 1000 * progress.seconds;
    }
    const isOver = budget.ending !== undefined;
    if (isOver || !isLogged || performance.now() >= reportAt) {
      isReporting = true;
      try {
        const held = run.onProgress?.(progress, live);
        if (isPromise(held)) await offTheClock(held as Promise<unknown>);
      } catch (error) {
        if (signal?.aborted) await checkpointer?.betweenRounds(progress.seconds, signal);
        throw error;
      } finally {
        isReporting = false;
      }
      // Node hands out signals at the end of a turn, so after a single one they would wait for another round.
      if (!isOver) await letEventsRun().then(letEventsRun);
      reportAt = performance.now() + REPORT_EVERY_MS;
    }
    await checkpointer?.betweenRounds(seconds(), signal);
  }
  return seconds();
}
