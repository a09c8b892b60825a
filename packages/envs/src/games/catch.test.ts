import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { builtInEnv } from '../index.js';

/** The cells that have this much green, as [row, column]. */
const cellsOf = (image, green) =>
  Array.from({ length: 256 }, (_, cell) => [cell >> 4, cell & 15]).filter(
    ([row, column]) => image[3 * (64 * row + 2 * column) + 1] === green,
  );

/** Heads for where the ball will land, which it works out from one image alone. */
function aim(image) {
  const [[[row, column]], [[, before]], paddle] = [255, 96, 160].map((green) => cellsOf(image, green));
  const unfolded = Math.abs(column + (column - before) * (15 - row));
  return 1 + Math.sign(Math.min(unfolded, 30 - unfolded) - paddle[1][1]);
}

function shareCaught(choose, episodes) {
  const env = builtInEnv('Catch-v0').create(new Rng(0));
  let caught = 0;
  for (let episode = 0; episode < episodes; episode++) {
    let result = { observation: env.reset(), reward: 0, terminated: false };
    for (let step = 0; step < 14; step++) {
      expect(result.reward === 0 && !result.terminated).toBe(true);
      result = env.step(choose(result.observation));
    }
    expect(result.terminated).toBe(true);
    caught += result.reward;
  }
  return caught / episodes;
}

test('every ball can be caught from single images, and random play catches under a quarter', () => {
  const rng = new Rng(1);
  expect(shareCaught(aim, 200)).toBe(1);
  expect(shareCaught(() => rng.integer(3), 500)).toBeLessThan(0.25);
});

test.each([
  [1, 1],
  [2, 0],
])('a ball bounces off the wall, and action %i then earns %i', (action, reward) => {
  const env = builtInEnv('Catch-v0').create(new Rng(0));
  env.restoreState({ ...env.saveState(), state: { row: 14, column: 0, drift: -1, paddle: 2 } });
  const result = env.step(action);
  expect([result.reward, result.terminated]).toEqual([reward, true]);
  expect([255, 96].map((green) => cellsOf(result.observation, green))).toEqual([[[15, 1]], [[14, 0]]]);
});
