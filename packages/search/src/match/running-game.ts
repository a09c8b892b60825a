import { drawLegal, OVER, type Referee } from '@rl/envs/internal';
import type { Rng } from '@rl/tensor';
import { wordsOfRng } from '@rl/tensor/internal';

/** Without `maxSteps`, a game is taken to be endless after so many moves of a player: one who is alone, and one of several. */
const ENDLESS_MOVES = { alone: 100_000, several: 1000 };

/** One game from its start. Its deal and its dice follow from the generator's seed and the moves. */
export class RunningGame<S extends object = object> {
  readonly state: S;
  /** Whose turn it is, unless the game has ended. */
  player = 0;
  /** Whether the last move drew from the generator. */
  hasRolled = false;
  private readonly dice: Rng;
  private readonly movesMade: Int32Array;
  /** What the move that ended the game earned each player. */
  private readonly payoffs: Float64Array;

  /**
   * @param rng - Only split, so the same one deals the same game again.
   * @param maxSteps - That of the game's definition, which may not be that of its rules.
   */
  constructor(
    private readonly referee: Referee<S>,
    rng: Rng,
    private readonly maxSteps = referee.rules.maxSteps,
  ) {
    this.dice = rng.split('dice');
    this.state = referee.begin(this.dice);
    this.movesMade = new Int32Array(referee.players);
    this.payoffs = new Float64Array(referee.players);
  }

  private get hasEnded(): boolean {
    return this.player === OVER;
  }

  /** Whether the player whose turn it is has used up its moves. */
  get isCutOff(): boolean {
    const limit = this.maxSteps ?? (this.referee.players === 1 ? ENDLESS_MOVES.alone : ENDLESS_MOVES.several);
    return !this.hasEnded && this.movesMade[this.player] >= limit;
  }

  get goesOn(): boolean {
    return !this.hasEnded && !this.isCutOff;
  }

  /** Those of the player whose turn it is. It throws if there is none. */
  legalMoves(): number[] {
    const mask = new Uint8Array(this.referee.moves);
    this.referee.markLegal(this.state, this.player, mask);
    return [...mask.keys()].filter((move) => mask[move] === 1);
  }

  allows(move: number): boolean {
    const { referee } = this;
    return Number.isInteger(move) && move >= 0 && move < referee.moves && referee.allows(this.state, move, this.player);
  }

  /** Makes a legal move. */
  play(move: number): void {
    this.movesMade[this.player]++;
    const words = wordsOfRng(this.dice);
    const before = words.slice();
    this.player = this.referee.play(this.state, move, this.player, this.dice);
    this.hasRolled = before.some((word, i) => word !== words[i]);
    if (this.hasEnded) this.payoffs.set(this.referee.rewards);
  }

  /** For each player, its score or, in a game without scores, what the end earned it. The highest is first. */
  standings(): number[] {
    const { referee, state } = this;
    return Array.from(this.payoffs, (payoff, seat) => (referee.hasScores ? referee.score(state, seat) : payoff));
  }
}

/** One of the legal moves, each as likely as another. */
export function randomMove<S extends object>(referee: Referee<S>, state: S, player: number, rng: Rng): number {
  const mask = new Uint8Array(referee.moves);
  referee.markLegal(state, player, mask);
  return drawLegal(mask, 0, mask.length, rng);
}
