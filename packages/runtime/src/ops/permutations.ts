import * as tf from '@tensorflow/tfjs-core';
import { checkCount } from '@rl/tensor/internal';
import { peek } from '../internals.js';
import { tracing } from '../trace/recorder.js';
import type { TensorRng } from './random.js';
import { scan } from './scan.js';

/*
 * The swap-or-not shuffle of Hoang, Morris and Rogaway 2012. A round pairs each x with (offset − x) mod length, and swaps
 * the pair if a hash of it is negative. No element waits for another, so it suits vectors and GPUs.
 */

/** A round's offset, and the coefficients of its hash (a·x + b)(c·x + d). */
const DRAWS = 5;
/** A uniform draw has 23 bits. */
const BITS = 2 ** 23;
/** An odd number that spreads those over 32. */
const SPREAD = 0x9e3779b1 | 0;

/** Each round halves the chance that two elements keep their distance, which should be about 1 / length. */
const roundsFor = (length: number): number => Math.ceil(Math.log2(length)) + 12;

/** Eager backends do not wrap an integer product as compiled code does. */
function onHost(draws: tf.Tensor, count: number, length: number): tf.Tensor {
  const values = peek(draws);
  const orders = Int32Array.from({ length: count * length }, (_, i) => i % length);
  for (let at = 0; at < values.length; at += DRAWS) {
    const offset = Math.min(Math.trunc(Math.fround(values[at] * length)), length - 1);
    const [a, b, c, d] = [1, 2, 3, 4].map((k) => Math.imul(Math.trunc(values[at + k] * BITS), SPREAD));
    const first = ((at / DRAWS) % count) * length;
    for (let i = first; i < first + length; i++) {
      const x = orders[i];
      const partner = offset - x + (offset < x ? length : 0);
      const larger = Math.max(x, partner);
      if (Math.imul(Math.imul(a, larger) + b, Math.imul(c, larger) + d) < 0) orders[i] = partner;
    }
  }
  return tf.tensor(orders, [count, length], 'int32');
}

function traced(draws: tf.Tensor, count: number, length: number): tf.Tensor {
  const integer = (value: number): tf.Tensor => tf.scalar(value, 'int32');
  const [first, ...others] = tf.split(draws, DRAWS, 2);
  const offset = tf.minimum(tf.cast(tf.mul(first, length), 'int32'), integer(length - 1));
  const [a, b, c, d] = others.map((draw) => tf.mul(tf.cast(tf.mul(draw, BITS), 'int32'), integer(SPREAD)));
  const rounds = { offset, a, b, c, d };
  const swapOrNot = (x: tf.Tensor, round: typeof rounds): { carry: tf.Tensor } => {
    const difference = tf.sub(round.offset, x);
    const partner = tf.where(tf.less(difference, integer(0)), tf.add(difference, integer(length)), difference);
    const larger = tf.maximum(x, partner);
    const hash = tf.mul(tf.add(tf.mul(round.a, larger), round.b), tf.add(tf.mul(round.c, larger), round.d));
    return { carry: tf.where(tf.less(hash, integer(0)), partner, x) };
  };
  return scan(swapOrNot, tf.broadcastTo(tf.range(0, length, 1, 'int32'), [count, length]), rounds).carry;
}

/**
 * `count` independent random orders of the numbers below `length`, as int32 `[count, length]`. They are the same on
 * every runtime.
 */
export function permutations(rng: TensorRng, count: number, length: number): tf.Tensor {
  checkCount('permutations', 'count', count);
  checkCount('permutations', 'length', length);
  return tf.tidy(() =>
    (tracing.recorder ? traced : onHost)(rng.uniform([roundsFor(length), count, DRAWS]), count, length),
  );
}
