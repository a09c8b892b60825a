import * as envs from '@rl/envs';
import * as games from '@rl/games';
import * as search from '@rl/search';
import * as tensor from '@rl/tensor';
import { GameError } from '../errors.js';
import type { IMPORTABLE } from '../limits.js';
import type { Game } from '../types.js';
import { compileGame, type Importable } from './compile.js';
import { problemFrom } from './problem.js';

type EnvDefinition = envs.EnvDefinition;

const PACKAGES: Record<(typeof IMPORTABLE)[number], object> = {
  '@rl/envs': envs,
  '@rl/tensor': tensor,
  '@rl/games': games,
  '@rl/search': search,
};

const PAGE_GLOBALS = /\b(document|window|localStorage|alert|Image|Audio)\b/;

const moduleUrl = (code: string): string => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));

/** A module for each package, which hands on the exports of this script's own copy. */
function importablePackages(): Map<string, Importable> {
  Object.assign(globalThis, { rlPackages: PACKAGES });
  const entries = Object.entries(PACKAGES).map(([name, exported]): [string, Importable] => {
    const exports = Object.keys(exported);
    return [name, { exports, url: moduleUrl(`export const { ${exports.join()} } = rlPackages['${name}'];`) }];
  });
  return new Map(entries);
}

async function importGame(source: string): Promise<Record<string, unknown>> {
  const url = moduleUrl(compileGame(source, importablePackages()));
  try {
    return await import(url);
  } catch (error) {
    if (!(error instanceof ReferenceError) || !PAGE_GLOBALS.test(error.message)) throw error;
    const { message, line } = problemFrom(error);
    throw new GameError({ message: `${message}. A game runs without a page: keep only its rules here.`, line });
  }
}

/** As `rl train` finds it: the default export, or else the only definition, or else what the default export makes. */
async function definitionIn(exported: Record<string, unknown>): Promise<EnvDefinition> {
  const { default: main } = exported;
  const found = envs.isEnvDefinition(main) ? [main] : Object.values(exported).filter(envs.isEnvDefinition);
  if (found.length === 1) return found[0];
  const made: unknown = typeof main === 'function' ? await main({}) : undefined;
  if (envs.isEnvDefinition(made)) return made;
  const count = found.length === 0 ? 'no environment' : `${found.length} environments`;
  throw new GameError({ message: `The game exports ${count}. Write: export default defineEnv({ … }).` });
}

/** Runs a game's module, and gives its definition. The helpers of a run open it again through its `source`. */
export async function openGame(game: Game): Promise<EnvDefinition> {
  const env = await definitionIn(await importGame(game.source));
  const source = { module: import.meta.url, export: 'openGame', options: game };
  // A copy of a class's instance would lack its methods.
  return Object.getPrototypeOf(env) === Object.prototype ? { ...env, source } : Object.assign(env, { source });
}
