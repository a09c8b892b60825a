import { expect, test } from '@jest/globals';
import { envFromSource } from '@rl/envs';
import { Rng } from '@rl/tensor';
import { atariEnv, gymnasiumEnv } from '../node.js';
import { describeWithGymnasium } from '../testing/python.js';

const mean = (data) => data.reduce((sum, x) => sum + x, 0) / data.length;

test("the emulator's own frame skip is refused", () => {
  expect(() => atariEnv('ALE/Pong-v5', { kwargs: { frameskip: 4 } })).toThrow('Give that as the option skip');
});

describeWithGymnasium('Atari', () => {
  test('a step of Pong is four frames, of which the last two are pooled and shrunk', () => {
    const kwargs = { repeat_action_probability: 0 };
    const pong = atariEnv('ALE/Pong-v5', { noops: 0, kwargs });
    expect(`${pong.observation}`).toBe('bounded uint8 [4, 84, 84] from 0 to 255');
    const screens = gymnasiumEnv('ALE/Pong-v5', { kwargs: { ...kwargs, frameskip: 1, obs_type: 'grayscale' } });
    const [env, raw] = [pong, screens].map((definition) => definition.create(new Rng(0)));
    try {
      [env, raw].forEach((instance) => instance.reset());
      const rewards = [];
      let before;
      for (let step = 0; step < 70; step++) {
        const frames = [0, 1, 2, 3].map(() => structuredClone(raw.step(0)));
        const { observation, reward } = env.step(0);
        const [third, fourth] = frames.slice(2).map((frame) => frame.observation.data ?? frame.observation);
        const latest = observation.data.slice(3 * 84 * 84);
        // Shrinking by areas keeps the mean, but for rounding.
        expect(Math.abs(mean(latest) - mean(third.map((x, i) => Math.max(x, fourth[i]))))).toBeLessThan(0.1);
        if (before) expect(observation.data.slice(2 * 84 * 84, 3 * 84 * 84).join()).toBe(before.join());
        expect(reward).toBe(frames.reduce((sum, frame) => sum + frame.reward, 0));
        rewards.push(reward);
        before = latest;
      }
      expect(rewards).toContain(-1);
    } finally {
      [env, raw].forEach((instance) => instance.close());
    }
  });

  test('a worker can make the same environment', async () => {
    const pong = atariEnv('ALE/Pong-v5', { size: 42, stack: 2 });
    expect(`${(await envFromSource(pong.source)).observation}`).toBe('bounded uint8 [2, 42, 42] from 0 to 255');
  });
});
