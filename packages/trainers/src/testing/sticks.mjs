import { isMainThread } from 'node:worker_threads';
import { bounded, categorical, composite, defineGame } from '@rl/envs';

const PILE = bounded({ shape: [4, 4, 1], dtype: 'uint8', low: 0, high: 255 });

/**
 * Players take one to three sticks in turn, and whoever takes the last one wins. With `pixels` they also see a picture of
 * the pile. On a worker, `step` has the `fault` (`throws` or `hangs`) once it has been called `calls` times there.
 */
export default function sticks({ players = 2, pixels = false, fault = null, calls = 300 } = {}) {
  const left = categorical(14);
  const picture = (count) => Array.from({ length: 16 }, (_, i) => (i < count ? 255 : 0));
  let made = 0;
  return defineGame({
    source: { module: import.meta.url, export: 'default', options: { players, pixels, fault, calls } },
    players,
    observation: pixels ? composite({ left, pile: PILE }) : left,
    moves: 3,
    reset: (rng) => ({ count: 9 + rng.integer(5) }),
    observe: ({ count }) => (pixels ? { left: count, pile: picture(count) } : count),
    isLegal: ({ count }, move) => move < count,
    step(state, move) {
      const isFaulty = !isMainThread && ++made > calls;
      if (isFaulty && fault === 'throws') throw new Error('the pile fell over');
      if (isFaulty && fault === 'hangs') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return (state.count -= move + 1) === 0 ? 'win' : 'next';
    },
  });
}
