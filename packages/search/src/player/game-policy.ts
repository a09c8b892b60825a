import type { Program } from '@rl/compiler';
import { KEYS, type Spec } from '@rl/tensor';
import type { TrainedGame } from './player.js';

/** What a search must know of an evaluator's values. */
export interface ValueScales {
  /** What a reward counts for each move that it is away. */
  readonly discount: number;
  /** A difference between two values that matters. For a network it is 1, unless the game has a score. */
  readonly unit: number;
}

/** A policy that was trained on a game: the `policy` of a trained agent, or of a loaded run. */
export interface GamePolicy {
  readonly observation: Spec;
  readonly action: Spec;
  readonly program: Program;
  /** Of the game. Runs of release 0.1.0 do not record it. */
  readonly players?: number;
  /** Only if it was trained with tree search. Its program then also gives `logits` and `values`. */
  readonly search?: ValueScales;
}

/** What a policy knows of its game, or undefined if its specs are not those that `defineGame` makes. */
export function trainedGame({ observation, action, players }: GamePolicy): (TrainedGame & { view: Spec }) | undefined {
  if (observation.kind !== 'composite' || action.kind !== 'categorical' || action.shape.length > 0) return undefined;
  const { view, [KEYS.actionMask]: mask, ...others } = observation.entries;
  if (!view || !mask || Object.keys(others).length > 0) return undefined;
  return { view, moves: action.count, players };
}
