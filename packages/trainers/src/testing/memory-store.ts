import { decodeState, encodeState } from '@rl/tensor';

/** Keeps every checkpoint as bytes, as a page might. */
export function memoryStore(saved = []) {
  const events = [];
  const store = {
    load: () => saved.at(-1) && decodeState(saved.at(-1)),
    save: (state) => saved.push(encodeState(state)),
  };
  return { saved, events, options: { store, onEvent: (event) => events.push(event) } };
}
