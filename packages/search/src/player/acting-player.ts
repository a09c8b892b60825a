import { drawLegal, type Referee } from '@rl/envs/internal';
import { Rng, UsageError } from '@rl/tensor';
import { STRENGTHS } from './levels.js';
import { legalMoves, type Player, type PlayerSettings } from './player.js';

/** A policy in one seat, with that seat's memory. */
export interface Actor {
  act(observation: { readonly view: unknown; readonly actionMask: Uint8Array }): number;
  reset(): void;
}

const NO_SEARCH = 'this policy was trained without search, and a search would see whatever the game hides';

/** Refuses the options that ask for a search. */
export function checkNoSearch(where: string, { simulations = 0, milliseconds }: PlayerSettings): void {
  if (simulations === 0 && milliseconds === undefined) return;
  throw new UsageError(`${where}: ${NO_SEARCH}. Leave out ${simulations > 0 ? 'simulations' : 'milliseconds'}.`);
}

/** The player of a policy that was trained without search. It reads only what `observe` and `isLegal` show. */
export function actingPlayer<S extends object>(
  referee: Referee<S>,
  createActor: (options: { readonly seed: number }) => Actor,
  { level, seed }: PlayerSettings,
): Player<S> {
  const { lapses } = STRENGTHS[level];
  const rng = new Rng(seed);
  const actors = Array.from({ length: referee.players }, () => createActor({ seed: rng.bits() >>> 0 }));
  return {
    move(state, player) {
      const actionMask = legalMoves('move', referee, state, player);
      // It acts before a lapse too, so that its memory misses nothing.
      const move = actors[player].act({ view: referee.observe(state, player), actionMask });
      return rng.uniform() < lapses ? drawLegal(actionMask, 0, actionMask.length, rng) : move;
    },
    analyze() {
      throw new UsageError(`analyze: ${NO_SEARCH}. Use move.`);
    },
    reset: () => actors.forEach((actor) => actor.reset()),
  };
}
