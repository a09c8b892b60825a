import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { gameEnv } from '../index.js';

const { stepsPerChecksum, episodes } = JSON.parse(
  readFileSync(new URL('../testing/minatar.json', import.meta.url), 'utf8'),
);

/** The numbers that record_minatar.py gives to the package. */
class Draws extends Rng {
  constructor(seed) {
    super(0);
    this.last = (seed * 123456789) % 2147483647;
  }

  uniform() {
    this.last = (this.last * 48271) % 2147483647;
    return this.last / 2147483647;
  }

  integer(count) {
    return Math.floor(this.uniform() * count);
  }
}

test.each(episodes)(
  '$id repeats episode $seed of the PyPI package',
  ({ id, seed, stickyActions, actions, outcome }) => {
    const env = gameEnv(id, { stickyActions }).create(new Draws(seed));
    const played = { total: 0, terminated: false, checksums: [] };
    let checksum = crc32(env.reset());
    Array.from(actions, Number).forEach((action, step) => {
      const { observation, reward, terminated } = env.step(action);
      checksum = crc32(Uint8Array.of(reward, terminated), crc32(observation, checksum));
      played.total += reward;
      played.terminated = terminated;
      if (terminated || (step + 1) % stepsPerChecksum === 0) played.checksums.push(checksum);
    });
    expect(played).toEqual(outcome);
  },
);

test.each([
  ['Breakout-MinAtar', 4, 3, 1000],
  ['Asterix-MinAtar', 4, 5, 1000],
  ['Freeway-MinAtar', 7, 3, 2500],
  ['SpaceInvaders-MinAtar', 6, 4, 1000],
])("%s has gymnax's %i channels, %i actions and %i steps", (id, channels, actions, maxSteps) => {
  expect(gameEnv(id)).toMatchObject({
    observation: { shape: [10, 10, channels] },
    action: { count: actions },
    maxSteps,
  });
});
