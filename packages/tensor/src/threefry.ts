/** The rotation of each round of Threefry-2x32; the pattern repeats every eight rounds. */
export const THREEFRY_ROTATIONS: readonly number[] = [13, 15, 26, 6, 17, 29, 16, 24];
export const THREEFRY_PARITY = 0x1bd11bda;
export const THREEFRY_ROUNDS = 20;

/**
 * Threefry-2x32-20: writes 64 random bits, as two signed words at `out[at]`, from a key and a counter.
 * Salmon et al. 2011, "Parallel random numbers: as easy as 1, 2, 3".
 */
export function threefryInto(
  out: Int32Array,
  at: number,
  key0: number,
  key1: number,
  counter0: number,
  counter1: number,
): void {
  let a = (counter0 + key0) | 0;
  let b = (counter1 + key1) | 0;
  // The three key words take turns: each injection adds the first two, and then they rotate.
  let first = key1 | 0;
  let second = key0 ^ key1 ^ THREEFRY_PARITY;
  let third = key0 | 0;
  for (let injection = 1; injection <= THREEFRY_ROUNDS / 4; injection++) {
    for (let round = 4 * injection - 4; round < 4 * injection; round++) {
      const rotation = THREEFRY_ROTATIONS[round & 7];
      a = (a + b) | 0;
      b = ((b << rotation) | (b >>> (32 - rotation))) ^ a;
    }
    a = (a + first) | 0;
    b = (b + second + injection) | 0;
    const used = first;
    first = second;
    second = third;
    third = used;
  }
  out[at] = a;
  out[at + 1] = b;
}

const words = new Int32Array(2);

/** The two words of {@link threefryInto}, as a pair. */
export function threefry(key0: number, key1: number, counter0: number, counter1: number): [number, number] {
  threefryInto(words, 0, key0, key1, counter0, counter1);
  return [words[0], words[1]];
}
