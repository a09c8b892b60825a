import { SIGNAL } from '@rl/envs/internal';
import { option, parseOptions, Rng, schema, UsageError } from '@rl/tensor';
import { GAME, refereeFor, type Game } from '../game.js';
import { randomMove, RunningGame } from './running-game.js';
import { Tally, type Finish, type MatchResult } from './tally.js';

/** Whoever can play in a match. */
export interface Contestant<S = object> {
  /** A legal move for `player`, whose turn it is. It must leave the state as it was. */
  move(state: S, player: number): number;
  /** Called before each game. */
  reset?(): void;
}

/** Options of {@link playMatch}. */
export interface MatchOptions<S = object> {
  readonly game: Game & { readonly maxSteps?: number };
  /** The side that the result is about. It takes each seat in turn. */
  readonly player: Contestant<S>;
  /** It takes all the other seats. */
  readonly opponent: Contestant<S>;
  /** Rounded up to a multiple of the game's players, so that each seat has as many. Default 200. */
  readonly games?: number;
  /** The random moves with which each game begins, so that the games differ. Default 2. */
  readonly openingMoves?: number;
  /** The seed of the openings, the deals and the dice. Default 0. */
  readonly seed?: number;
  /** Called about ten times a second, with the result of the openings that have been played from every seat. */
  onProgress?(result: MatchResult): void;
  /** Stops the match between two moves. It then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export const MOST_GAMES = 1_000_000;
export const USUAL_OPENING_MOVES = 2;
const EVENTS_EVERY_MS = 100;

const CONTESTANT = schema.custom<Contestant<never>>(
  (contestant) => typeof Object(contestant).move === 'function',
  'an object with the method move(state, player)',
);
const SEED = option(schema.number({ min: 0, max: Number.MAX_SAFE_INTEGER, integer: true }), 0);
const OPTIONS = {
  game: GAME,
  player: CONTESTANT,
  opponent: CONTESTANT,
  games: option(schema.number({ min: 1, max: MOST_GAMES, integer: true }), 200),
  openingMoves: option(schema.number({ min: 0, integer: true }), USUAL_OPENING_MOVES),
  seed: SEED,
  onProgress: schema.optional(schema.callback()),
  signal: SIGNAL,
};

/** A contestant that makes each legal move equally often. */
export function randomPlayer<S extends object = object>(options: {
  readonly game: Game;
  /** Default 0. */
  readonly seed?: number;
}): Contestant<S> {
  const { game, seed } = parseOptions('randomPlayer', { game: GAME, seed: SEED }, options);
  const referee = refereeFor<S>(game);
  const rng = new Rng(seed).split('random player');
  return { move: (state, player) => randomMove(referee, state, player, rng) };
}

/**
 * Plays one contestant against another. Each random opening is played from every seat with the same dice, so that
 * their luck cancels out. A game is cut off once a player has made `maxSteps` moves or, without that rule, 1,000.
 *
 * In a game for one, each side plays the same deal alone, for up to 100,000 moves, and the better result wins.
 *
 * @example
 * const { share } = await playMatch({ game, player: bot, opponent: randomPlayer({ game }) });
 * console.log(share.value, share.low, share.high);
 */
export async function playMatch<S extends object = object>(options: MatchOptions<S>): Promise<MatchResult> {
  const { game, games, openingMoves, seed, signal } = parseOptions('playMatch', OPTIONS, options);
  const referee = refereeFor<S>(game);
  const tally = new Tally(referee);
  let eventsAt = performance.now() + EVENTS_EVERY_MS;

  /** A game after some random moves, or after fewer if they would end it. */
  function open(rng: Rng, moves: number): RunningGame<S> {
    const table = new RunningGame(referee, rng, options.game.maxSteps);
    const choices = rng.split('opening');
    for (let made = 0; made < moves; made++) {
      table.play(randomMove(referee, table.state, table.player, choices));
      if (!table.goesOn) return open(rng, made);
    }
    return table;
  }

  /** @param seat - The player's. The opponent has any other. */
  async function playOut(rng: Rng, seat: number): Promise<RunningGame<S>> {
    const table = open(rng, openingMoves);
    options.player.reset?.();
    options.opponent.reset?.();
    while (table.goesOn) {
      signal?.throwIfAborted();
      const side = table.player === seat ? 'player' : 'opponent';
      const start = performance.now();
      const move = options[side].move(table.state, table.player);
      const now = performance.now();
      tally.addMove(side, now - start);
      if (!table.allows(move))
        throw new UsageError(`playMatch: the ${side} chose the move ${String(move)}, which is not legal.`);
      table.play(move);
      if (now < eventsAt) continue;
      options.onProgress?.(tally.result());
      await new Promise((resume) => setTimeout(resume));
      eventsAt = performance.now() + EVENTS_EVERY_MS;
    }
    return table;
  }

  async function playAlone(rng: Rng): Promise<Finish[]> {
    const tables = [await playOut(rng, 0), await playOut(rng, 1)];
    const [own, rival] = tables.map((table) => table.standings()[0]);
    // Both had as many moves, so a difference counts even if one was cut off.
    return [{ own, rivals: [rival], isUnfinished: own === rival && tables.some((table) => table.isCutOff) }];
  }

  async function playEverySeat(rng: Rng): Promise<Finish[]> {
    const finishes: Finish[] = [];
    for (let seat = 0; seat < referee.players; seat++) {
      const table = await playOut(rng, seat);
      const standings = table.standings();
      finishes.push({ own: standings[seat], rivals: standings.toSpliced(seat, 1), isUnfinished: table.isCutOff });
    }
    return finishes;
  }

  const playRound = referee.players === 1 ? playAlone : playEverySeat;
  const root = new Rng(seed).split('match');
  for (let round = 0; round * referee.players < games; round++) tally.addRound(await playRound(root.split(round)));
  return tally.result();
}
