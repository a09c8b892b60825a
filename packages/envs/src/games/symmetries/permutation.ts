/** A rearrangement of a list: `mirrored[i] = original[permutation[i]]`. */
export type Permutation = Int32Array;

/** A flip or a turn of a game that its rules do not notice. */
export interface Symmetry {
  /** One for each leaf of the view, in the order of `leafSpecs`. */
  readonly view: readonly Permutation[];
  readonly moves: Permutation;
}

/** More would teach a network no more. */
const MAX_SYMMETRIES = 64;

export const identity = (length: number): Permutation => Int32Array.from({ length }, (_, i) => i);

export function inverse(permutation: Permutation): Permutation {
  const inverted = new Int32Array(permutation.length);
  permutation.forEach((from, to) => (inverted[from] = to));
  return inverted;
}

const chain = (first: Permutation, second: Permutation): Permutation => second.map((i) => first[i]);

/** All that some symmetries give when they are applied after one another, but the identity. */
export function combinations(generators: readonly Symmetry[]): Symmetry[] {
  const found = new Map<string, Symmetry>();
  const add = (symmetry: Symmetry): void => {
    const parts = [symmetry.moves, ...symmetry.view];
    const isIdentity = parts.every((part) => part.every((from, to) => from === to));
    if (!isIdentity && found.size < MAX_SYMMETRIES) found.set(parts.join(';'), symmetry);
  };
  generators.forEach(add);
  // A map's iterator also visits what is added meanwhile.
  for (const { view, moves } of found.values()) {
    for (const next of generators)
      add({ view: view.map((leaf, i) => chain(leaf, next.view[i])), moves: chain(moves, next.moves) });
  }
  return [...found.values()];
}
