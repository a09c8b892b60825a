import { estimateElo, estimateShare, type Estimate, type Round } from './statistics.js';

/** One number for each side of a match. */
export interface BothSides {
  readonly player: number;
  readonly opponent: number;
}

/** How a match went for its `player`. */
export interface MatchResult {
  readonly games: number;
  /** The games in which it was first, and another was not. */
  readonly wins: number;
  /** The games in which it shared the first place with all, or by an equal score. */
  readonly draws: number;
  readonly losses: number;
  /** The games that were cut off before they ended. They give no points. */
  readonly unfinished: number;
  /** Its share of the points, from 0 to 1, or NaN if no game ended. Those who are first in a game divide one point. */
  readonly share: Estimate;
  /** The share that it would take from its equal: a half, or less among three or four players. */
  readonly evenShare: number;
  /** Its lead in Elo points, which is infinite at a share of 0 or 1. */
  readonly elo: Estimate;
  /** Only for a game with a `score`: the mean over all games. */
  readonly scoreMean?: BothSides;
  /** The mean time of a move. It is the only part that a seed does not repeat. */
  readonly millisecondsPerMove: BothSides;
}

/** How one game left the sides, by their scores or payoffs. */
export interface Finish {
  readonly own: number;
  readonly rivals: readonly number[];
  readonly isUnfinished: boolean;
}

/** Adds up the games of a match. */
export class Tally {
  private readonly rounds: Round[] = [];
  private readonly counts = { games: 0, wins: 0, draws: 0, losses: 0, unfinished: 0 };
  private readonly scores = { player: 0, opponent: 0 };
  private readonly moves = { player: 0, opponent: 0 };
  private readonly milliseconds = { player: 0, opponent: 0 };

  constructor(private readonly game: { readonly players: number; readonly hasScores: boolean }) {}

  addMove(side: keyof BothSides, milliseconds: number): void {
    this.moves[side]++;
    this.milliseconds[side] += milliseconds;
  }

  addRound(finishes: readonly Finish[]): void {
    const round = { finished: 0, points: 0 };
    for (const finish of finishes) {
      const { own, rivals } = finish;
      const ending = this.ending(finish);
      this.counts.games++;
      this.counts[ending]++;
      this.scores.player += own;
      for (const rival of rivals) this.scores.opponent += rival / rivals.length;
      if (ending === 'unfinished') continue;
      round.finished++;
      if (ending !== 'losses') round.points += 1 / (1 + rivals.filter((rival) => rival === own).length);
    }
    this.rounds.push(round);
  }

  result(): MatchResult {
    const { counts, scores, moves, milliseconds } = this;
    const { players, hasScores } = this.game;
    const rivals = Math.max(players - 1, 1);
    const share = estimateShare(this.rounds, players);
    const bySide = (mean: (side: keyof BothSides) => number): BothSides => ({
      player: mean('player'),
      opponent: mean('opponent'),
    });
    return {
      ...counts,
      share,
      evenShare: 1 / (1 + rivals),
      elo: estimateElo(share, rivals),
      ...(hasScores && { scoreMean: bySide((side) => scores[side] / counts.games) }),
      millisecondsPerMove: bySide((side) => milliseconds[side] / Math.max(moves[side], 1)),
    };
  }

  private ending({ own, rivals, isUnfinished }: Finish): 'wins' | 'draws' | 'losses' | 'unfinished' {
    if (isUnfinished) return 'unfinished';
    if (own < Math.max(...rivals)) return 'losses';
    // Without scores, all the others win when one player loses.
    return own > (this.game.hasScores ? Math.max(...rivals) : Math.min(...rivals)) ? 'wins' : 'draws';
  }
}
