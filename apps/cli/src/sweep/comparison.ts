import { messageOf } from '@rl/tensor/internal';
import { meanCurve } from '../compare/curves.js';
import { writeComparison } from '../compare/files.js';
import { readRun } from '../compare/runs.js';
import { labelOf } from '../load-env.js';
import { describeSettings } from './describe.js';
import type { SweepFolder } from './folder.js';
import type { Standing } from './ranking.js';

/**
 * Writes the files of `rl compare` into a sweep's folder, in the order of its ranking, and returns their paths. The
 * results are recorded already, so a failure here is only a warning.
 */
export function writeSweepComparison(folder: SweepFolder, ranking: readonly Standing[]): string[] {
  const { directory, plan, results } = folder;
  const entryOf = (standing: Standing) => {
    const { configuration, settings, finished } = standing;
    const trials = results.filter((trial) => trial.configuration === configuration && trial.status === 'finished');
    const label = describeSettings(settings) || plan.configurations[configuration - 1].config.algorithm;
    const curve = meanCurve(trials.flatMap((trial) => readRun(folder.folderOf(trial)) ?? []));
    return { ...standing, label, runs: finished, curve };
  };
  try {
    const entries = ranking.filter(({ finished }) => finished > 0).map(entryOf);
    if (entries.length === 0) return [];
    return writeComparison(directory, [{ env: labelOf(plan.env), quantity: 'Return', entries }], 'Move it.');
  } catch (error) {
    console.error(`warning: The sweep's plot and tables were not written. ${messageOf(error)}`);
    return [];
  }
}
