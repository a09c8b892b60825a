import type { EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { loadBestPolicy, loadRun, loadRunPlan, type RunPlan, type SavedRun } from '@rl/trainers/node';
import { scorePolicy, type ScoreOptions } from '@rl/trainers/policy';
import { loadEnv } from '../load-env.js';
import { formatScore, report, type JsonFlag } from '../output.js';

/** A run with its final policy, or with the one that `--best` asks for. */
export function runIn(directory: string, { best }: { best?: boolean }): RunPlan & Pick<SavedRun, 'policy'> {
  return best ? { ...loadRunPlan(directory), policy: loadBestPolicy(directory).policy } : loadRun(directory);
}

/** The environment that `--env` names, or else the run's own. */
export function envOfRun(run: RunPlan, directory: string, chosen: string | undefined): Promise<EnvDefinition> {
  if (chosen !== undefined) return loadEnv(chosen);
  if (run.env === undefined)
    throw new UsageError(`The run in ${directory} does not name its environment; give one with --env.`);
  return loadEnv(run.env, directory);
}

export async function evalCommand(
  directory: string,
  flags: JsonFlag & ScoreOptions & { env?: string; best?: boolean },
): Promise<void> {
  const run = runIn(directory, flags);
  const { episodes, seed = run.config.seed, runtime } = flags;
  const score = await scorePolicy(run.policy, await envOfRun(run, directory, flags.env), { episodes, seed, runtime });
  report(flags, score, () => `${directory}: ${formatScore(score)}, on ${score.runtime}.`);
}
