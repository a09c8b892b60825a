import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { bounded, categorical, composite, defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { accessibilityFaults, inChromium, layoutFaults, PHONE } from '../../../../../testing/browser.js';
import { ppo, train } from '../../index.js';
import { claimRunFolder } from '../../node.js';
import { TINY } from '../../testing/tasks.js';

const ID = `</script><script>globalThis.ran=1</script>"'`;
const KEY = `<img src=x onerror="globalThis.ran=1">'`;
const REPORTED = '<script>"coins';

const env = defineEnv({
  id: ID,
  observation: composite({ [KEY]: bounded({ shape: [1], low: 0, high: 9 }) }),
  action: categorical(2),
  maxSteps: 6,
  reset: () => ({ x: 0 }),
  observe: ({ x }) => ({ [KEY]: [x] }),
  step: (state, action) => ({ reward: action, terminated: false, info: { [REPORTED]: ++state.x } }),
  drawing: {
    width: 70,
    height: 40,
    draw({ x }, context) {
      context.fillStyle = '#f00';
      context.fillRect(10 * x, 0, 10, 40);
    },
  },
});

inChromium('report.html', (open) => {
  let directory;
  let url;
  afterAll(() => fs.rmSync(directory, { recursive: true }));
  beforeAll(async () => {
    await useRuntime('wasm');
    directory = fs.mkdtempSync(join(tmpdir(), 'rl-report-'));
    using folder = claimRunFolder(directory);
    folder.save(await train({ algorithm: ppo(TINY.ppo), env, steps: 160, episodes: 2, loggers: [folder.logger] }));
    url = pathToFileURL(join(directory, 'report.html')).href;
  });

  /** Where the red bar of a player's picture is, in steps of the game. */
  const barIn = (player) =>
    player.locator('canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, canvas.height >> 1, canvas.width, 1);
      return Math.round((7 * (data.findIndex((byte, i) => i % 4 === 1 && byte < 99) >> 2)) / canvas.width);
    });

  test("offline, it plays three replays, puts the return first, and shows a game's names as text", async () => {
    const { page, complaints } = await open(url, { offline: true, viewport: { width: 1280, height: 800 } });
    const player = page.getByRole('group', { name: 'Replay: End' });
    await player.getByText(/^Step [1-6] of 6/).waitFor();
    expect(await page.locator('.replay h3').allTextContents()).toEqual([
      'Start, before training',
      'Middle, after 80 steps',
      'End, after 160 steps',
    ]);
    await player.getByRole('slider').press('Home');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    expect(await barIn(player)).toBe(2);
    expect(await player.innerText()).toMatch(/Value[^]*Probability[^]*\d+%[^]*<img src=x/);

    const text = await page.locator('body').innerText();
    expect([await page.title(), await page.locator('h1').innerText()]).toEqual([`ppo on ${ID}`, `ppo on ${ID}`]);
    expect(text).toContain(`${REPORTED} per episode`);
    expect(await page.evaluate(() => [globalThis.ran, document.scripts.length, document.images.length])).toEqual([
      undefined,
      2,
      0,
    ]);

    expect(text).toMatch(/Random play\s[\d.]+[^]*Policy change per update/);
    expect(text).not.toMatch(/klApprox|loss\.|info\.|undefined|NaN/);
    const [returns, loss] = await Promise.all([0, -1].map((i) => page.locator('.plot').nth(i).boundingBox()));
    expect(returns.width * returns.height).toBeGreaterThan(4 * loss.width * loss.height);
    expect([await accessibilityFaults(page), await layoutFaults(page), complaints]).toEqual([[], [], []]);
  });

  test('on a phone, in the dark, it fits and stands still', async () => {
    const { page, complaints } = await open(url, PHONE);
    await page
      .getByText(/^Step 0 of 6/)
      .nth(2)
      .waitFor();
    expect(await page.getByRole('button', { name: 'Play episode' }).count()).toBe(3);
    expect([await accessibilityFaults(page), await layoutFaults(page), complaints]).toEqual([[], [], []]);
  });
});
