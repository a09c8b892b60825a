import type { GameProbe, RuleName } from './game-probe.js';
import { Playthrough, type ChangedDraw } from './playthrough.js';

/** One move of a recorded game. `view`, `mask` and `rewards` are hashes. */
export interface Turn {
  readonly player: number;
  readonly view: number;
  readonly mask: number;
  readonly move: number;
  readonly draws: number;
  readonly rewards: number;
  readonly next: number;
}

/** A recorded game of random moves. */
export interface Transcript {
  readonly probe: GameProbe;
  readonly seed: number;
  /** How many draws `reset` made. */
  readonly draws: number;
  readonly turns: readonly Turn[];
}

/** Plays a new game for up to `limit` random moves. */
export function transcribe(game: Playthrough, limit: number): Transcript {
  const { probe, seed, draws } = game;
  const turns: Turn[] = [];
  while (game.goesOn && turns.length < limit) {
    const { player } = game;
    const view = game.observe();
    const mask = game.markLegal();
    const move = probe.drawFromMask();
    const rewards = game.play(move);
    turns.push({ player, view, mask, move, draws: game.draws, rewards, next: game.player });
  }
  return { probe, seed, draws, turns };
}

/** The recorded game after `count` moves. */
export function replay({ probe, seed, turns }: Transcript, count: number, changed?: ChangedDraw): Playthrough {
  const game = new Playthrough(probe, seed, changed);
  while (game.turn < count) game.play(turns[game.turn].move);
  return game;
}

/** Where a replay first went differently. */
export interface Departure {
  /** The replay, unless `reset` threw. */
  readonly game?: Playthrough;
  /** The function that gave another result, or threw. */
  readonly rule: RuleName;
  readonly error?: unknown;
}

/** What to do in a replay that should make no difference to it. */
export interface Meddling {
  beforeObserve?(game: Playthrough): void;
  beforeIsLegal?(game: Playthrough): void;
  beforeStep?(game: Playthrough): void;
  skipsObserve?(game: Playthrough): boolean;
}

/** Plays a recorded game again, and compares all that the rules return. */
export function findDeparture({ probe, seed, turns }: Transcript, meddling: Meddling = {}): Departure | undefined {
  let game: Playthrough | undefined;
  try {
    game = new Playthrough(probe, seed);
    for (const turn of turns) {
      meddling.beforeObserve?.(game);
      if (!meddling.skipsObserve?.(game) && game.observe() !== turn.view) return { game, rule: 'observe' };
      meddling.beforeIsLegal?.(game);
      if (game.markLegal() !== turn.mask) return { game, rule: 'isLegal' };
      meddling.beforeStep?.(game);
      const rewards = game.play(turn.move);
      if (game.player !== turn.next) return { game, rule: 'step' };
      if (rewards !== turn.rewards) return { game, rule: probe.referee.hasScores ? 'score' : 'step' };
    }
    return undefined;
  } catch (error) {
    return { game, rule: probe.running, error };
  }
}
