import { isEnvDefinition, type Awaitable, type EnvDefinition } from '@rl/envs';
import type { Replay } from '@rl/envs/replay';
import { parseOptions, schema, UsageError } from '@rl/tensor';
import { isRecord, SettingError } from '@rl/tensor/internal';
import { checkSpecs } from '../policy/score.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import { needsClock } from './budget/options.js';
import type { Curve } from './curve.js';
import type { RunRequest } from './request.js';
import type { Shipping } from './shipping.js';
import type { Ending, Progress, RunConfig } from './summary.js';

/** Where a run stood at one of its logged steps. */
export interface LogEntry extends Progress {
  /** What the evaluation at this step gave, if there was one. */
  readonly evaluation?: Readonly<Record<string, number>>;
}

/** An episode that a run's policy played. All of a run's start from the same state. */
export interface RunReplay {
  /** The steps that the policy had trained for. */
  readonly steps: number;
  readonly replay: Replay;
}

/** Receives a run's log. Training waits for its promises, and ends with its errors. */
export interface Logger {
  /** Before the first step. A resumed run starts at `steps`, and will log the later ones again. `id` is the environment's. */
  start?(run: { readonly config: RunConfig; readonly steps: number; readonly id?: string }): Awaitable<void>;
  log(entry: LogEntry): Awaitable<void>;
  /**
   * With this method, the run records an episode of its policy at its start, near its middle and at its end. It hands
   * them over at the end and, with one of the present policy, at checkpoints. Recording changes nothing that is learned.
   */
  replays?(recorded: readonly RunReplay[]): Awaitable<void>;
}

/** The option `evaluation` of `train`. An evaluation changes nothing in the run. */
export interface EvaluationOptions {
  /** The steps from one evaluation to the next. A run that is shorter has one, at its end. */
  readonly every: number;
  /** The number of episodes. Every evaluation starts them from the same states. Default 10. */
  readonly episodes?: number;
  /** Where they are played, such as a harder variant with the same specs. Default: the environment of the run. */
  readonly env?: EnvDefinition;
  /** Your own evaluation, in place of those episodes. */
  evaluate?(policy: TrainedPolicy): Awaitable<Readonly<Record<string, number>>>;
}

/** The options of `train` that watch a run. They go by steps and not by time, so a seed repeats them. */
export interface MonitorOptions {
  readonly loggers?: readonly Logger[];
  /**
   * The steps from one log entry to the next. The last step and every evaluation have one too. Default: a 200th of the run
   * or, where its end is open, about a 50th of its steps so far.
   */
  readonly logEvery?: number;
  readonly evaluation?: EvaluationOptions;
  /** Sees each log entry. Once it returns true, the run ends as it would have after its last step. */
  stopWhen?(entry: LogEntry): boolean;
}

const USUAL_ENTRIES = 200;
const USUAL_EPISODES = 10;
/** Where the end is open: the entries while the steps double, and the least steps between two. */
const OPEN_ENTRIES = { perDoubling: 32, leastGap: 256, leastGapForGoal: 10_000 };

const { callback, count, custom, optional } = schema;
const areLoggers = (value: unknown): boolean =>
  Array.isArray(value) && value.every((entry) => typeof entry?.log === 'function');

export const MONITOR_OPTIONS = {
  loggers: optional(custom(areLoggers, 'a list of objects with the method log(entry)')),
  logEvery: optional(count),
  evaluation: optional(
    schema.record({
      every: count,
      episodes: optional(count),
      env: optional(custom(isEnvDefinition, 'an environment from defineEnv() or builtInEnv()')),
      evaluate: optional(callback()),
    }),
  ),
  stopWhen: optional(callback()),
};

/** Refuses what would have no effect, and an environment for the evaluation that the policy cannot play. */
export function checkMonitorOptions(request: MonitorOptions & RunRequest): void {
  const { loggers, logEvery, evaluation, stopWhen, stopAtReturn, algorithm, env } = request;
  parseOptions('train', MONITOR_OPTIONS, { loggers, logEvery, evaluation, stopWhen });
  const idle = (['episodes', 'env'] as const).find((key) => evaluation?.evaluate && evaluation[key] !== undefined);
  if (idle) throw new UsageError(`train: evaluation.${idle} has no effect when evaluate is set. Remove one of them.`);
  if (evaluation?.env)
    checkSpecs(env, evaluation.env, 'train: evaluation.env must have the specs of env. The policy learns');
  if (algorithm.factory.listing.offline && stopAtReturn !== undefined && !evaluation) {
    const why = 'a run that learns from a dataset plays no episodes. Set evaluation.every';
    throw new SettingError('stopAtReturn', `stopAtReturn would have no effect, since ${why}.`);
  }
  if (algorithm.factory.listing.searches && env.createAgainst && stopAtReturn !== undefined && !evaluation) {
    const why = `${algorithm.name} plays against itself, so its training return says nothing of its strength`;
    throw new SettingError('stopAtReturn', `stopAtReturn needs evaluation.every, since ${why}.`);
  }
  if (loggers?.length || stopWhen || stopAtReturn !== undefined || (logEvery === undefined && !evaluation)) return;
  throw new UsageError(`train: ${evaluation ? 'evaluation' : 'logEvery'} has no effect without loggers or stopWhen.`);
}

