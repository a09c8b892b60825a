import { UsageError } from '@rl/tensor';
import { BUDGET_KEYS, holdsCheckpoint } from '@rl/trainers/internal/node';
import { loadRun, loadRunPlan, type RunPlan } from '@rl/trainers/node';
import type { Settings } from '../config.js';
import { envOptionsIn, withEnvOptions } from '../env-options.js';
import { resolveFrom } from '../load-env.js';
import { codeIn, mapModules, movedModules, namesModule } from '../named-modules.js';
import { formatCount } from '../output.js';
import { checkResumable } from '../resuming.js';
import { isFunction, recordedSettings } from '../run-settings.js';
import { commandLine } from '../shell.js';
import { checkTrusted, trustedEnv, type TrustFlags } from '../trust.js';
import { budgetWords, type BudgetFlags } from './budget.js';

interface ResumeFlags extends BudgetFlags, TrustFlags {
  readonly actions?: string;
  readonly redis?: string;
}

/** What may be given with `--resume`: these say where, how and for how long a run goes on, not what it learns. */
const FREE_FLAGS = [
  ...['resume', 'env', 'module', 'trust', 'json', 'actions', 'steps', 'minutes', 'until'],
  ...['runtime', 'threads', 'shards', 'checkpointSeconds', 'redis', 'watch', 'port'],
];

const without = (settings: Settings, keys: readonly string[]): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key)));

/** Refuses a budget that a finished run cannot go on with. */
function checkLonger(directory: string, flags: BudgetFlags): void {
  if (!holdsCheckpoint(directory)) {
    const command = commandLine(['train', '--from', directory, ...budgetWords(flags)]);
    throw new UsageError(
      `The run in ${directory} has no checkpoint, so it cannot be made longer. Start a new run from its weights: ${command}`,
    );
  }
  const { steps, ending } = loadRun(directory).summary;
  if (flags.steps === undefined && flags.minutes === undefined && ending !== 'plateau' && ending !== 'until')
    throw new UsageError(`The run in ${directory} has reached its limit, so give --steps or --minutes beside --until.`);
  if (flags.steps === undefined || flags.steps > steps) return;
  const command = commandLine(['train', '--resume', directory, '--steps', String(steps + flags.steps)]);
  throw new UsageError(
    `The run in ${directory} has taken ${formatCount(steps)} steps, and --steps counts those too. ` +
      `For ${formatCount(flags.steps)} more: ${command}`,
  );
}

/**
 * Whether `--resume` has anything to train, which a finished run has only with a new budget. It refuses what would be ignored.
 *
 * @param argument - The command's first argument, if it has any.
 */
export function goesOn(directory: string, argument: string | undefined, flags: ResumeFlags): boolean {
  checkResumable('run', { algorithm: argument, ...flags }, FREE_FLAGS);
  if (!loadRunPlan(directory).isFinished) return true;
  if (budgetWords(flags).length > 0) {
    checkLonger(directory, flags);
    return true;
  }
  if (flags.actions === undefined) return false;
  throw new UsageError(
    `The run in ${directory} has finished, and has saved only one policy. Train again with --actions.`,
  );
}

function storedSettings(directory: string, flags: ResumeFlags): Settings {
  const plan = loadRunPlan(directory);
  const { config, env } = plan;
  if ((config.remote ?? false) !== (flags.redis !== undefined)) {
    const [how, fix] = config.remote ? ['with', 'Give --redis URL again'] : ['without', 'Go on without it'];
    throw new UsageError(`The run in ${directory} began ${how} --redis. ${fix}.`);
  }
  if (env === undefined && flags.env === undefined)
    throw new UsageError(
      `The run in ${directory} does not name its environment. Go on with the program that started it, or give --env.`,
    );
  const unnamed = Object.keys(config.options).find((key) => env === undefined && isFunction(config.options[key]));
  if (unnamed !== undefined)
    throw new UsageError(`The ${unnamed} of the run in ${directory} is code. Go on with the program that started it.`);
  const recorded = recordedSettings(directory, plan);
  const hasNewLimit = flags.steps !== undefined || flags.minutes !== undefined;
  const replaced = hasNewLimit ? BUDGET_KEYS : flags.until === undefined ? [] : ['stopAtPlateau'];
  // A checkpoint has the weights, so the run that they came from may be gone.
  const needless = holdsCheckpoint(directory) ? ['from'] : [];
  return {
    ...without(mapModules(recorded, movedModules([recorded], flags.module)), [...replaced, ...needless]),
    env: flags.env ?? resolveFrom(directory, env!),
  };
}

/**
 * The settings to go on with, once it is known that the user has chosen the code in them.
 *
 * @param trial - The settings of a sweep's trial. The sweep's code is what was checked, whatever the trial's folder says.
 */
export function settingsToResume(directory: string, flags: ResumeFlags, trial?: Settings): Settings {
  const stored = storedSettings(directory, flags);
  if (trial) {
    const isCode = ([key, value]: [string, unknown]): boolean =>
      ['algorithm', 'env', 'evaluation'].includes(key) || namesModule(key, value);
    const own = Object.entries(withEnvOptions(stored, envOptionsIn(trial))).filter((entry) => !isCode(entry));
    return Object.fromEntries([...own, ...Object.entries(trial).filter(isCode)]);
  }
  trustedEnv(directory, { name: String(stored.env), options: [envOptionsIn(stored)] }, flags);
  checkTrusted(directory, codeIn(stored), flags);
  return stored;
}

/** What a resumed run records: where its modules are now, but not the flags that hold only for this command. */
export function resumedPlan(directory: string, now: RunPlan): RunPlan {
  const stored = Object.entries(without(loadRunPlan(directory).settings ?? {}, BUDGET_KEYS));
  const settings = stored.map(([key, value]) => [
    key,
    key === 'evaluation' || namesModule(key, value) ? now.settings?.[key] : value,
  ]);
  return { ...now, settings: Object.fromEntries(settings) };
}
