import { loadRunPlan } from '@rl/trainers/node';
import { assignedEnvOptions } from '../assignments.js';
import { untilStopped } from '../interrupted.js';
import { resolveFrom } from '../load-env.js';
import { checkOwnFiles } from '../watch/run-reader.js';
import { servePage } from '../watch/server.js';
import { watchSite } from '../watch/site.js';
import { envOfRun, type EnvFlags } from './eval.js';

export async function watchCommand(directory: string, flags: EnvFlags & { readonly port?: number }): Promise<void> {
  checkOwnFiles(directory);
  const plan = loadRunPlan(directory);
  const env = await envOfRun(plan, directory, flags);
  const envName = flags.env ?? resolveFrom(directory, plan.env!);
  await using site = watchSite({ directory, env, envName, envOptions: assignedEnvOptions(flags.set, plan.settings) });
  using server = await servePage(flags.port, () => site);
  const stopped = untilStopped();
  console.error(`Watch it at ${server.url}\nPress Ctrl-C to stop.`);
  await stopped;
}
