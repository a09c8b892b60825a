import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { isLockFile, lstatIfPresent } from '@rl/tensor/internal/node';
import { checkSpecs, NO_STEP_LIMIT, readManifest, readRows } from '@rl/trainers/internal/node';
import { loadBestPolicy, loadRun, loadRunPlan } from '@rl/trainers/node';
import type { TrainedPolicy } from '@rl/trainers/policy';
import { formatCount, formatScore } from '../output.js';
import { mayEndEarly } from '../train/budget.js';
import { exportCommand, resumeCommand, runAdvice } from '../train/advice.js';
import type { Snapshot } from './messages.js';
import type { RunState } from './protocol.js';

/** The process that trains the run, if this one serves for it. */
export interface Trainer {
  /** Asks for a newer snapshot, which comes when the run can spare the time. */
  ask(): void;
  readonly snapshot?: Snapshot;
  /** Why the run has failed, once it has. */
  readonly failure?: string;
}

/** The policy that stands for a run at the moment. */
export interface CurrentPolicy {
  readonly policy: TrainedPolicy;
  /** Such as `the final policy`. */
  readonly name: string;
}

const FILES = { manifest: 'run.json', log: 'log.jsonl', final: 'policy.safetensors', best: 'best.safetensors' };
/** A run touches its lock every second. */
const LOCK_LAPSES_MS = 10_000;

/** What changes whenever a file of a run does, or undefined if there is none. A link out of the folder is refused. */
function stampOf(directory: string, name: string): string | undefined {
  const path = join(directory, name);
  const stats = lstatIfPresent(path) && statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isFile() && realpathSync(path).startsWith(realpathSync(directory) + sep))
    return `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  throw new UsageError(`${path} is no file of the run's own folder, so it is not shown. Put a copy in its place.`);
}

/** Throws if a file that the page would show is a link out of the folder. */
export function checkOwnFiles(directory: string): void {
  for (const name of Object.values(FILES)) stampOf(directory, name);
}

/** Each line of an error's message, apart from the command that it may end in. */
function failureAdvice(failure: string): RunState['advice'] {
  const lines = failure.split('\n').map((line) => line.split(/(?<=:) (?=rl )/));
  return lines.map(([message, command]) => ({ message, command }));
}

function isInUse(directory: string): boolean {
  const touchedAt = (name: string): number => lstatIfPresent(join(directory, name))?.mtimeMs ?? 0;
  return readdirSync(directory).some((name) => isLockFile(name) && Date.now() - touchedAt(name) < LOCK_LAPSES_MS);
}

/** Follows the folder of a run that another process may be writing. It reads a file again only once that has changed. */
export class RunReader {
  private plan?: { readonly stamp?: string; readonly value: ReturnType<typeof loadRunPlan> };
  private held?: CurrentPolicy & { readonly key: unknown };

  constructor(
    private readonly directory: string,
    private readonly env: EnvDefinition,
    private readonly trainer?: Trainer,
  ) {}

  /** It changes whenever {@link state} does. */
  get version(): string {
    const { directory } = this;
    return [
      stampOf(directory, FILES.manifest),
      stampOf(directory, FILES.log),
      this.isTraining,
      this.trainer?.failure,
    ].join();
  }

  get isFinished(): boolean {
    return this.readPlan().isFinished;
  }

  get options(): Readonly<Record<string, unknown>> {
    return this.readPlan().config.options;
  }

  state(): RunState {
    const { directory, env } = this;
    checkOwnFiles(directory);
    const { config, choices = [], isFinished } = this.readPlan();
    const { summary, curve = [] } = readManifest(directory);
    const logged = readRows(join(directory, FILES.log));
    const common = {
      algorithm: config.algorithm,
      // A run that a program has saved may have no log.
      rows: logged.length > 0 ? logged : curve.map(({ steps, returnMean }) => ({ steps, recentReturn: returnMean })),
      randomReturn: summary?.randomReturnMean,
      choices: choices.map(({ message }) => message),
    };
    if (isFinished && summary) {
      const score = `Evaluation: ${formatScore(summary, gameRules(env)?.players)}.`;
      const found = runAdvice({ config, summary }, directory);
      const ship = {
        message: 'The run found nothing to mend. To put the agent in your game:',
        command: exportCommand(directory),
      };
      return { ...common, phase: 'finished', score, advice: found.length > 0 ? found : [ship] };
    }
    const totalSteps = config.steps === NO_STEP_LIMIT || mayEndEarly(config) ? undefined : config.steps;
    const failure = this.trainer?.failure;
    if (failure !== undefined) return { ...common, phase: 'failed', totalSteps, advice: failureAdvice(failure) };
    if (this.isTraining) return { ...common, phase: 'training', totalSteps, advice: [] };
    const message = 'The run stopped before its end. It can go on from its last checkpoint.';
    return {
      ...common,
      phase: 'stopped',
      totalSteps,
      advice: [{ message, command: resumeCommand(directory, config) }],
    };
  }

  /** The newest policy, as the same object for as long as there is no newer one. */
  policy(): CurrentPolicy | undefined {
    const { directory, env, trainer } = this;
    if (this.isFinished) {
      const load = (): CurrentPolicy => ({ policy: loadRun(directory).policy, name: 'the final policy' });
      return this.hold(`final ${stampOf(directory, FILES.final)}`, load);
    }
    trainer?.ask();
    const snapshot = trainer?.snapshot;
    if (snapshot) {
      const policy = { ...snapshot.policy, observation: env.observation, action: env.action };
      return this.hold(snapshot, () => ({ policy, name: `the policy of step ${formatCount(snapshot.steps)}` }));
    }
    const stamp = stampOf(directory, FILES.best);
    if (stamp === undefined) return undefined;
    return this.hold(stamp, () => {
      const { policy, steps } = loadBestPolicy(directory);
      return { policy, name: `the best policy so far, of step ${formatCount(steps)}` };
    });
  }

  private get isTraining(): boolean {
    return this.trainer !== undefined || isInUse(this.directory);
  }

  private readPlan(): ReturnType<typeof loadRunPlan> {
    const stamp = stampOf(this.directory, FILES.manifest);
    if (!this.plan || this.plan.stamp !== stamp) this.plan = { stamp, value: loadRunPlan(this.directory) };
    return this.plan.value;
  }

  private hold(key: unknown, load: () => CurrentPolicy): CurrentPolicy {
    if (this.held && this.held.key === key) return this.held;
    const loaded = load();
    checkSpecs(loaded.policy, this.env);
    this.held = { ...loaded, key };
    return this.held;
  }
}
