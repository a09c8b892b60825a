import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { BUILT_IN_ENVS, builtInEnv, isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { copyOfDefinition } from '@rl/envs/internal';
import { MUJOCO_ENVS, mujocoEnv } from '@rl/mujoco';
import { UsageError } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { importUserModule } from './user-module.js';

/** What the id of one of Gymnasium's environments starts with. */
export const GYMNASIUM = 'gym:';

/** What the Python module of one of PettingZoo's environments is prefixed with. */
export const PETTINGZOO = 'pettingzoo:';

const isInPython = (name: string): boolean => name.startsWith(GYMNASIUM) || name.startsWith(PETTINGZOO);

/** The environments that need no Python and no module. Listing them loads no simulator. */
export const LISTED_ENVS = [...BUILT_IN_ENVS, ...MUJOCO_ENVS];

/** Whether a name is an environment's id, as opposed to a path or a mistake. */
export function isEnvId(name: string): boolean {
  return isInPython(name) || LISTED_ENVS.some(({ id }) => id === name);
}

export function isModulePath(name: string): boolean {
  return !isInPython(name) && /\.[cm]?[jt]sx?$|[\\/]/.test(name);
}

/** An environment's id, or the bare name of its module. */
export function labelOf(name: string): string {
  return isModulePath(name) ? basename(name).replace(/\.\w+$/, '') : name;
}

/** How to name an environment from within a folder, so that the two can move together. */
export function referenceFrom(directory: string, name: string): string {
  if (!isModulePath(name)) return name;
  const path = relative(directory, name);
  return isAbsolute(path) ? path : `./${path.split(sep).join('/')}`;
}

/** Asking for the specs starts Python, and a sweep asks for each configuration. */
const bridged = new Map<string, EnvDefinition>();

async function envWithId(id: string): Promise<EnvDefinition> {
  if (!isEnvId(id)) {
    const unknown = unknownName(
      'environment',
      id,
      LISTED_ENVS.map((env) => env.id),
    );
    throw new UsageError(`${unknown} For one of Gymnasium's, write ${GYMNASIUM}${id}.`);
  }
  if (isInPython(id)) {
    const { gymnasiumEnv, pettingZooEnv } = await import('@rl/gymnasium');
    const open = id.startsWith(GYMNASIUM) ? gymnasiumEnv : pettingZooEnv;
    if (!bridged.has(id)) bridged.set(id, open(id.slice(id.indexOf(':') + 1)));
    return bridged.get(id)!;
  }
  return MUJOCO_ENVS.some((env) => env.id === id) ? mujocoEnv(id) : builtInEnv(id);
}

/** An environment by id, or the one that a TypeScript or JavaScript module exports. */
export async function loadEnv(name: string, directory = '.'): Promise<EnvDefinition> {
  if (!isModulePath(name)) return envWithId(name);
  const path = resolve(directory, name);
  if (!existsSync(path) || !statSync(path).isFile()) throw new UsageError(`There is no environment module at ${path}.`);
  const exported = await importUserModule(path);
  const chosen = [exported, exported?.default].find(isEnvDefinition);
  const found = chosen ? [chosen] : Object.values(exported ?? {}).filter(isEnvDefinition);
  const source = { module: import.meta.url, export: 'reloadEnv', options: { path } };
  // Only this loader can read the module in a worker, whatever source it declares. Its methods may be a class's.
  if (found.length === 1) return { ...copyOfDefinition(found[0]), source };
  const count = found.length === 0 ? 'no environment' : `${found.length} environments`;
  throw new UsageError(`${path} exports ${count}. Write: export default defineEnv({ … }).`);
}

/** The `source` of a module's environment. */
export function reloadEnv({ path }: { path: string }): Promise<EnvDefinition> {
  return loadEnv(path);
}
