import type { ServeRunsOptions } from '@rl/distributed';
import { UsageError } from '@rl/tensor';
import { isModulePath, labelOf, LISTED_ENVS, loadEnv } from './load-env.js';

/** What machines call an environment among themselves: its id, or `./NAME` for a module NAME.ts in any folder. */
export function sharedName(name: string): string {
  return isModulePath(name) ? `./${labelOf(name)}` : name;
}

/**
 * All that a worker may run, by shared name: what its command line names, and the built-in environments. A name from
 * the server is only ever looked up here. Gymnasium's ids must be named too, since one can import a Python module.
 *
 * @returns What to give `loadEnv` for each.
 */
export function servedNames(named: readonly string[]): Map<string, string> {
  const served = new Map<string, string>(LISTED_ENVS.map(({ id }) => [id, id]));
  for (const name of named) {
    const other = served.get(sharedName(name)) ?? name;
    if (other !== name) throw new UsageError(`${other} and ${name} have one file name, by which runs know them.`);
    served.set(sharedName(name), name);
  }
  return served;
}

/** The environments of {@link servedNames}. Those that were named are loaded at once, so a mistake in one shows. */
export async function servedEnvs(named: readonly string[]): Promise<ServeRunsOptions['envs']> {
  const entries = [];
  for (const [shared, name] of servedNames(named)) {
    entries.push([shared, named.includes(name) ? await loadEnv(name) : () => loadEnv(name)] as const);
  }
  return Object.fromEntries(entries);
}
