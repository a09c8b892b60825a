import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { RowCopier } from './row-copier.js';

test.each([1, 3, 4, 9])('each of %i rows reaches its step, whatever its width and whatever was there', (rows) => {
  const rng = new Rng(rows);
  for (const time of [1, 3]) {
    const pairs = [Uint8Array, Float32Array, Float64Array].flatMap((Class) =>
      [0, 1, 3, 40].map((width) => ({ from: new Class(rows * width), to: new Class(rows * time * width).fill(7) })),
    );
    const copier = new RowCopier(pairs, rows, time);
    const expected = pairs.map(() => Array.from({ length: rows }, (): number[] => []));
    for (let step = 0; step < time; step++) {
      pairs.forEach(({ from }, i) => {
        for (let at = 0; at < from.length; at++) {
          from[at] = rng.integer(3);
          expected[i][Math.floor((at * rows) / from.length)].push(from[at]);
        }
      });
      copier.copy(step);
    }
    expect(pairs.map(({ to }) => [...to])).toEqual(expected.map((each) => each.flat()));
  }
});
