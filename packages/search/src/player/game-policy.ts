import type { Program } from '@rl/compiler';
import { KEYS, type Spec } from '@rl/tensor';
import type { TrainedGame } from './player.js';

/** A policy that was trained on a game: the `policy` of a trained agent, or of a loaded run. */
export interface GamePolicy {
  readonly observation: Spec;
  readonly action: Spec;
  readonly program: Program;
  /** Of the game. Runs of release 0.1.0 do not record it. */
  readonly players?: number;
  /** Only if it was trained with tree search. Its program then also gives `logits` and `values`. */
  readonly search?: { readonly players: number; readonly discount: number; readonly unit: number };
}

/** What a policy knows of its game, or undefined if its specs are not those that `defineGame` makes. */
export function trainedGame({
  observation,
  action,
  players,
  search,
}: GamePolicy): (TrainedGame & { view: Spec }) | undefined {
  if (observation.kind !== 'composite' || action.kind !== 'categorical' || action.shape.length > 0) return undefined;
  const { view, [KEYS.actionMask]: mask, ...others } = observation.entries;
  if (!view || !mask || Object.keys(others).length > 0) return undefined;
  return { view, moves: action.count, players: search?.players ?? players };
}
