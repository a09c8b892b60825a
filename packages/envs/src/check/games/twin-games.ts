import { Playthrough, type ChangedDraw } from './playthrough.js';
import type { Transcript } from './transcript.js';

/** How a twin of a recorded game differs from it: in one draw, in one move, or in all the draws of `reset`. */
export type Change =
  | ({ readonly kind: 'draw' } & ChangedDraw)
  | { readonly kind: 'move'; readonly turn: number; readonly move: number }
  | { readonly kind: 'start'; readonly turn: number; readonly seed: number };

/** At `turn`, `player` had seen no difference, and yet the games then went differently. */
export interface Secret {
  readonly kind: 'secret';
  readonly turn: number;
  readonly player: number;
}

/** What became of a twin. */
export type Verdict =
  /** The players saw the change, or the games parted before that could be told. */
  | { readonly kind: 'seen' }
  /** Nothing ever came of it. */
  | { readonly kind: 'silent' }
  | Secret;

/**
 * The sizes of the samples by which two positions' chances are compared, and the z-score that each must reach. A small
 * one dismisses most. Chance alone reaches the last score twice in a billion comparisons.
 */
const STAGES = [
  { samples: 32, score: 2 },
  { samples: 128, score: 3.5 },
  { samples: 384, score: 6 },
];
const CERTAIN = STAGES[STAGES.length - 1].score;

function moveAt({ turns }: Transcript, turn: number, change: Change | undefined): number {
  return change?.kind === 'move' && change.turn === turn ? change.move : turns[turn].move;
}

/** The recorded game, or its twin, after `count` moves. */
export function positionAfter(transcript: Transcript, count: number, change?: Change): Playthrough {
  const { probe, seed } = transcript;
  const changed = change?.kind === 'draw' ? change : undefined;
  const game = new Playthrough(probe, change?.kind === 'start' ? change.seed : seed, changed);
  while (game.turn < count) game.play(moveAt(transcript, game.turn, change), seed);
  return game;
}

/** All that comes of the move at `turn`, with the draws of `seed`: the rewards, who is next, and what they see. */
function outcome(transcript: Transcript, turn: number, change: Change | undefined, seed: number): number[] {
  const game = positionAfter(transcript, turn, change);
  const numbers = [game.play(transcript.turns[turn].move, seed), game.player];
  if (game.isOver) return numbers;
  const { view, mask } = game.probe;
  numbers.push(game.observe(), game.markLegal());
  return numbers.concat(...[...view, mask].map((values) => Array.from<number>(values)));
}

/**
 * Whether the move at `turn` has other chances in the twin. The same draws may give another tile only because a bag is
 * listed in another order. So both positions get many draws, and each value that told them apart is counted in both.
 */
function chancesDiffer(transcript: Transcript, turn: number, change: Change): boolean {
  const lines = [undefined, change];
  const first = lines.map((line) => outcome(transcript, turn, line, transcript.seed));
  const telling = first.flatMap((numbers) =>
    numbers.flatMap((value, at) => (first[0][at] === first[1][at] ? [] : { at, value, counts: [0, 0] })),
  );
  let taken = 0;
  for (const { samples, score } of STAGES) {
    for (; taken < samples; taken++) {
      lines.forEach((line, side) => {
        const numbers = outcome(transcript, turn, line, transcript.probe.rng.bits());
        for (const { at, value, counts } of telling) if (numbers[at] === value) counts[side]++;
      });
    }
    const scores = telling.map(({ counts: [a, b] }) =>
      a === b ? 0 : Math.abs(a - b) / Math.sqrt((a + b) * (1 - (a + b) / (2 * samples))),
    );
    if (scores.some((z) => z >= CERTAIN)) return true;
    if (!scores.some((z) => z >= score)) return false;
  }
  return false;
}

/** Plays the twin beside the recorded game, with the same later moves and draws. */
export function followTwin(transcript: Transcript, change: Change): Verdict {
  const { probe, seed, turns } = transcript;
  const twin = positionAfter(transcript, Math.max(change.turn, 0), change);
  /** The players who have seen or made the difference. */
  const aware = new Set<number>();
  /** The latest turn of a player who has not. */
  let unaware: number | undefined;
  const parted = (turn: number, draws: number): Verdict => {
    const isSecret =
      unaware !== undefined && (draws + turns[turn].draws === 0 || chancesDiffer(transcript, turn, change));
    return isSecret ? { kind: 'secret', turn: unaware!, player: turns[unaware!].player } : { kind: 'seen' };
  };
  for (let turn = twin.turn; turn < turns.length; turn++) {
    const { player, view, mask, rewards, next } = turns[turn];
    const move = moveAt(transcript, turn, change);
    if (turn === change.turn) {
      if (change.kind === 'move') aware.add(player);
    } else if (twin.observe() === view && twin.markLegal() === mask) {
      if (!aware.has(player)) unaware = turn;
    } else if (unaware !== undefined) return parted(turn - 1, twin.draws);
    else aware.add(player);
    if (aware.size === probe.referee.players || !twin.allows(move)) return { kind: 'seen' };
    const earnsTheSame = twin.play(move, seed) === rewards;
    if (twin.player !== next || (!earnsTheSame && unaware !== undefined)) return parted(turn, twin.draws);
  }
  return { kind: aware.size === 0 ? 'silent' : 'seen' };
}
