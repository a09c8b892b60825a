import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import * as trainers from '@rl/trainers';
import { CHROMIUM, launchChromium, NO_CHROMIUM, visit } from '../../../benchmarks/src/browser/chromium.js';
import { serveSite } from '../../../benchmarks/src/browser/site.js';
import { describeIf } from '../../../testing/runtimes.js';
import { buildWithVite } from '../../../testing/vite.js';
import { codeOf } from './choice.js';
import { TASKS } from './tasks.js';

const APP = fileURLToPath(new URL('..', import.meta.url));
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

test.each(TASKS)('the code that is shown for $id plans the run that is made', async (task) => {
  const AsyncFunction = (async () => {}).constructor;
  for (const method of task.methods) {
    const body = `${codeOf({ task, method, seed: 3 }).replace(/^import .*$/gm, '')} return agent;`;
    const shown = new AsyncFunction('builtInEnv', method.name, 'train', body);
    const [env, algorithm] = [builtInEnv(task.id), trainers.algorithmNamed(method.name, method.options)];
    expect(await shown(builtInEnv, trainers[method.name], trainers.planRun)).toEqual(
      trainers.planRun({ env, algorithm, seed: 3, ...method.run }),
    );
  }
});

/** The mean return of a downloaded policy over five episodes, in a process of its own. */
function scoreOf(path) {
  const script = `
    import { builtInEnv, Rng } from '@rl/envs';
    import { createPolicy } from ${JSON.stringify(pathToFileURL(path))};
    const [env, policy] = [builtInEnv('CartPole-v1').create(new Rng(1)), createPolicy()];
    let total = 0;
    for (let episode = 0; episode < 5; episode++) {
      let last = { observation: env.reset() };
      for (let step = 0; step < 500 && !last.terminated; step++, total++) last = env.step(policy.act(last.observation));
    }
    console.log(total / 5);`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: APP }));
}

describeIf(CHROMIUM !== undefined, NO_CHROMIUM, 'in Chromium', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rl-playground-'));
  let [browser, site, page, complaints] = [];
  beforeAll(async () => {
    browser = await launchChromium();
    site = await serveSite((out) => buildWithVite(APP, out));
  });
  afterEach(() => page.close());
  afterAll(async () => {
    rmSync(folder, { recursive: true });
    site.close();
    await browser.close();
  });

  async function open(query = '', options = {}) {
    ({ page, complaints } = await visit(browser, site.url + query, options));
    page.setDefaultTimeout(110_000);
  }
  const button = (name) => page.getByRole('button', { name, exact: true });
  const picture = () => page.locator('#stage').evaluate((canvas) => canvas.toDataURL());
  const frames = (count) =>
    page.evaluate(async (left) => {
      while (left-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  const pictureChanges = async () =>
    page.waitForFunction((before) => document.querySelector('#stage').toDataURL() !== before, await picture());
  const steps = async () => Number((await page.textContent('#steps')).replaceAll(',', ''));

  async function violations() {
    await page.evaluate(AXE);
    return (await page.evaluate(() => globalThis.axe.run())).violations.map(({ id, nodes }) => [id, nodes[0].html]);
  }

  test('it trains CartPole to 475 in a worker, pauses on the way, and gives a policy that works', async () => {
    await open();
    expect(await button('Download policy').isDisabled()).toBe(true);
    await button('Train').click();
    await page.getByText(/^After .* steps$/).waitFor();
    await pictureChanges();
    await button('Pause').click();
    // The worker answers with one more report. A question to it is answered after that.
    await page.workers()[0].evaluate(() => new Promise((resume) => setTimeout(resume, 200)));
    await frames(5);
    const pausedAt = await steps();
    expect(pausedAt).toBeLessThan(100_000);
    await pictureChanges();
    await frames(30);
    expect(await steps()).toBe(pausedAt);
    // TensorFlow.js keeps its engine in this global.
    const hasTfjs = () => '_tfengine' in globalThis;
    expect([await page.evaluate(hasTfjs), await page.workers()[0].evaluate(hasTfjs)]).toEqual([false, true]);

    await page.getByLabel('Seed').fill('-1');
    await page.getByLabel('Seed').blur();
    expect(await page.getByRole('status').textContent()).toContain('still seed 0');
    expect([await page.getByLabel('Seed').inputValue(), await steps()]).toEqual(['0', pausedAt]);

    await button('Resume').click();
    await button('Retrain').waitFor();
    const [, score] = /mean return is (\d+) over 100/.exec(await page.getByRole('status').textContent());
    expect(Number(score)).toBeGreaterThanOrEqual(475);
    expect(await page.locator('#curve').getAttribute('aria-label')).toMatch(/went from \d+ to \d+ in 100,096 steps/);

    const [download] = await Promise.all([page.waitForEvent('download'), button('Download policy').click()]);
    expect(download.suggestedFilename()).toBe('policy.js');
    await download.saveAs(join(folder, 'policy.mjs'));
    expect(scoreOf(join(folder, 'policy.mjs'))).toBeGreaterThanOrEqual(475);
    expect([await violations(), complaints]).toEqual([[], []]);
  }, 300_000);

  test('each task plays, starts to train from the keyboard, and exports', async () => {
    await open();
    for (const { id } of TASKS.slice(1)) {
      await page.getByRole('combobox', { name: 'Task' }).selectOption(id);
      expect(page.url()).toContain(`task=${id}`);
      await pictureChanges();
      await button('Train').press('Enter');
      await page.getByText(/^After .* steps$/).waitFor();
      await Promise.all([page.waitForEvent('download'), button('Download types').click()]);
      expect(await page.getByRole('status').textContent()).toMatch(/^Training/);
      await Promise.all([page.workers().at(-1).waitForEvent('close'), button('Reset').click()]);
      expect([await page.textContent('#steps'), await button('Download policy').isDisabled()]).toEqual(['–', true]);
    }
    expect(complaints).toEqual([]);
  }, 300_000);

  test('on a small dark phone it fits, and with reduced motion the picture waits', async () => {
    await open('', { viewport: { width: 320, height: 640 }, colorScheme: 'dark', reducedMotion: 'reduce' });
    await frames(5);
    const still = await picture();
    await frames(20);
    expect(await picture()).toBe(still);
    await button('Play picture').click();
    await pictureChanges();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect([await violations(), complaints]).toEqual([[], []]);
  });

  test.each(['task', 'algorithm', 'seed'])('markup in the address stays text, as its %s', async (key) => {
    const text = '<img id="made" src="x" onerror="made = 1">';
    await open(`?${new URLSearchParams({ [key]: text })}`);
    expect(await page.getByRole('status').textContent()).toContain(text);
    expect([
      await page.locator('#made').count(),
      await page.getByRole('combobox', { name: 'Task' }).inputValue(),
    ]).toEqual([0, 'CartPole-v1']);
    expect(complaints).toEqual([]);
  });

  test('a trainer that does not load is reported', async () => {
    await open();
    await page.route(/trainer/, (route) => route.abort());
    await button('Train').click();
    await button('Retrain').waitFor();
    expect(await page.getByRole('status').textContent()).toMatch(/^Training failed: its script did not load/);
  });
});
