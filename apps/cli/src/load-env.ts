import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { builtInEnv, isEnvDefinition, type BuiltInEnvId, type EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';

/** What a user's module may import without installing it. Subpaths come first, since an alias matches a prefix. */
const PROVIDED = ['@rl/tensor/node', '@rl/tensor/internal', '@rl/tensor', '@rl/envs'];

export function isModulePath(name: string): boolean {
  return /\.[cm]?[jt]sx?$|[\\/]/.test(name);
}

/** How to name an environment from within a folder, so that the two can move together. */
export function referenceFrom(directory: string, name: string): string {
  if (!isModulePath(name)) return name;
  const path = relative(directory, name);
  return isAbsolute(path) ? path : `./${path.split(sep).join('/')}`;
}

async function importModule(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti');
  const { resolve: locate } = createRequire(import.meta.url);
  const alias = Object.fromEntries(PROVIDED.map((name) => [name, locate(name)]));
  try {
    return await createJiti(import.meta.url, { alias, fsCache: false, interopDefault: false }).import(path);
  } catch (cause) {
    throw new UsageError(`Cannot load ${path}: ${messageOf(cause).split('\nRequire stack')[0]}`, { cause });
  }
}

/** A built-in environment by id, or the one that a TypeScript or JavaScript module exports. */
export async function loadEnv(name: string, directory = '.'): Promise<EnvDefinition> {
  if (!isModulePath(name)) return builtInEnv(name as BuiltInEnvId);
  const path = resolve(directory, name);
  if (!existsSync(path) || !statSync(path).isFile()) throw new UsageError(`There is no environment module at ${path}.`);
  const exported = await importModule(path);
  const chosen = [exported, exported?.default].find(isEnvDefinition);
  const found = chosen ? [chosen] : Object.values(exported ?? {}).filter(isEnvDefinition);
  const source = { module: import.meta.url, export: 'reloadEnv', options: { path } };
  // Only this loader can read the module in a worker, whatever source it declares. Its methods may be a class's.
  if (found.length === 1) {
    const [{ id, observation, action, maxSteps }] = found;
    return { id, observation, action, maxSteps, source, create: (rng) => found[0].create(rng) };
  }
  const count = found.length === 0 ? 'no environment' : `${found.length} environments`;
  throw new UsageError(`${path} exports ${count}. Write: export default defineEnv({ … }).`);
}

/** The `source` of a module's environment. */
export function reloadEnv({ path }: { path: string }): Promise<EnvDefinition> {
  return loadEnv(path);
}
