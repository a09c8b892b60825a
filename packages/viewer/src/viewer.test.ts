import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { build } from 'esbuild';
import { accessibilityFaults, animationFrames, inChromium, layoutFaults, PHONE } from '../../../testing/browser.js';
import { pageHtml } from './node/page.js';

const NAME = `</script><img id="made" src=x onerror='made=1'>${'long'.repeat(12)}`;

inChromium('the components, in Chromium', (open) => {
  let folder;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'rl-viewer-'));
    const entryPoints = [fileURLToPath(new URL('testing/gallery.ts', import.meta.url))];
    const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
    const html = pageHtml({ title: NAME, script: outputFiles[0].text, data: { name: NAME } });
    writeFileSync(join(folder, 'page.html'), html);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const gallery = (options) => open(pathToFileURL(join(folder, 'page.html')).href, options);
  const state = (page) => page.evaluate(() => [globalThis.gallery.player.index, globalThis.gallery.player.isPlaying]);
  const actions = (page) =>
    page
      .locator('.decision tr')
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join('|')));

  test('on a small dark phone all fits, markup stays text, and with reduced motion nothing plays', async () => {
    const { page, complaints } = await gallery(PHONE);
    await page.evaluate(() => globalThis.gallery.player.show(globalThis.gallery.episode(20), { paused: false }));
    await animationFrames(page, 8);
    expect(await state(page)).toEqual([0, false]);
    expect([await page.title(), await page.locator('#made').count()]).toEqual([NAME, 0]);
    for (const part of ['h1', '.observation', '.metrics', '.advice', '.masthead .message']) {
      expect(await page.textContent(part)).toContain(NAME);
    }
    expect([await layoutFaults(page), await accessibilityFaults(page), complaints]).toEqual([[], [], []]);
  });

  test('the player plays by itself, obeys the keyboard, and explains a paused step', async () => {
    const { page, complaints } = await gallery();
    await page.waitForFunction(() => globalThis.gallery.events.includes('end'));
    expect(await state(page)).toEqual([20, true]);
    await page.getByRole('button', { name: 'Pause episode' }).press('Enter');
    expect(await page.textContent('.inspector')).toContain('The episode ended here.');
    const picture = () => page.locator('.stage canvas').evaluate((canvas) => canvas.toDataURL());
    const last = await picture();
    for (const key of ['Home', 'ArrowLeft', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) {
      await page.keyboard.press(key);
    }
    expect(await page.textContent('.position')).toBe('Step 2 of 20 · Return 4');
    expect(await picture()).not.toBe(last);
    expect(await actions(page)).toEqual(['Action|Probability', '0|25%', '1 taken|70%', '2|not legal', '3|5%']);
    expect(await page.locator('.inspector .facts dd').allTextContents()).toEqual(['2', '4.5']);
    expect(await page.locator('.observation tr').first().textContent()).toBe('002000');
    const tables = await page.locator('.observation table').allTextContents();
    expect(tables.slice(1)).toEqual([
      'mask1101',
      'planes 2 × 1 × 3, channel 0123',
      'planes 2 × 1 × 3, channel 1456',
      'cells 3 × 1 × 2, channel 0135',
      'cells 3 × 1 × 2, channel 1246',
    ]);

    expect(await page.evaluate(() => globalThis.gallery.events)).toEqual(['end']);
    expect([await accessibilityFaults(page), complaints]).toEqual([[], []]);
  });

  test('a growing episode waits at its newest step, and any kind of decision has a table', async () => {
    const { page, complaints } = await gallery(PHONE);
    await page.evaluate(() => {
      const { player, episode } = globalThis.gallery;
      player.show({ stepsPerSecond: 1000, steps: episode(9).steps.slice(0, 3) }, { growing: true });
    });
    await page.getByRole('slider', { name: 'Step' }).press('Space');
    await page.getByText('Step 2 · Return 4').waitFor();
    await animationFrames(page, 3);
    expect(await state(page)).toEqual([2, true]);
    await page.evaluate(() => globalThis.gallery.player.append(globalThis.gallery.episode(9).steps.slice(3)));
    await page.getByText('Step 9 of 9').waitFor();

    await page.evaluate(() => {
      const { player, episode } = globalThis.gallery;
      const action = (...values) => [{ name: '', shape: [values.length], values }];
      const many = Array.from({ length: 40 }, (_, index) => index / 780);
      const part = (name) => ({ action: [{ name, shape: [], values: [0] }], probabilities: [1] });
      const decisions = [
        { agent: 'greedy', action: action(1), probabilities: [0, 1], actionValues: [-2, 3] },
        { agent: 'continuous', action: action(0.5, -1), mean: [0.25, -0.75], spread: [0.1, 0.2] },
        { agent: 'many', action: action(1), probabilities: many },
        { agent: 'composite', action: [], parts: ['move', 'fire'].map(part) },
      ];
      player.show({ stepsPerSecond: 1, steps: [{ ...episode(1).steps[0], decisions }] }, { paused: true });
    });
    expect(await actions(page)).toEqual(['Action|Value', '0|−2', '1 taken|3']);
    await page.locator('.inspector select').selectOption('continuous');
    expect(await actions(page)).toEqual(['Action|Taken|Mean ± spread', '[0]|0.5|0.25 ± 0.1', '[1]|−1|−0.75 ± 0.2']);
    await page.locator('.inspector select').selectOption('composite');
    expect(await actions(page)).toEqual(['move|Probability', '0 taken|100%', 'fire|Probability', '0 taken|100%']);
    await page.locator('.inspector select').selectOption('many');
    const rows = await actions(page);
    expect([rows.length, rows[1], rows.at(-1)]).toEqual([13, '39|5%', '1 taken|<1%']);
    expect([await layoutFaults(page), complaints]).toEqual([[], []]);
  });

  test('the return is the large chart, with random play drawn even far below it', async () => {
    const { page, complaints } = await gallery({ reducedMotion: 'reduce' });
    const plot = page.locator('.returns .plot');
    expect(await plot.getAttribute('aria-label')).toMatch(/from 20 to 418 in 100,000 steps.*Random play is at −100\./);
    // The pixels in the light theme's `--warning`, which only the line of random play has.
    await page.waitForFunction(() => {
      const canvas = document.querySelector('.returns canvas');
      const data = canvas?.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      return data.filter((red, at) => at % 4 === 0 && Math.abs(red - 0x9a) < 9 && data[at + 2] < 30).length > 100;
    });
    const [large, small] = await Promise.all(
      [plot, page.locator('.metrics .plot').first()].map((part) => part.boundingBox()),
    );
    expect(large.width * large.height).toBeGreaterThan(3 * small.width * small.height);
    expect(await page.textContent('.metrics')).not.toMatch(/klApprox|loss\.|Entropy loss/);

    await page.evaluate(() => {
      const many = Object.fromEntries(Array.from({ length: 26 }, (_, index) => [`metric${index}`, 10 ** (12 * index)]));
      globalThis.gallery.curves.show({ rows: [{ steps: 50, rating: 120, ...many }], randomReturn: 0 });
    });
    expect(await plot.getAttribute('aria-label')).toBe('Elo rating (above its first network) was 120 after 50 steps.');
    expect(await page.locator('.metrics figure').count()).toBe(24);
    await page.getByRole('button', { name: 'Show all 26 charts' }).click();
    await page.locator('.metrics canvas').nth(25).waitFor();
    await page.evaluate(() => globalThis.gallery.curves.show({ rows: [] }));
    expect([await page.getByRole('heading', { name: 'Metrics' }).count(), complaints]).toEqual([0, []]);
  });
});
