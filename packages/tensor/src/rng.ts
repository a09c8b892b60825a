import { UsageError } from './errors.js';
import { checkNumber } from './options.js';
import { StateReader } from './state/reader.js';
import type { State, Stateful } from './state/state.js';
import { threefry, threefryInto } from './threefry.js';

const WORD = 2 ** 32;

/** What a key is hashed with, kept apart so that no label or seed can imitate another. */
const DOMAIN = { stream: -1, character: -2, length: -3 } as const;

const WORDS = 6;

/** One step of the generator whose words start at an index. */
function nextBits(words: Int32Array, at: number): number {
  const s0 = words[at];
  const s1 = words[at + 1];
  const s2 = words[at + 2] ^ s0;
  const s3 = words[at + 3] ^ s1;
  words[at] = s0 ^ s3;
  words[at + 1] = s1 ^ s2;
  words[at + 2] = s2 ^ (s1 << 9);
  words[at + 3] = (s3 << 11) | (s3 >>> 21);
  const scaled = Math.imul(s1, 5);
  return Math.imul((scaled << 7) | (scaled >>> 25), 9);
}

/**
 * A seeded random generator (xoshiro128**, Blackman and Vigna 2018) that can be split and saved. It is not for
 * cryptography.
 *
 * @example
 * const root = new Rng(0);
 * const forThirdEnv = root.split('env', 2);
 */
export class Rng implements Stateful {
  /** Words 0 to 3 are the stream's position. Words 4 and 5 are the key that children derive from. */
  private words: Int32Array = new Int32Array(WORDS);

  /** @param seed - Any whole number from 0 to 2⁵³ − 1. Zero is a seed like any other. */
  constructor(seed: number) {
    checkNumber('Rng', 'seed', seed, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
    this.rekey(seed | 0, Math.floor(seed / WORD));
  }

  /**
   * An independent generator for a purpose. It depends only on the seed and the labels, not on what has been drawn, so
   * the same labels always give the same stream.
   */
  split(label: string | number, ...more: (string | number)[]): Rng {
    let key: [number, number] = [this.words[4], this.words[5]];
    for (const part of [label, ...more]) {
      if (typeof part === 'string') {
        for (let i = 0; i < part.length; i++) key = threefry(...key, part.charCodeAt(i), DOMAIN.character);
        key = threefry(...key, part.length, DOMAIN.length);
      } else {
        checkNumber('Rng.split', 'a label', part, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
        key = threefry(...key, part | 0, Math.floor(part / WORD));
      }
    }
    const child = new Rng(0);
    child.rekey(...key);
    return child;
  }

  /** Starts again from a key of two 32-bit words, such as two draws of another generator's `bits`. Allocates nothing. */
  rekey(key0: number, key1: number): void {
    // Threefry is a bijection of its counter, so the two halves differ and the position is never all zero.
    threefryInto(this.words, 0, key0, key1, 0, DOMAIN.stream);
    threefryInto(this.words, 2, key0, key1, 1, DOMAIN.stream);
    this.words[4] = key0;
    this.words[5] = key1;
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    return nextBits(this.words, 0);
  }

  /** Uniform on [low, high), from 53 random bits. */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * (this.wide() / 2 ** 53);
  }

  /** A whole number from 0 to `count` − 1, each equally likely. */
  integer(count: number): number {
    if (!(count >= 1 && Number.isSafeInteger(count))) {
      throw new UsageError(`Rng.integer: count must be a whole number of at least 1; got ${count}.`);
    }
    // Draws from the incomplete last block are rejected, or small results would be more likely.
    const range = count <= WORD ? WORD : 2 ** 53;
    for (;;) {
      const draw = count <= WORD ? this.bits() >>> 0 : this.wide();
      const blockStart = Math.floor(draw / count) * count;
      if (blockStart <= draw && blockStart <= range - count) return draw - blockStart;
    }
  }

  /** A normal draw, by the Box-Muller transform. */
  normal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return mean + deviation * radius * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Puts a list in random order, in place, and returns it. */
  shuffle<T extends { length: number; [index: number]: unknown }>(list: T): T {
    for (let i = list.length - 1; i > 0; i--) {
      const j = this.integer(i + 1);
      const held = list[i];
      list[i] = list[j];
      list[j] = held;
    }
    return list;
  }

  saveState(): State {
    return { words: { shape: [6], dtype: 'int32', data: this.words.slice() } };
  }

  restoreState(state: State): void {
    const { data } = new StateReader('Rng', state, ['words']).array('words', 'int32', [6]);
    if ((data[0] | data[1] | data[2] | data[3]) === 0) {
      throw new UsageError('Saved state of Rng is all zeros, which no generator reaches.');
    }
    this.words.set(data);
  }

  private wide(): number {
    return (this.bits() >>> 11) * WORD + (this.bits() >>> 0);
  }
}

/** A generator's own memory, for reading its state where `saveState` would allocate too much. */
export function wordsOfRng(rng: Rng): Readonly<Int32Array> {
  return rng['words'];
}

/**
 * Moves the state of some generators into one array, which is quicker to go through. They keep working.
 *
 * @returns A function that fills `[generators, 2]` with two draws of each one's `bits`.
 */
export function keyDrawer(rngs: readonly Rng[]): (keys: Int32Array) => void {
  const words = new Int32Array(WORDS * rngs.length);
  for (const [row, rng] of rngs.entries()) {
    words.set(rng['words'], WORDS * row);
    rng['words'] = words.subarray(WORDS * row, WORDS * (row + 1));
  }
  return (keys) => {
    for (let at = 0, place = 0; at < words.length; at += WORDS, place += 2) {
      keys[place] = nextBits(words, at);
      keys[place + 1] = nextBits(words, at);
    }
  };
}

/** Whether a value is a generator, also one made by another copy of this package. */
export function isRng(value: unknown): value is Rng {
  return typeof (value as Rng | undefined)?.bits === 'function';
}

/** Returns `value` if it is a generator, also one of another copy of this package. */
export function checkRng(where: string, value: unknown): Rng {
  if (isRng(value)) return value;
  throw new UsageError(`${where}: rng must be a generator, such as new Rng(0); got ${String(value)}.`);
}
