import type { Rng, Spec } from '@rl/tensor';
import type { Info } from '../info.js';
import type { ObservationBuffer } from '../rules.js';
import { describeValue, ValueProblem } from '../value-problem.js';
import { copyState } from './copy-state.js';
import type { GameRules, MoveReport, Player, PlayerCount } from './game-rules.js';

type Seat = Player<PlayerCount>;

/** Who moves next in a game that has ended. */
export const OVER = -1;

/** What each ending earns the player who brought it about. The others share the opposite. */
const PAYOFFS: Readonly<Record<string, number | undefined>> = { win: 1, loss: -1, draw: 0 };

/** Applies a game's rules, checks what they return, and says whose turn it is and what each player earns. */
export class Referee<S extends object = object> {
  readonly players: number;
  readonly moves: number;
  /** Whether the game is played for points. Otherwise only its last move earns anything, from −1 to 1. */
  readonly hasScores: boolean;
  /** What the last move earned each player. */
  readonly rewards: Float64Array;
  /** What the last move reported. */
  info: Info | undefined;
  /** What the last move added to each player's score. */
  private readonly gains: Float64Array;

  /** @param out - What `observe` may fill. */
  constructor(
    readonly rules: Omit<GameRules<S>, 'observation'>,
    private readonly out: unknown,
  ) {
    this.players = rules.players ?? 2;
    this.moves = rules.moves;
    this.hasScores = rules.score !== undefined;
    this.rewards = new Float64Array(this.players);
    this.gains = new Float64Array(this.players);
  }

  /** A new game, in which player 0 moves. */
  begin(rng: Rng): S {
    const state: unknown = this.rules.reset(rng);
    if (typeof state === 'object' && state !== null && !('then' in state)) return state as S;
    throw new ValueProblem([], `reset returned ${describeValue(state)}; it must return an object for step to change`);
  }

  copy(state: S): S {
    const { rules } = this;
    if (rules.copy) return rules.copy(state);
    return rules.save ? rules.restore!(copyState([rules.save(state as Awaited<S>)])[0]) : copyState(state);
  }

  /** What a player sees, unchecked. It is valid until the next call. */
  observe(state: S, player: number): unknown {
    return this.rules.observe(state, player as Seat, this.out as ObservationBuffer<Spec>);
  }

  allows(state: S, move: number, player: number): boolean {
    const isLegal: unknown = this.rules.isLegal ? this.rules.isLegal(state, move, player as Seat) : true;
    if (typeof isLegal === 'boolean') return isLegal;
    throw new ValueProblem([], `isLegal returned ${describeValue(isLegal)}; it must return true or false`);
  }

  /** Writes 1 for each legal move and 0 for the others, and returns how many are legal. There must be one. */
  markLegal(state: S, player: number, mask: Uint8Array): number {
    let count = 0;
    for (let move = 0; move < this.moves; move++) count += mask[move] = this.allows(state, move, player) ? 1 : 0;
    if (count > 0) return count;
    const fix = 'end the game in step, or add a move that passes';
    throw new ValueProblem([], `player ${player} has no legal move, but the game is not over; ${fix}`);
  }

  /** Makes a legal move in `state`, and sets `rewards` and `info`. Returns who moves next, or {@link OVER}. */
  play(state: S, move: number, player: number, rng: Rng): number {
    const { rewards, hasScores } = this;
    if (hasScores) for (let seat = 0; seat < rewards.length; seat++) this.gains[seat] = -this.score(state, seat);
    else for (let seat = 0; seat < rewards.length; seat++) rewards[seat] = 0;
    const returned = this.rules.step(state, move, player as Seat, rng);
    if (hasScores) this.payGains(state);
    const report = typeof returned === 'object' && returned !== null && 'result' in returned ? returned : undefined;
    const result: unknown = report ? report.result : returned;
    this.info = report?.info;
    if (report?.player !== undefined) return this.namedPlayer(report);
    if (result === 'next') return player + 1 === this.players ? 0 : player + 1;
    if (result === 'again') return player;
    this.finish(result, player);
    return OVER;
  }

  /** A player's score so far. */
  score(state: S, player: number): number {
    const score: unknown = this.rules.score!(state, player as Seat);
    if (Number.isFinite(score)) return score as number;
    throw new ValueProblem([], `score returned ${describeValue(score)}; it must return a finite number`);
  }

  /** Right after the move that ended a game: 1 if a player won, −1 if it lost, and 0 for a draw or a shared first place. */
  outcome(state: S, player: number): number {
    if (!this.hasScores) return Math.sign(this.rewards[player]);
    let best = -Infinity;
    for (let seat = 0; seat < this.players; seat++) if (seat !== player) best = Math.max(best, this.score(state, seat));
    return Math.sign(this.score(state, player) - best);
  }

  /** Gives `amount` to one player, and takes it from the others in equal parts. */
  private transfer(player: number, amount: number): void {
    const { rewards, players } = this;
    for (let seat = 0; seat < players; seat++) rewards[seat] += seat === player ? amount : -amount / (players - 1);
  }

  /** Each player earns its gain less the mean of the others' gains. One division keeps equal gains at exactly 0. */
  private payGains(state: S): void {
    const { rewards, gains, players } = this;
    let total = 0;
    for (let seat = 0; seat < players; seat++) total += gains[seat] += this.score(state, seat);
    for (let seat = 0; seat < players; seat++) {
      rewards[seat] = players === 1 ? total : (players * gains[seat] - total) / (players - 1);
    }
  }

  private namedPlayer({ result, player }: MoveReport): number {
    if (result === 'next' && Number.isInteger(player) && player! >= 0 && player! < this.players) return player!;
    const wanted = `the result next, and a player from 0 to ${this.players - 1}`;
    throw new ValueProblem([], `step returned ${result} with the player ${describeValue(player)}; give ${wanted}`);
  }

  private finish(result: unknown, player: number): void {
    const payoff = typeof result === 'string' ? PAYOFFS[result] : undefined;
    if (this.hasScores && result === 'end') return;
    if (!this.hasScores && typeof payoff === 'number') return this.transfer(player, payoff);
    if (result === 'end')
      throw new ValueProblem(
        [],
        'step returned "end", but the game has no score; give it one, or return win, loss or draw',
      );
    const wanted = this.hasScores
      ? 'in a game with a score it must return one of next, again, end'
      : 'it must return one of next, again, draw, win, loss';
    throw new ValueProblem([], `step returned ${describeValue(result)}; ${wanted}, alone or as { result, info }`);
  }
}
