import { relative, resolve } from 'node:path';
import { UsageError } from '@rl/tensor';
import type { CheckpointEvent } from '@rl/trainers';
import { loadRunPlan, type RunPlan } from '@rl/trainers/node';
import { flagFor } from './assignments.js';
import type { Settings } from './config.js';
import { Interrupted } from './interrupted.js';
import { referenceFrom, resolveFrom } from './load-env.js';
import { mapModules, movedModules, namesModule } from './named-modules.js';
import { formatCount } from './output.js';
import { isFunction, resolvedSettings } from './run-settings.js';
import { commandLine } from './shell.js';
import type { TrustFlags } from './trust.js';

/** What may be given with `--resume`: these say where and how a run goes on, not what it learns. */
const FREE_FLAGS = [
  'resume',
  'env',
  'module',
  'trust',
  'json',
  'actions',
  'runtime',
  'threads',
  'shards',
  'checkpointSeconds',
  'redis',
];

/** What a new run records about itself. Paths start from its folder. */
export function planOf(directory: string, config: RunPlan['config'], envName: string, asked: Settings): RunPlan {
  const { algorithm, env, steps, seed, episodes, actions, dataset, ...settings } = asked;
  const paths = dataset === undefined ? {} : { dataset: relative(directory, String(dataset)) };
  const named = { ...(namesModule('algorithm', algorithm) && { algorithm }), ...settings };
  const portable = mapModules(named, (path) => referenceFrom(directory, path));
  return { config, env: referenceFrom(directory, envName), settings: { ...portable, ...paths } };
}

/** Refuses a flag that a new run or sweep would ignore. */
export function checkStartable({ env, module, trust, config }: TrustFlags & { readonly config?: string }): void {
  if (env !== undefined)
    throw new UsageError('--env is for --resume. Give the environment as an argument, as in: rl train ./game.ts');
  if (module !== undefined) throw new UsageError('--module has no effect without --resume.');
  if (trust && config === undefined) throw new UsageError('--trust has no effect without --resume or --config.');
}

/** Refuses an argument or a flag that `--resume` would ignore. */
export function checkResumable(what: string, given: Settings, free: readonly string[]): void {
  const fixed = Object.keys(given).find((key) => given[key] !== undefined && !free.includes(key));
  if (fixed !== undefined) {
    const name = fixed === 'algorithm' ? 'an algorithm or an environment' : flagFor(fixed);
    throw new UsageError(`--resume goes on with the ${what}'s own settings, so it cannot take ${name}.`);
  }
}

/**
 * The settings that the run in a folder was started with. `given` holds the arguments and flags of this call. Whether the
 * user has chosen the code that they name is still to be checked.
 */
export function settingsToResume(directory: string, given: Settings): Settings {
  checkResumable('run', given, FREE_FLAGS);
  const { config, env, settings = {}, isFinished } = loadRunPlan(directory);
  if (!isFinished && (config.remote ?? false) !== (given.redis !== undefined)) {
    const [how, fix] = config.remote ? ['with', 'Give --redis URL again'] : ['without', 'Go on without it'];
    throw new UsageError(`The run in ${directory} began ${how} --redis. ${fix}.`);
  }
  if (env === undefined && given.env === undefined)
    throw new UsageError(
      `The run in ${directory} does not name its environment. Go on with the program that started it, or give --env.`,
    );
  const unnamed = Object.keys(config.options).find((key) => env === undefined && isFunction(config.options[key]));
  if (unnamed !== undefined && !isFinished)
    throw new UsageError(`The ${unnamed} of the run in ${directory} is code. Go on with the program that started it.`);
  const recorded = mapModules(resolvedSettings(config, settings), (path) => resolve(directory, path));
  return {
    ...mapModules(recorded, movedModules([recorded], given.module as string[] | undefined)),
    env: given.env ?? resolveFrom(directory, env!),
    ...(settings.dataset !== undefined && { dataset: resolve(directory, String(settings.dataset)) }),
  };
}

/** Tells the user what happens to a run's checkpoints, and what a run that has stopped can go on from. */
export class CheckpointLog {
  private steps?: number;

  constructor(
    private readonly directory: string,
    private readonly say: (line: string) => void,
    private readonly isRemote = false,
  ) {}

  readonly onEvent = (event: CheckpointEvent): void => {
    if (event.kind === 'warning') return this.say(`warning: ${event.message}`);
    this.steps = event.steps;
    if (event.kind === 'resumed') this.say(`Going on from step ${formatCount(event.steps)}.`);
  };

  readonly rethrow = (error: unknown): never => {
    if (!(error instanceof Error) || this.steps === undefined) throw error;
    const command = commandLine(['train', '--resume', this.directory, ...(this.isRemote ? ['--redis', 'URL'] : [])]);
    const saved = `step ${formatCount(this.steps)} is saved.`;
    if (error instanceof Interrupted) throw new Interrupted(error.signal, `${saved} Go on with: ${command}`);
    // A run that has diverged would do so again.
    if (error.name === 'GuardError') throw error;
    const advice = [`The run's ${saved} Go on with: ${command}`];
    if (error.name === 'EnvError' || error.name === 'WorkerError')
      advice.push('Fix the environment first. If its module has moved by then, add --env with the new path.');
    // An error that nobody expected is shown by its stack.
    for (const text of ['message', 'stack'] as const) error[text] = [error[text], ...advice].join('\n');
    throw error;
  };
}
