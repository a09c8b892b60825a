import type { Rng, Spec } from '@rl/tensor';
import type { ObservationOf } from '../env.js';
import type { Info } from '../info.js';
import type { ObservationBuffer, SharedRules } from '../rules.js';

/** Player 0 moves first. */
export type Player = 0 | 1;

/**
 * What a move led to, for the player who made it: the game is over with a `win`, a `loss` or a `draw`; or the other
 * player is `next`; or the same one moves `again`.
 */
export type MoveResult = 'win' | 'loss' | 'draw' | 'next' | 'again';

/**
 * Options of `defineGame`. Those that it shares with `defineEnv` mean the same, but none may return a promise.
 * `maxSteps` counts the moves of one player. A game that it cuts off is unfinished, and no draw.
 *
 * @typeParam S - The state of one game.
 */
export interface DefineGameOptions<O extends Spec, S extends object, Saved = unknown> extends SharedRules<S, Saved> {
  /** The spec of what one player sees. */
  readonly observation: O;
  /** How many different moves there are. They are numbered from 0. */
  readonly moves: number;
  /**
   * What a player sees. One policy plays both seats, so show "mine" and "theirs", not "white" and "black". To allocate
   * nothing, fill `out` and return it.
   */
  observe(state: S, player: Player, out: ObservationBuffer<O>): ObservationOf<O>;
  /** Whether the player whose turn it is may make a move. Default: every move is always legal. */
  isLegal?(state: S, move: number, player: Player): boolean;
  /**
   * Makes a legal move, by changing `state` in place. To report numbers, return `{ result, info }`: the `info` of the
   * agent's own moves counts, and that of its opponent's does not.
   */
  step(state: S, move: number, player: Player, rng: Rng): MoveResult | { result: MoveResult; info?: Info };
}