const multipleAfter = (steps: number, every = Infinity): number => (Math.floor(steps / every) + 1) * every;

/** Evaluates, logs and stops a run. What is due follows from its steps alone, so there is nothing to save. */
export class Monitor {
  /** The step from which on an entry is due. */
  dueAt = Infinity;
  /** Whether it makes entries. The run's last step then has one. */
  readonly isActive: boolean;
  private evaluatesAt = Infinity;

  constructor(
    private readonly options: MonitorOptions,
    private readonly config: RunConfig,
    private readonly shipping: Shipping,
    private readonly curve: Curve,
  ) {
    this.isActive = Boolean(options.loggers?.length || options.stopWhen) || config.stopAtReturn !== undefined;
  }

  async start(steps: number, id: string | undefined): Promise<void> {
    for (const logger of this.options.loggers ?? []) await logger.start?.({ config: this.config, steps, id });
    if (this.isActive) this.schedule(steps);
  }

  /** Makes the entry that is due. Returns why the run is to stop, if it is. */
  async log(progress: Progress, isLast: boolean): Promise<Ending | undefined> {
    const { evaluation } = this.options;
    const evaluates = progress.steps >= this.evaluatesAt || (isLast && evaluation && progress.steps < evaluation.every);
    const entry = evaluates ? { ...progress, evaluation: await this.evaluate() } : progress;
    this.schedule(progress.steps);
    for (const logger of this.options.loggers ?? []) await logger.log(entry);
    const stops: unknown = this.options.stopWhen?.(entry) ?? false;
    if (typeof stops !== 'boolean') throw new UsageError('train: stopWhen must return true or false, at once.');
    if (this.isAtGoal(entry)) return 'until';
    return stops && !isLast ? 'stopWhen' : undefined;
  }

  private isAtGoal({ evaluation }: LogEntry): boolean {
    const { stopAtReturn: goal } = this.config;
    if (goal === undefined) return false;
    if (!this.options.evaluation) return this.curve.hasReached(goal);
    if (!evaluation || 'returnMean' in evaluation) return evaluation !== undefined && evaluation.returnMean >= goal;
    throw new UsageError('train: stopAtReturn reads returnMean, so evaluation.evaluate must give that.');
  }

  /** The default of `logEvery` at a step. A run that may end early logs often at first. */
  private usualGap(steps: number): number {
    const { config } = this;
    const { perDoubling, leastGap, leastGapForGoal } = OPEN_ENTRIES;
    const least = needsClock(config) ? leastGap : config.stopAtReturn === undefined ? Infinity : leastGapForGoal;
    const grown = 2 ** Math.floor(Math.log2(steps / perDoubling));
    return Math.min(Math.ceil(config.steps / USUAL_ENTRIES), Math.max(least, grown));
  }

  private schedule(steps: number): void {
    const { logEvery = this.usualGap(steps), evaluation } = this.options;
    this.evaluatesAt = multipleAfter(steps, evaluation?.every);
    this.dueAt = Math.min(multipleAfter(steps, logEvery), this.evaluatesAt);
  }

  private async evaluate(): Promise<Readonly<Record<string, number>>> {
    const { evaluation } = this.options;
    const episodes = evaluation!.episodes ?? USUAL_EPISODES;
    if (evaluation!.evaluate) {
      await this.shipping.settle(episodes);
      const result: unknown = await evaluation!.evaluate(this.shipping.policy());
      if (isRecord(result) && Object.values(result).every((value) => typeof value === 'number'))
        return result as Record<string, number>;
      throw new UsageError('train: evaluation.evaluate must give a record of numbers, such as { wins: 7 }.');
    }
    const score = await this.shipping.evaluate({ episodes, seed: this.config.seed }, evaluation!.env);
    const { returnMean, returnStd, groupReturns = {}, info = {} } = score;
    const groups = Object.entries(groupReturns).map(([name, value]) => [`${name}.returnMean`, value]);
    const reported = Object.entries(info).map(([name, value]) => [`info.${name}`, value]);
    return { returnMean, returnStd, ...Object.fromEntries([...groups, ...reported]) };
  }
}
