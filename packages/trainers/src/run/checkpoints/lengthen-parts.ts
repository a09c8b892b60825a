import type { State, Stateful } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';

const BUFFER = /(^|\/)buffer$/;

/** A stored buffer under the capacity and the sampler's schedule of an empty one. */
function resized(stored: State, empty: State): State {
  const setup = entryAt(empty, ['bookkeeping', 'ledger', 'setup']) as State | undefined;
  const written = entryAt(stored, ['bookkeeping', 'ledger', 'parts', 'counters', 'written']) as number;
  const storage = stored.storage as State;
  if (!setup) return stored;
  const bookkeeping = stored.bookkeeping as State;
  // Until a buffer is full, an item's slot is the same at any capacity. A full one is at bufferSize, and stays so.
  const fits = written <= Math.min(storage.capacity as number, setup.capacity as number);
  return {
    ...stored,
    bookkeeping: { ...bookkeeping, ledger: { ...(bookkeeping.ledger as State), setup } },
    storage: fits ? { ...storage, capacity: setup.capacity } : storage,
  };
}

/**
 * The parts of a checkpoint, for a run of another length. A replay buffer is no larger than its run is long.
 *
 * @param fresh - The parts of the run that is being restored.
 */
export function lengthenParts(stored: State, fresh: Readonly<Record<string, Stateful>>): State {
  const entries = Object.entries(stored).map(([name, state]) => [
    name,
    BUFFER.test(name) && name in fresh ? resized(state as State, fresh[name].saveState()) : state,
  ]);
  return Object.fromEntries(entries);
}
