import { ALGORITHMS, type EarlierRun } from '@rl/trainers';
import { holdsResult } from '@rl/trainers/internal/node';
import { loadBestPolicy, loadRun, loadRunPlan } from '@rl/trainers/node';
import type { Settings } from './config.js';
import { envOptionsIn, withEnvOptions } from './env-options.js';
import { resolveFrom } from './load-env.js';
import { codeIn, EVALUATION_ENV, namesModule } from './named-modules.js';
import { recordedSettings } from './run-settings.js';
import { checkTrusted, trustedEnv } from './trust.js';

/* The setting `from`. The weights and the options of that run are data. Its code runs only if the user has chosen it. */

/** The final policy of the run in a folder, or the best one so far if it has not finished. */
export function loadEarlierRun(directory: string): EarlierRun {
  if (holdsResult(directory)) return loadRun(directory);
  return { config: loadRunPlan(directory).config, policy: loadBestPolicy(directory).policy };
}

/** What a run takes over that `train` cannot, since it is code. */
interface Inheritance {
  /** The environment with its options, and the modules. */
  readonly settings: Settings;
  /** The built-in algorithm that `train` will take over, if any. */
  readonly algorithm?: string;
}

/** @param run - The settings of the new run. What they name is not taken over. */
export function inheritFrom(directory: string, run: Settings, trust: boolean | undefined): Inheritance {
  const plan = loadRunPlan(directory);
  const recorded = recordedSettings(directory, plan);
  const listed = ALGORITHMS.find(({ name }) => name === recorded.algorithm);
  const hadDataset = listed?.needsDataset ?? recorded.dataset !== undefined;
  const keepsAlgorithm = run.algorithm === undefined && hadDataset === (run.dataset !== undefined);
  const isSameAlgorithm = keepsAlgorithm || run.algorithm === recorded.algorithm;
  const code = codeIn(recorded).filter(
    ({ key }) => key !== EVALUATION_ENV && !(key in run) && (isSameAlgorithm || key === 'network'),
  );
  checkTrusted(directory, code, { trust }, '--set');
  const modules = Object.fromEntries(code.map(({ key, name }) => [key, name]));
  const algorithm = keepsAlgorithm && !namesModule('algorithm', recorded.algorithm) ? listed?.name : undefined;
  if (run.env !== undefined || plan.env === undefined) return { settings: modules, algorithm };
  const options = envOptionsIn(recorded);
  const stored = { name: resolveFrom(directory, plan.env), options: [options] };
  const env = trustedEnv(directory, stored, { trust }, 'an argument');
  return { settings: withEnvOptions({ ...modules, env }, options), algorithm };
}
