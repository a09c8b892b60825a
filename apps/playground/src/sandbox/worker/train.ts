import type { EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { algorithmNamed, train, withChoices, type LiveRun, type LogEntry, type Progress } from '@rl/trainers';
import type { RunEvent } from '../reports.js';
import type { LogRow, RunResult, RunSettings } from '../types.js';
import { helpersFor } from './helpers.js';
import type { Pause } from './pause.js';
import { seal } from './sealed-policy.js';

const POLICY_EVERY_SECONDS = 1;

function rowFor({ steps, recentReturn, rating, difficulty, info = {}, metrics }: LogEntry): LogRow {
  const reported = Object.entries(info).map(([name, value]) => [`info.${name}`, value]);
  const columns = [...Object.entries({ recentReturn, rating, difficulty, ...metrics }), ...reported];
  return { ...Object.fromEntries(columns.filter(([, value]) => Number.isFinite(value))), steps };
}

/** The end of a refusal, such as `Use ppo, dqn or sac.` The page offers only some of those that it may name. */
const OTHER_ALGORITHMS = / (These can:|Use) [\w-]+(, [\w-]+)*( or [\w-]+)?\.$/;

function withOwnAdvice(error: unknown): never {
  if (error instanceof UsageError)
    error.message = error.message.replace(
      OTHER_ALGORITHMS,
      ' Set Algorithm to Automatic, which chooses one that fits.',
    );
  throw error;
}

/** Trains as `rl train` does, and tells of it. */
export async function trainGame(
  env: EnvDefinition,
  { algorithm: named, ...settings }: RunSettings,
  pause: Pause,
  tell: (event: RunEvent) => void,
): Promise<RunResult> {
  const algorithm = named && algorithmNamed(named.name, named.options);
  const { request, reasons } = await withChoices({ ...settings, env, algorithm }).catch(withOwnAdvice);
  const helpers = await helpersFor(request);
  let policyToldAt = -Infinity;

  const { policy, summary } = await train({
    ...request,
    workers: helpers,
    loggers: [
      {
        start({ config: { algorithm, workers } }) {
          const sentences = reasons.map(({ message }) => message);
          if (helpers) sentences.push(`The game's steps are slow, so ${workers} workers share them.`);
          tell({ kind: 'plan', plan: { algorithm, workers, reasons: sentences } });
        },
        log: (entry) => tell({ kind: 'row', row: rowFor(entry) }),
      },
    ],
    onProgress({ steps, totalSteps, episodes, seconds, recentReturn }: Progress, run: LiveRun) {
      tell({ kind: 'progress', progress: { steps, totalSteps, episodes, seconds, recentReturn } });
      if (pause.lasting || seconds - policyToldAt >= POLICY_EVERY_SECONDS) {
        policyToldAt = seconds;
        tell({ kind: 'policy', policy: seal(run.policy()), steps });
      }
      return pause.lasting;
    },
  });
  const { returnMean, returnStd, episodes, randomReturnMean, games, steps, trainSeconds, weightsSha256 } = summary;
  const score = { returnMean, returnStd, episodes, randomReturnMean, games };
  return { ...score, steps, trainSeconds, weightsSha256, advice: summary.findings ?? [], policy: seal(policy) };
}
