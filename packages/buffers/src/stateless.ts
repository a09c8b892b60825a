import type { Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** Save and restore for a part that has nothing to save. */
export function stateless(owner: string): Stateful {
  return { saveState: () => ({}), restoreState: (state) => void new StateReader(owner, state, []) };
}
