import type { Info } from '@rl/envs';
import { checkInfo, drawLegal, infoNumber, OVER, type Referee } from '@rl/envs/internal';
import { Rng } from '@rl/tensor';
import { Search, type SearchSettings } from '../core/search.js';

/** A game in progress. Its dice follow from its stream and its number, so its moves are all that must be kept. */
export interface GameRecord {
  readonly stream: number;
  /** How many games the stream has begun before this one. */
  readonly number: number;
  /** Null before it has begun. */
  readonly moves: readonly number[] | null;
}

/** How the games of a run are played. */
export interface TableSettings extends SearchSettings {
  readonly simulations: number;
  /** Each game begins with up to so many random moves. */
  readonly openingMoves: number;
  /** A game is cut off when a player who has made so many moves is to move again. */
  readonly maxSteps: number;
}

/** One stream of games, and the search for its next move. */
export class Table extends Search {
  /** The position on the table. `state` and `player` are those of the search's leaf. */
  position!: object;
  mover = 0;
  /** What each player has earned in this game, and how many moves it has made. */
  readonly totals: Float64Array;
  readonly turns: Int32Array;
  /** `NAME.sum` and `NAME.last` of what the moves of player 0 have reported, if they have. */
  info: Record<string, number> | undefined;
  record!: { stream: number; number: number; moves: number[] };
  private root!: Rng;
  private dice!: Rng;
  private key = 0;
  private readonly thinking = new Rng(0);

  constructor(
    private readonly game: Referee,
    private readonly options: TableSettings,
  ) {
    super(game, options);
    this.totals = new Float64Array(game.players);
    this.turns = new Int32Array(game.players);
  }

  get stream(): number {
    return this.record.stream;
  }

  /** Whether the game has ended or is cut off. */
  get isOver(): boolean {
    return this.mover === OVER || this.turns[this.mover] >= this.options.maxSteps;
  }

  /** Sets up a game as it was recorded. It begins one that has not begun, or that rules which were changed since refuse. */
  open({ stream, number, moves }: GameRecord, root: Rng): void {
    this.root = root;
    this.record = { stream, number, moves: [] };
    if (moves === null || !this.replay(moves)) this.begin();
  }

  nextGame(): void {
    this.open({ stream: this.stream, number: this.record.number + 1, moves: null }, this.root);
  }

  /** Starts the search of the position on the table. */
  think(): void {
    this.thinking.rekey(this.key, this.record.moves.length);
    this.start(this.position, this.mover, this.options.simulations, this.thinking);
  }

  /** The referee's `rewards` are then those of this move. */
  move(move: number): void {
    const { game, totals, mover } = this;
    this.turns[mover]++;
    this.record.moves.push(move);
    this.mover = game.play(this.position, move, mover, this.dice);
    for (let seat = 0; seat < totals.length; seat++) totals[seat] += game.rewards[seat];
    if (mover === 0 && game.info !== undefined) this.addInfo(game.info);
  }

  /** What ranks the players of a game that is over. Scores are read anew, since sums of leads round a tie away. */
  standings(): number[] {
    const { game, position, totals } = this;
    return Array.from(totals, (total, seat) => (game.hasScores ? game.score(position, seat) : total));
  }

  private addInfo(info: Info): void {
    checkInfo(info);
    for (const [name, entry] of Object.entries(info)) {
      const value = infoNumber(entry);
      if (!Number.isFinite(value)) continue;
      this.info ??= {};
      this.info[`${name}.sum`] = (this.info[`${name}.sum`] ?? 0) + value;
      this.info[`${name}.last`] = value;
    }
  }

  private deal(): void {
    this.dice = this.root.split(this.stream, this.record.number);
    this.key = this.dice.split(0).bits();
    this.position = this.game.begin(this.dice);
    this.mover = this.record.moves.length = 0;
    this.totals.fill(0);
    this.turns.fill(0);
    this.info = undefined;
  }

  /** Whether the moves are legal, and leave the game open. */
  private replay(moves: readonly number[]): boolean {
    this.deal();
    for (const move of moves) {
      if (!this.game.allows(this.position, move, this.mover)) return false;
      this.move(move);
      if (this.isOver) return false;
    }
    return true;
  }

  /** An opening that ends the game gives way to a shorter one. */
  private begin(): void {
    const { game, actionMask } = this;
    const rng = this.root.split(this.stream, this.record.number, 1);
    for (let length = rng.integer(this.options.openingMoves + 1); ; length = this.record.moves.length - 1) {
      this.deal();
      while (this.record.moves.length < length && !this.isOver) {
        game.markLegal(this.position, this.mover, actionMask);
        this.move(drawLegal(actionMask, 0, game.moves, rng));
      }
      if (!this.isOver) return;
    }
  }
}
