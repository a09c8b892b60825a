import type { EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { SettingError } from '@rl/tensor/internal';
import { loadBestPolicy, loadRun, loadRunPlan, type RunPlan, type SavedRun } from '@rl/trainers/node';
import { scorePolicy, type ScoreOptions } from '@rl/trainers/policy';
import { assignedEnvOptions } from '../assignments.js';
import { envOptionsIn } from '../env-options.js';
import { loadEnv, resolveFrom } from '../load-env.js';
import { formatInfo, formatScore, report, type JsonFlag } from '../output.js';
import { commandLine } from '../shell.js';
import { trustedEnv, type TrustFlags } from '../trust.js';

/** A run with its final policy, or with the one that `--best` asks for. */
export function runIn(directory: string, { best }: { best?: boolean }): RunPlan & Pick<SavedRun, 'policy'> {
  return best ? { ...loadRunPlan(directory), policy: loadBestPolicy(directory).policy } : loadRun(directory);
}

/** The flags that choose the environment of a saved run. */
export interface EnvFlags extends TrustFlags {
  readonly set?: readonly string[];
}

/** The environment that `--env` names, or else the run's own, with the run's options and those of `--set`. */
export async function envOfRun(run: RunPlan, directory: string, flags: EnvFlags): Promise<EnvDefinition> {
  if (run.env === undefined && flags.env === undefined)
    throw new UsageError(`The run in ${directory} does not name its environment; give one with --env.`);
  const recorded = envOptionsIn(run.settings);
  const options = assignedEnvOptions(flags.set, run.settings);
  const name = trustedEnv(directory, { name: resolveFrom(directory, run.env ?? ''), options: [recorded] }, flags);
  return loadEnv(name, options).catch((error: unknown) => {
    if (error instanceof SettingError && Object.hasOwn(run.settings ?? {}, error.setting))
      error.message += ' The run has recorded that option. To play without its options, add --set "env={}".';
    throw error;
  });
}

type EvalFlags = JsonFlag & ScoreOptions & EnvFlags & { readonly best?: boolean; readonly video?: string };

export async function evalCommand(directory: string, flags: EvalFlags): Promise<void> {
  const run = runIn(directory, flags);
  const { episodes, seed = run.config.seed, runtime, video } = flags;
  const env = await envOfRun(run, directory, flags);
  if (video !== undefined) await (await import('./video.js')).checkVideo(video, env);
  const score = await scorePolicy(run.policy, env, { episodes, seed, runtime });
  const lines = [
    `${directory}: ${formatScore(score, gameRules(env)?.players)}, on ${score.runtime}.`,
    ...formatInfo(score),
  ];
  if (run.policy.search) {
    const match = commandLine(['eval', directory, ...(flags.best ? ['--best'] : []), '--against', 'search']);
    lines.push(`That is the network alone. To measure the bot, which also searches, run: ${match}`);
  }
  if (video !== undefined) {
    const { writeVideo } = await import('./video.js');
    const seconds = await writeVideo(video, run.policy, env, { episodes: score.episodes, seed, runtime });
    lines.push(`${video}: ${seconds.toFixed(1)} s from the start of those episodes.`);
  }
  report(flags, { ...score, video }, () => lines.join('\n'));
}
