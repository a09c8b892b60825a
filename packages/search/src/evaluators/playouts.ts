import { drawLegal, OVER } from '@rl/envs/internal';
import { parseOptions } from '@rl/tensor';
import type { Evaluator } from '../core/evaluator.js';
import { GAME, refereeFor, type Game } from '../game.js';

/** A playout that has not ended after so many moves counts what it has earned so far. */
const LONGEST_PLAYOUT = 2000;

/** The evaluator that needs no network: all moves are equally likely, and a value is the return of one random game. */
export function randomPlayouts<S extends object = object>(game: Game): Evaluator<S> {
  parseOptions('randomPlayouts', { game: GAME }, { game });
  const referee = refereeFor<S>(game);
  const { moves, rewards } = referee;
  const mask = new Uint8Array(moves);
  return (leaves) => {
    for (const { state: start, player: first, logits, values, rng } of leaves) {
      logits.fill(0);
      values.fill(0);
      const state = referee.copy(start);
      for (let player = first, made = 0; player !== OVER && made < LONGEST_PLAYOUT; made++) {
        referee.markLegal(state, player, mask);
        player = referee.play(state, drawLegal(mask, 0, moves, rng), player, rng);
        for (let seat = 0; seat < values.length; seat++) values[seat] += rewards[seat];
      }
    }
  };
}
