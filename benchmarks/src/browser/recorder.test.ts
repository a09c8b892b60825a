import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { playRecorder } from '@rl/datasets';
import { categorical, unbounded } from '@rl/tensor';
import { build } from 'esbuild';
import { describeIf } from '../../../testing/runtimes.js';
import { CHROMIUM, launchChromium, NO_CHROMIUM } from './chromium.js';

const SPECS = { observation: unbounded({ shape: [1] }), action: categorical(2) };
const PAGE = `
  import { playRecorder } from '@rl/datasets/recorder';
  import { categorical, unbounded } from '@rl/tensor';
  const recorder = playRecorder({ observation: unbounded({ shape: [1] }), action: categorical(2) });
  recorder.begin([0]);
  onkeydown = ({ key }) =>
    recorder.step(Number(key === 'ArrowRight'), { observation: [recorder.steps + 1], reward: 1, terminated: false });
  globalThis.recorded = () => [...recorder.toNpz()];`;

describeIf(CHROMIUM !== undefined, NO_CHROMIUM, 'in Chromium', () => {
  test('key presses become the same file as in Node, in any time zone', async () => {
    const resolveDir = fileURLToPath(new URL('.', import.meta.url));
    const { outputFiles } = await build({ stdin: { contents: PAGE, resolveDir }, bundle: true, write: false });
    const wanted = playRecorder(SPECS);
    wanted.begin([0]);
    [1, 0, 1].forEach((action, i) => wanted.step(action, { observation: [i + 1], reward: 1, terminated: false }));

    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ timezoneId: 'Pacific/Honolulu' });
      await page.addScriptTag({ content: outputFiles[0].text });
      for (const key of ['ArrowRight', 'ArrowLeft', 'ArrowRight']) await page.keyboard.press(key);
      expect(await page.evaluate('recorded()')).toEqual([...wanted.toNpz()]);
    } finally {
      await browser.close();
    }
  });
});
