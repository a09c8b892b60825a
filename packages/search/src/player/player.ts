import type { Referee } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { checkChoice, checkNumber, checkOptions, describeGiven } from '@rl/tensor/internal';
import type { SearchResult } from '../core/search.js';
import { LEVELS, type Level } from './levels.js';

/* The JavaScript export embeds this folder. Its options are checked without `parseOptions`, which would bring Valibot. */

/** How a player plays. */
export interface PlayerOptions {
  /** The simulations for a move, up to 200,000. Default 400. With 0, the network plays alone. */
  readonly simulations?: number;
  /** In place of `simulations`: the longest time for a move. A seed then no longer repeats the moves. */
  readonly milliseconds?: number;
  /** Default `full`. A lower level makes fewer simulations, whatever is allowed, and varies its moves. */
  readonly level?: Level;
  /** With the same seed and the same positions, a player makes the same moves. */
  readonly seed?: number;
}

/** Plays a game from any seat. */
export interface Player<S = object> {
  /** A legal move for the player whose turn it is. The state is not changed. It throws if no move is legal. */
  move(state: S, player: number): number;
  /** What the search thinks of a position. It has no effect on later moves, and throws for a player that cannot search. */
  analyze(state: S, player: number): SearchResult;
  /** Starts a new game. Only a policy with memory needs it. */
  reset(): void;
}

/** Options that have been checked. */
export type PlayerSettings = PlayerOptions & Required<Pick<PlayerOptions, 'level' | 'seed'>>;

/** What a policy was trained on. It may not know the number of players. */
export interface TrainedGame {
  readonly moves: number;
  readonly players?: number;
}

/** A tree keeps a state for each simulation, so this bounds a player's memory. */
export const MOST_PLAYER_SIMULATIONS = 200_000;

export const PLAYER_OPTIONS = ['simulations', 'milliseconds', 'level', 'seed'] as const;

export function playerSettings(where: string, options: PlayerOptions, defaultSeed: number): PlayerSettings {
  checkOptions(where, options, PLAYER_OPTIONS);
  const { simulations, milliseconds, level = 'full', seed = defaultSeed } = options;
  if (simulations !== undefined && milliseconds !== undefined)
    throw new UsageError(`${where}: give simulations or milliseconds, not both.`);
  if (simulations !== undefined)
    checkNumber(where, 'simulations', simulations, { min: 0, max: MOST_PLAYER_SIMULATIONS, integer: true });
  if (milliseconds !== undefined) checkNumber(where, 'milliseconds', milliseconds, { above: 0 });
  checkChoice(where, 'level', level, LEVELS);
  checkNumber(where, 'seed', seed, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
  return { simulations, milliseconds, level, seed };
}

/** Refuses rules that cannot be those of a policy's training. */
export function checkSameGame(where: string, rules: TrainedGame, trained: TrainedGame): void {
  for (const key of ['moves', 'players'] as const) {
    if (trained[key] === undefined || trained[key] === rules[key]) continue;
    const found = `the rules have ${key}: ${describeGiven(rules[key])}, but the policy was trained with ${trained[key]}`;
    throw new UsageError(`${where}: ${found}. Give the rules that it was trained on.`);
  }
}

/** Checks a position that came from a caller, and returns 1 for each legal move. */
export function legalMoves<S extends object>(where: string, referee: Referee<S>, state: S, player: number): Uint8Array {
  if (typeof state !== 'object' || state === null)
    throw new UsageError(`${where}: the state must be an object, as reset returns it; got ${describeGiven(state)}.`);
  checkNumber(where, 'player', player, { min: 0, max: referee.players - 1, integer: true });
  const mask = new Uint8Array(referee.moves).map((_, move) => (referee.allows(state, move, player) ? 1 : 0));
  if (mask.includes(1)) return mask;
  throw new UsageError(`${where}: player ${player} has no legal move. Ask for a move only while the game goes on.`);
}
