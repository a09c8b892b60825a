import { expect, test } from '@jest/globals';
import { assertEqual, encodeState, ndarray, Rng, TensorDict, zeros, type Fields } from '@rl/tensor';
import { inMemory, nStepReturns, replayBuffer, type FrameOptions, type ReplayBuffer } from '../index.js';
import { valuesOf } from '../testing/steps.js';

const make = (capacity: number, frames: FrameOptions): ReplayBuffer =>
  replayBuffer({ storage: inMemory({ capacity, frames }), rng: new Rng(0) });

function transitions(observations: number[][], nextObservations: number[][]): TensorDict {
  return new TensorDict<Fields>(
    { observation: ndarray(observations), next: { observation: ndarray(nextObservations) } },
    [observations.length],
  );
}

test.each([
  ['repeating', '1 1 1, 1 1 2, 10 10 10', '1 1 2, 1 2 3, 10 10 11'],
  ['zeros', '0 0 1, 0 1 2, 0 0 10', '0 1 2, 1 2 3, 0 10 11'],
])('stacks padded by %s come back as they were, the final one too', (_, ...texts) => {
  const [observations, nextObservations] = texts.map((text) =>
    text.split(', ').map((row) => row.split(' ').map(Number)),
  );
  const buffer = make(8, { stack: 3 });
  buffer.extend(transitions(observations, nextObservations));
  assertEqual(buffer.get(buffer.ids()), transitions(observations, nextObservations));
});

test.each([1, 3])('%d-step transitions of stacks take about one frame a row, lap after lap', (steps) => {
  const [FRAME, STACK, LENGTH, CAPACITY] = [1000, 4, 100, 1500];
  const buffer = make(CAPACITY, { key: ['observation', 'pixels'], stack: STACK });
  const rng = new Rng(0);
  let episode!: TensorDict;
  for (let count = 0; count < 40; count++) {
    const film = new Uint8Array(new Int32Array(((LENGTH + STACK) * FRAME) / 4).map(() => rng.bits()).buffer);
    const stacks = (shift: number): Fields => {
      const pixels = zeros([LENGTH, STACK, FRAME], 'uint8');
      for (let t = 0; t < LENGTH; t++)
        pixels.data.set(film.subarray((t + shift) * FRAME, (t + shift + STACK) * FRAME), t * STACK * FRAME);
      return { pixels };
    };
    const next = { observation: stacks(1), reward: zeros([LENGTH, 1]), done: zeros([LENGTH, 1], 'bool') };
    episode = nStepReturns(new TensorDict<Fields>({ observation: stacks(0), next }, [LENGTH]), { gamma: 1, steps });
    buffer.extend(episode);
  }
  expect(encodeState(buffer.saveState()).length).toBeLessThan(CAPACITY * (1.1 * FRAME + 64));
  const key = 'next.observation.pixels';
  expect(valuesOf(buffer.get([3998]), key)).toEqual(valuesOf(episode.slice(98, 99), key));
});

test('there is room even if no frame ever repeats', () => {
  const buffer = make(3, { stack: 2 });
  const pairs = (first: number): number[][] => Array.from({ length: 200 }, (_, i) => [first + i, first + i + 0.5]);
  buffer.extend(transitions(pairs(0), pairs(1000)));
  assertEqual(buffer.get([197, 198, 199]), transitions(pairs(0), pairs(1000)).slice(197));
});

test('options that do not fit the rows are refused', () => {
  const rows = transitions([[1, 2, 3]], [[1, 2, 3]]);
  expect(() => make(2, { stack: 2 }).extend(rows)).toThrow(/\[3\], which does not hold 2 frames/);
  expect(() => make(2, { key: 'pixels' }).extend(rows)).toThrow(/frames\.key is pixels, but the rows have only/);
  expect(() => make(2, {}).extend(transitions([[1]], [[1, 2]]))).toThrow(/needs them alike/);
});
