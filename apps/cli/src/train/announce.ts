import type { Runtime } from '@rl/runtime';
import type { RunConfig } from '@rl/trainers';
import { envOptionsIn } from '../env-options.js';
import { labelOf } from '../load-env.js';
import { formatCount, printable } from '../output.js';
import type { Request } from '../request.js';
import { describeSettings } from '../sweep/describe.js';
import { describeBudget } from './budget.js';

function describeWorkers(used: number, allowed = used): string {
  if (used === allowed) return `Collecting on ${used === 1 ? '1 worker' : `${used} workers`}.`;
  return `Collecting on ${used} of the ${allowed} workers allowed, as each takes whole environments. For more, raise envs.`;
}

function describeLength(config: RunConfig, { dataset, algorithm }: Request): string {
  if (!dataset) return describeBudget(config, 'steps');
  const recorded = `${formatCount(dataset.steps)} recorded steps`;
  if (algorithm.factory.listing.offline) return `${describeBudget(config, 'updates')} from ${recorded}`;
  return `${describeBudget(config, 'steps')}, with ${recorded}`;
}

/** Says what was chosen for the user, and why. `file` is where the settings are recorded. */
export function announceChoices(reasons: readonly string[], file: string): void {
  if (reasons.length === 0) return;
  console.error(`Chosen for you (${file} records every setting, and --set changes any):`);
  for (const reason of reasons) console.error(`  - ${printable(reason)}`);
}

/** Says what is about to be trained, for how long, and where. */
export function announceRun(config: RunConfig, request: Request, runtime: Runtime): void {
  const { envName, asked, shards = 1, workers } = request;
  const envOptions = envOptionsIn(asked);
  const variant = Object.keys(envOptions).length === 0 ? '' : ` with ${describeSettings(envOptions)}`;
  const what = `${config.algorithm} on ${labelOf(envName)}${variant}`;
  console.error(`Training ${what} ${describeLength(config, request)}, seed ${config.seed}.`);
  if (request.from) console.error(`Starting from the weights of ${asked.from}.`);
  console.error(`Runtime: ${runtime.name} (${runtime.description}).`);
  if (shards > 1) console.error(`Learning on ${shards} threads, each with a shard of the batch.`);
  if (config.workers > 0) console.error(describeWorkers(config.workers, workers));
}
