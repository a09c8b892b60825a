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

type EvalFlags = JsonFlag & ScoreOptions & { readonly env?: string; readonly best?: boolean; readonly video?: string };

export async function evalCommand(directory: string, flags: EvalFlags): Promise<void> {
  const run = runIn(directory, flags);
  const { episodes, seed = run.config.seed, runtime, video } = flags;
  const env = await envOfRun(run, directory, flags.env);
  if (video !== undefined) await (await import('./video.js')).checkVideo(video, env);
  const score = await scorePolicy(run.policy, env, { episodes, seed, runtime });
  const lines = [`${directory}: ${formatScore(score)}, on ${score.runtime}.`];
  if (video !== undefined) {
    const { writeVideo } = await import('./video.js');
    const seconds = await writeVideo(video, run.policy, env, { episodes: score.episodes, seed, runtime });
    lines.push(`${video}: ${seconds.toFixed(1)} s from the start of those episodes.`);
  }
  report(flags, { ...score, video }, () => lines.join('\n'));
}
