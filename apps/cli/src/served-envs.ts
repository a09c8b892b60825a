import { basename, resolve } from 'node:path';
import type { EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import type { Settings } from './config.js';
import { importEnv, isModuleFile, isModulePath, labelOf, listedIds, loadEnv } from './load-env.js';
import { codeIn, mapModules } from './named-modules.js';
import { importUserModule, isAlgorithmExport } from './user-module.js';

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
export async function servedNames(named: readonly string[]): Promise<Map<string, string>> {
  const served = new Map<string, string>((await listedIds()).map((id) => [id, id]));
  for (const name of named) {
    const other = served.get(sharedName(name)) ?? name;
    if (other !== name) throw new UsageError(`${other} and ${name} have one file name, by which runs know them.`);
    served.set(sharedName(name), name);
  }
  return served;
}

/** What makes each of the {@link servedNames} from the options of a run or a sweep. */
export function servedEnvs(
  names: ReadonlyMap<string, string>,
): Map<string, (options: Settings) => Promise<EnvDefinition>> {
  return new Map([...names].map(([shared, name]) => [shared, (options) => loadEnv(name, options)]));
}

/** Shows a mistake in what the command line names at once. A module's function may need options, so it is not called. */
export async function checkServed(named: readonly string[]): Promise<void> {
  for (const name of named) {
    if (!isModulePath(name)) await loadEnv(name);
    else if (!isModuleFile(name)) throw new UsageError(`There is no module at ${name}.`);
    else if (!Object.values((await importUserModule(name, 'any')) ?? {}).some(isAlgorithmExport))
      await importEnv(resolve(name));
  }
}

/** A trial's settings as they go to a worker, which knows each module by its file name. */
export function withSharedModules(settings: Settings): Settings {
  return mapModules(settings, (path) => `./${basename(path)}`);
}

/**
 * A trial's settings with the worker's own modules. It throws if they name any other code.
 *
 * @param served - The {@link servedNames}.
 */
export function withServedModules(settings: Settings, env: string, served: ReadonlyMap<string, string>): Settings {
  const own = (name: string): string => {
    const found = served.get(sharedName(name));
    if (found !== undefined) return found;
    throw new UsageError(`This worker may not run ${name}. Add it to the command line of rl worker.`);
  };
  const mapped = { ...mapModules(settings, own), env };
  // An evaluation's environment may also be an id that imports Python code.
  for (const { name } of codeIn(mapped)) own(name);
  return mapped;
}
