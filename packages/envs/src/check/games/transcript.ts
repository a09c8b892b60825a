import type { GameProbe, RuleName } from './game-probe.js';
import { GLANCE, Playthrough } from './playthrough.js';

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
  readonly mayBeSeeded: boolean;
  readonly turns: readonly Turn[];
  /** What a rule threw after those turns, as a sentence. */
  readonly failure?: string;
}

/** Plays a new game for up to `limit` random moves, or until a rule throws. */
export function transcribe(game: Playthrough, limit: number): Transcript {
  const { probe, seed, draws, mayBeSeeded } = game;
  const turns: Turn[] = [];
  const transcript = { probe, seed, draws, mayBeSeeded, turns };
  try {
    while (game.goesOn && turns.length < limit) {
      const { player } = game;
      const view = game.observe();
      const mask = game.markLegal();
      const move = probe.drawFromMask();
      const rewards = game.play(move);
      turns.push({ player, view, mask, move, draws: game.draws, rewards, next: game.player });
    }
    return transcript;
  } catch (error) {
    return { ...transcript, failure: probe.describeFailure(error) };
  }
}

/** The recorded game after `count` moves. */
export function replay({ probe, seed, turns }: Transcript, count: number): Playthrough {
  const game = new Playthrough(probe, seed);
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
  // Of very many moves, all are asked about only now and then.
  const maskEvery = Math.ceil(probe.mask.length / GLANCE);
  let game: Playthrough | undefined;
  try {
    game = new Playthrough(probe, seed);
    for (const turn of turns) {
      meddling.beforeObserve?.(game);
      if (!meddling.skipsObserve?.(game) && game.observe() !== turn.view) return { game, rule: 'observe' };
      meddling.beforeIsLegal?.(game);
      const isAlike = game.turn % maskEvery === 0 ? game.markLegal() === turn.mask : game.allows(turn.move);
      if (!isAlike) return { game, rule: 'isLegal' };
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
