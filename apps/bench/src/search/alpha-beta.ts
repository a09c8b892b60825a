import { OVER, type Referee } from '@rl/envs/internal';
import type { Contestant } from '@rl/search';
import type { Rng } from '@rl/tensor';

/** What an unfinished position is worth to a player. */
export type Worth<S = object> = (state: S, player: number) => number;

/** More than any worth, and small enough that one move more or less changes it. */
const WIN = 2 ** 50;

/**
 * Minimax with alpha-beta pruning, for a game without dice. It draws among equally good moves. A win outranks any
 * worth, and a sooner win a later one. A draw is worth 0.
 *
 * @param depth - In single moves: at 1 it looks only at its own.
 */
export function alphaBeta<S extends object>(
  referee: Referee<S>,
  { worth, depth, rng }: { readonly worth: Worth<S>; readonly depth: number; readonly rng: Rng },
): Contestant<S> {
  /** For each depth, the moves in the order in which they are tried. One that prunes goes to the front. */
  const orders = Array.from({ length: depth + 1 }, () => Int32Array.from({ length: referee.moves }, (_, i) => i));
  let self = 0;

  /** What a move is worth to `self`: exactly, if that is between `low` and `high`, and otherwise a bound beyond them. */
  function judge(before: S, move: number, mover: number, left: number, low: number, high: number): number {
    const state = referee.copy(before);
    const next = referee.play(state, move, mover, rng);
    if (next === OVER) return referee.outcome(state, self) * (WIN + left);
    if (left === 0) return worth(state, self);
    const order = orders[left];
    for (let i = 0; i < order.length; i++) {
      const reply = order[i];
      if (!referee.allows(state, reply, next)) continue;
      const value = judge(state, reply, next, left - 1, low, high);
      if (next === self) low = Math.max(low, value);
      else high = Math.min(high, value);
      if (low < high) continue;
      order.copyWithin(1, 0, i)[0] = reply;
      break;
    }
    return next === self ? low : high;
  }

  return {
    move(state, player) {
      self = player;
      let best = -1;
      let bestValue = -Infinity;
      // The first of the best moves in a random order is any of them with equal probability.
      for (const move of rng.shuffle(orders[depth])) {
        if (!referee.allows(state, move, player)) continue;
        const value = judge(state, move, player, depth - 1, bestValue, Infinity);
        if (value <= bestValue) continue;
        best = move;
        bestValue = value;
      }
      return best;
    },
  };
}
