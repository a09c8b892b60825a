import type { EnvDefinition, GameRules } from '@rl/envs';
import { gameFindings, gameRules, throwSite } from '@rl/envs/internal';
import { LEVELS, type Level } from '@rl/search';
import { MOST_PLAYER_SIMULATIONS } from '@rl/search/internal';
import { UsageError } from '@rl/tensor';
import { checkChoice, checkNumber, messageOf } from '@rl/tensor/internal';
import { isMistake } from '../mistake.js';
import { printable } from '../output.js';
import { commandLine } from '../shell.js';

/** The flags that say how well a bot plays. */
export interface BotFlags {
  readonly simulations?: number;
  readonly milliseconds?: number;
  readonly level?: string;
  readonly seed?: number;
}

/** How long a bot searches for a move. */
export type Effort = Pick<BotFlags, 'simulations' | 'milliseconds'>;

/** The rules of a run's game. Any other environment is refused. */
export function rulesFor(command: string, env: EnvDefinition, directory: string): GameRules {
  const rules = gameRules(env);
  if (rules) return rules;
  throw new UsageError(
    `${command} needs a turn-based game from defineGame, without transforms, and the environment of ${directory} is not one. ` +
      `To score that run, use ${commandLine(['eval', directory])}, and add --video FILE to watch it.`,
  );
}

/** Refuses a game that search may not play. That of a run may have been edited or replaced since its training. */
export function checkSearchable(game: EnvDefinition, instead: string): void {
  const { obstacle } = gameFindings(game);
  if (obstacle !== undefined) throw new UsageError(`Search cannot play this game, so ${instead}. ${obstacle}`);
}

/** @param searches - Whether any of the command's bots can search. */
export function readBotFlags(command: string, flags: BotFlags, searches: boolean): { effort: Effort; level: Level } {
  const { simulations, milliseconds, level = 'full', seed } = flags;
  if (simulations !== undefined && milliseconds !== undefined)
    throw new UsageError(`${command}: give --simulations or --milliseconds, not both.`);
  if (simulations !== undefined)
    checkNumber(command, '--simulations', simulations, { min: 0, max: MOST_PLAYER_SIMULATIONS, integer: true });
  if (milliseconds !== undefined) checkNumber(command, '--milliseconds', milliseconds, { above: 0 });
  if (seed !== undefined) checkNumber(command, '--seed', seed, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
  if (!searches && (simulations || milliseconds)) {
    const flag = simulations ? '--simulations' : '--milliseconds';
    throw new UsageError(
      `${command}: ${flag} would have no effect, since no bot here searches. Only a run of alphazero can, without --no-search.`,
    );
  }
  return { effort: { simulations, milliseconds }, level: checkChoice(command, '--level', level.toLowerCase(), LEVELS) };
}

/** Throws an error again, as a mistake with its line if it came from the user's rules. */
export function blameRules(error: unknown): never {
  const site = isMistake(error) ? undefined : throwSite(error);
  if (site === undefined) throw error;
  throw new UsageError(printable(`The game threw "${messageOf(error)}" at ${site}.`), { cause: error });
}
