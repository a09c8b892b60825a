import { readFileSync } from 'node:fs';
import { isEnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { nearest } from '@rl/tensor/internal';
import { ALGORITHMS } from '@rl/trainers';
import { isAlgorithmName } from './load-algorithm.js';
import { isEnvId, isModuleFile, isModulePath, listedIds } from './load-env.js';
import { importUserModule, isAlgorithmExport, isAlgorithmDefinition } from './user-module.js';

/** What the arguments of `rl train` or `rl sweep` name. */
interface Arguments {
  readonly algorithm?: string;
  readonly env?: string;
}

const EXTENSIONS = ['.ts', '.js', '.mjs'];
const IMPORTS_TRAINERS = /['"]@?rl\/trainers['"]/;

async function moduleKind(path: string): Promise<keyof Arguments> {
  if (!isModuleFile(path)) throw new UsageError(`There is no module at ${path}.${withExtension(path) ?? ''}`);
  // A module runs only once, and the two kinds are loaded differently, so its imports decide how before its exports are known.
  const loadedAs = IMPORTS_TRAINERS.test(readFileSync(path, 'utf8')) ? 'algorithm' : 'environment';
  const exported = await importUserModule(path, loadedAs);
  const defaults: unknown[] = [exported, exported?.default];
  const all = [...defaults, ...Object.values(exported ?? {})];
  if (defaults.some(isEnvDefinition)) return 'env';
  if (all.some((value) => isAlgorithmExport(value) || isAlgorithmDefinition(value))) return 'algorithm';
  if (all.some(isEnvDefinition) || defaults.some((value) => typeof value === 'function')) return 'env';
  throw new UsageError(
    `${path} exports neither an environment nor an algorithm. ` +
      "For a game, write: export default defineEnv({ … }), with defineEnv from '@rl/envs'.",
  );
}

/** Advice for a module's path that lacks its extension. */
function withExtension(name: string): string | undefined {
  const path = EXTENSIONS.map((extension) => name + extension).find(isModuleFile);
  return path && ` Did you mean "${path}"?`;
}

async function kindOf(name: string): Promise<keyof Arguments> {
  if (isModulePath(name)) return moduleKind(name);
  if (isAlgorithmName(name)) return 'algorithm';
  if (await isEnvId(name)) return 'env';
  const known = [...ALGORITHMS.map((algorithm) => algorithm.name), ...(await listedIds())];
  const advice = withExtension(name) ?? ` Did you mean "${nearest(name, known)}"?`;
  throw new UsageError(
    `${JSON.stringify(name)} is neither an algorithm nor an environment.${advice} ` +
      '"rl algorithms" and "rl envs" list them. Give your own game by its path, as in ./game.ts.',
  );
}

/** Two arguments are an algorithm and an environment. One alone is either, by its name or by what its module exports. */
export async function readArguments(first: string | undefined, second: string | undefined): Promise<Arguments> {
  if (first === undefined || second !== undefined) return { algorithm: first, env: second };
  return { [await kindOf(first)]: first };
}
