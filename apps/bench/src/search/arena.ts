import { resolve } from 'node:path';
import { builtInEnv, isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { importGame, isModulePath } from '../import-game.js';
import type { Worth } from './alpha-beta.js';
import { connectFourWorth } from './connect-four-worth.js';

/** A game, and the `worth` by which alpha-beta plays it, if it has one. */
export interface Arena {
  readonly game: EnvDefinition;
  readonly worth?: Worth;
}

/** @param name - A built-in id, or the path of a module whose default export is a game. It may export a `worth`. */
export async function arenaNamed(name: string): Promise<Arena> {
  const { default: game, worth } = isModulePath(name)
    ? await importGame(resolve(name))
    : { default: builtInEnv(name), worth: name === 'ConnectFour-v0' ? connectFourWorth : undefined };
  if (!isEnvDefinition(game) || !gameRules(game)) throw new UsageError(`${name} is not a game from defineGame().`);
  return { game, worth: worth as Worth | undefined };
}
