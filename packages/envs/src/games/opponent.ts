import type { BinarySpec, CompositeSpec, Infer, Rng, Spec, Stateful } from '@rl/tensor';
import { drawLegal } from '../legal-actions.js';

/** The observation of a game: what the player sees, and which moves it may make. */
export type GameObservation<O extends Spec = Spec> = CompositeSpec<{
  readonly view: O;
  readonly actionMask: BinarySpec;
}>;

/** Another player in one instance of a game. If it has state, it saves and restores that with the instance. */
export interface Opponent<O extends Spec = GameObservation> extends Partial<Stateful> {
  /** Called at the start of every game. */
  begin?(rng: Rng): void;
  /** A legal move. The observation is from its own seat, and is lent for the call. Draw only from `rng`. */
  move(observation: Infer<O>, rng: Rng): number;
}

/** Makes each legal move equally often. */
export const RANDOM_OPPONENT: Opponent = {
  move: ({ actionMask: { data } }, rng) => drawLegal(data, 0, data.length, rng),
};
