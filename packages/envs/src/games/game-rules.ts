import type { Rng, Spec } from '@rl/tensor';
import type { ObservationOf } from '../step-values.js';
import type { Info } from '../info.js';
import type { ObservationBuffer, SharedRules } from '../rules.js';

/** How many players a game may have. */
export type PlayerCount = 1 | 2 | 3 | 4;

/** The number of one of `N` players. Player 0 moves first. */
export type Player<N extends PlayerCount = 2> = { 1: 0; 2: 0 | 1; 3: 0 | 1 | 2; 4: 0 | 1 | 2 | 3 }[N];

/**
 * What a move led to, for the player who made it: the following player is `next`; or the same one moves `again`; or the
 * game is over, with a `win`, a `loss` or a `draw`. A game that has a `score` is over with `end` instead.
 */
export type MoveResult = 'win' | 'loss' | 'draw' | 'end' | 'next' | 'again';

/** What `step` may return in place of a bare result. */
export interface MoveReport {
  readonly result: MoveResult;
  /** With the result `next`: who moves, if that is not the following player. */
  readonly player?: number;
  /** Numbers to report. That of the agent's own moves counts, and that of its opponents' does not. */
  readonly info?: Info;
}

/**
 * Options of `defineGame`. Those that it shares with `defineEnv` mean the same, but none may return a promise.
 * `maxSteps` counts the moves of one player. A game that it cuts off is unfinished, and no draw.
 *
 * @typeParam S - The state of one game.
 * @typeParam N - The number of players.
 */
export interface DefineGameOptions<
  O extends Spec,
  S extends object,
  Saved = unknown,
  N extends PlayerCount = 2,
> extends SharedRules<S, Saved> {
  /** Default 2. */
  readonly players?: N;
  /** The spec of what one player sees. */
  readonly observation: O;
  /** How many different moves there are. They are numbered from 0. */
  readonly moves: number;
  /**
   * What a player sees. One policy plays every seat, so show "mine" and "theirs", not "white" and "black". To allocate
   * nothing, fill `out` and return it.
   */
  observe(state: S, player: Player<N>, out: ObservationBuffer<O>): ObservationOf<O>;
  /** Whether the player whose turn it is may make a move. Default: every move is always legal. */
  isLegal?(state: S, move: number, player: Player<N>): boolean;
  /** Makes a legal move, by changing `state` in place. Dice and dealt tiles come from `rng`. */
  step(state: S, move: number, player: Player<N>, rng: Rng): MoveResult | MoveReport;
  /**
   * A player's score so far, for a game that is played for points. Each player then plays for its lead over the mean of
   * the others, or alone for its score.
   */
  score?(state: S, player: Player<N>): number;
  /** A copy that shares nothing that `step` changes. Search makes one for each position. Default: a deep copy. */
  copy?(state: S): S;
  /**
   * The flips and turns that the rules do not notice, each as what it does to a move, such as `(column) => 6 - column`.
   * Search learns from them and their combinations. Default: those of the board that random games bear out.
   */
  readonly symmetries?: readonly ((move: number) => number)[];
  /** A picture in text for a person who plays in the terminal. Show only what this player may see. */
  describe?(state: S, player: Player<N>): string;
  /** What a person types for each move. Default: its number. */
  readonly moveNames?: readonly string[];
}

/** The functions of the rules that playing a game calls. */
export const RULE_NAMES = ['reset', 'observe', 'isLegal', 'step', 'score', 'copy', 'save', 'restore'] as const;

/** The rules of any game. */
export type GameRules<S extends object = object> = DefineGameOptions<Spec, S, unknown, PlayerCount>;
