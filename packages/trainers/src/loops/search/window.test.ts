import { expect, test } from '@jest/globals';
import { inMemory, replayBuffer } from '@rl/buffers';
import { composite, decodeState, encodeState, ndarray, Rng, TensorDict, unbounded } from '@rl/tensor';
import { growingWindow } from './window.js';

const ROUND = 1000;
const spec = composite({ number: unbounded({ shape: [], dtype: 'int32' }) });

/** A buffer that was given the positions from 0 up to `count`. */
function filled(capacity, count) {
  const storage = inMemory({ capacity, spec });
  const buffer = replayBuffer({ storage, sampler: growingWindow(), batchSize: 100_000, rng: new Rng(0) });
  for (let start = 0; start < count; start += ROUND) {
    const numbers = Int32Array.from({ length: ROUND }, (_, i) => start + i);
    buffer.extend(new TensorDict({ number: ndarray(numbers) }, [ROUND]));
  }
  return buffer;
}

const drawn = (buffer) => buffer.sample().batch.fields.number.data;

test.each([
  ['all of the first positions', 30_000, 1000, 1000],
  ['at least 4,096', 30_000, 10_000, 4096],
  ['the latest 30%', 30_000, 20_000, 6000],
  ['the latest 30%, over the end of the storage', 18_000, 20_000, 6000],
  ['no more than the buffer holds', 5000, 30_000, 5000],
])('the window is %s', (_, capacity, count, width) => {
  const numbers = [...new Set(drawn(filled(capacity, count)))].sort((a, b) => a - b);
  expect([numbers[0], numbers.at(-1), numbers.length]).toEqual([count - width, count - 1, width]);
});

test('a restored window draws the same positions', () => {
  const [buffer, restored] = [filled(18_000, 20_000), filled(18_000, 0)];
  restored.restoreState(decodeState(encodeState(buffer.saveState())));
  expect(drawn(restored).join()).toBe(drawn(buffer).join());
});
