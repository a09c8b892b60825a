import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { serveSite } from '../../../benchmarks/src/browser/site.js';
import { accessibilityFaults, inChromium, layoutFaults, PHONE } from '../../../testing/browser.js';
import { buildWithVite } from '../../../testing/vite.js';
import { packCode } from './games/link.js';
import { sandboxTests } from './testing/sandbox-cases.js';
import { button, codeIn, downloadOf, editorOf, setCode, statusIs } from './testing/site.js';

const APP = fileURLToPath(new URL('..', import.meta.url));
const MARKUP = `<script>made = 1</script><b id="made">"'`;
/** A picture that stands still costs no time. */
const STILL = { reducedMotion: 'reduce' };

/** A game of one step, whose id and observation's key are markup. Its line 8 is `step`. */
const coinGame = (step = 'step: (_, side) => ({ reward: side, terminated: true }),') =>
  `import { bounded, categorical, composite, defineEnv } from '@rl/envs';
export default defineEnv({
  id: ${JSON.stringify(MARKUP)},
  observation: composite({ ${JSON.stringify(MARKUP)}: bounded({ shape: [1], low: 0, high: 1 }) }),
  action: categorical(2),
  reset: (rng) => ({ coin: rng.uniform() }),
  observe: ({ coin }) => ({ ${JSON.stringify(MARKUP)}: [coin] }),
  ${step}
  maxSteps: 5,
});
`;

inChromium('in Chromium', (visit) => {
  let site;
  beforeAll(async () => void (site = await serveSite((out) => buildWithVite(APP, out))), 300_000);
  afterAll(() => site?.close());
  const open = (query = '', { isolated, ...options } = {}) =>
    visit((isolated ? site.isolatedUrl : site.url) + query, options);
  const field = (page, name) => page.getByLabel(name, { exact: true });
  const runsOn = (page) => page.locator('#runs h3').allTextContents();
  const faultsOn = async (page) => [...(await accessibilityFaults(page)), ...(await layoutFaults(page))];

  sandboxTests(open);

  test("a link's task trains, and no slip and no reload loses the run until it is dropped", async () => {
    const { page, complaints } = await open('?task=CartPole-v1&algorithm=a2c&seed=1&steps=2000', STILL);
    const pause = await button(page, 'Pause').boundingBox();
    await button(page, 'Train').dblclick();
    const done = await statusIs(page, /^Done/);
    expect(await page.locator('#runs li').textContent()).toContain('a2c · seed 1');
    const policy = await downloadOf(page, 'Download policy');
    expect(policy).toContain('createPolicy');
    expect(await faultsOn(page)).toEqual([]);

    await page.mouse.click(pause.x + pause.width / 2, pause.y + pause.height / 2);
    await field(page, 'Seed').fill('2');
    await field(page, 'Seed').press('Enter');
    await field(page, 'Algorithm').press('ArrowDown');
    expect(await page.textContent('#status')).toBe(done);
    await field(page, 'Game').press('ArrowDown');
    expect(await page.evaluate(() => location.search)).toContain('task=Pendulum-v1');
    expect(await page.textContent('#status')).toContain('Run 1 is kept');
    await button(page, 'Drop run 1').press('Enter');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await page.reload();
    await button(page, 'Watch run 1').click();
    await page.getByText(/^After .* steps$/).waitFor();
    expect([await runsOn(page), await downloadOf(page, 'Download run 1')]).toEqual([['Run 1: Cart pole'], policy]);
    await button(page, 'Drop run 1').click();
    await button(page, 'Drop').click();
    await page.locator('#runs li').waitFor({ state: 'detached' });
    expect(complaints).toEqual([]);
  });

  test("a link's code waits for a click, its markup stays text, and all fits a small dark phone", async () => {
    const { page, complaints } = await open(`?steps=2000#code=${await packCode(coinGame())}`, PHONE);
    await page.getByText('This code came from a link').waitFor();
    await page.reload();
    await page.getByText('This code came from a link').waitFor();
    // Code runs nowhere but in a sandbox's frame.
    expect(page.frames()).toHaveLength(1);

    for (const seed of ['-1', '1.5', '', '1e3', '1000000000']) {
      await field(page, 'Seed').fill(seed);
      await button(page, 'Train').click();
      expect(await page.textContent('#seed-error')).toBe('Seed must be a whole number from 0 to 999,999,999.');
      expect([await field(page, 'Seed').inputValue(), page.frames().length]).toEqual([seed, 1]);
    }
    await field(page, 'Seed').fill('7');
    expect(await page.textContent('#seed-error')).toBe('');

    await button(page, 'Train').click();
    await statusIs(page, /^Done/);
    await page.getByText(/^After .* steps$/).waitFor();
    expect(await page.locator('#runs li').textContent()).toContain('seed 7');
    expect(await runsOn(page)).toEqual([`Run 1: ${MARKUP} (draft 1)`]);
    for (const part of ['#findings', '.inspector', '#runs']) expect(await page.textContent(part)).toContain('<script>');
    expect([await page.locator('#made').count(), await page.evaluate(() => globalThis.made)]).toEqual([0, undefined]);
    expect([await faultsOn(page), complaints]).toEqual([[], []]);
  });

  test('the editor shows types and errors in place, lets Tab out, and keeps its code', async () => {
    const { page, complaints } = await open('', STILL);
    await editorOf(page).focus();
    await page.getByText('TypeScript finds no errors.').waitFor();
    await page.getByRole('button', { name: /^Show \d+ lines$/ }).press('Enter');
    expect(await page.locator('.cm-focused .cm-foldPlaceholder, .cm-editor:not(.cm-focused)').count()).toBe(0);

    await setCode(page, coinGame('step: () => ({ reward: 1 +, terminated: true }),'));
    await page.getByText('TypeScript finds 1 error, from line 8.').waitFor();
    await page.keyboard.press('ControlOrMeta+Enter');
    await statusIs(page, /^The game failed its checks. Line 8: Syntax error/);
    expect(await page.textContent('.cm-failedLine')).toContain('1 +,');

    const source = coinGame('step: (state) => ({ reward: state.purse.total, terminated: true }),');
    await setCode(page, source);
    await page.locator('.cm-lintRange-error', { hasText: /^purse$/ }).waitFor();
    await page.locator('.cm-line').nth(5).getByText('uniform').hover();
    expect(await page.textContent('.cm-description')).toContain('Rng.uniform(');

    await button(page, 'Check').click();
    await statusIs(page, /^The game failed its checks. Line 8: (?!Syntax)/);
    expect(await page.textContent('.cm-failedLine')).toContain('state.purse.total');
    expect(await page.textContent('.cm-failure')).toContain("reading 'total'");
    expect(await faultsOn(page)).toEqual([]);

    await button(page, 'Line 8').click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('categorical(2).sha');
    await page.getByRole('option', { name: 'shape' }).waitFor();
    await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    expect(await page.evaluate(() => document.activeElement.closest('.cm-editor'))).toBeNull();
    const typed = `${source}categorical(2).sha`;

    await button(page, 'Copy link').click();
    const link = await page.getByRole('textbox', { name: 'Link to this game' }).inputValue();
    await field(page, 'Game').selectOption('Tag-v0');
    expect(await page.locator('#findings li:visible').count()).toBe(0);
    // What is pasted over a task need not suit the task's algorithm.
    expect(await field(page, 'Algorithm').inputValue()).toBe('maddpg');
    await setCode(page, coinGame());
    expect(await field(page, 'Algorithm').inputValue()).toBe('auto');
    await page.goto(`${site.url}#code=${await packCode('// Another game')}`);
    await page.getByText('// Another game').waitFor();
    await field(page, 'Game').selectOption('1');
    await page.goto(site.url);
    expect(await codeIn(page)).toBe(typed);

    const { page: other } = await visit(link, STILL);
    await other.getByText('This code came from a link').waitFor();
    expect([await codeIn(other), complaints]).toEqual([typed, []]);
  });

  test('what an address gets wrong is named as text, and its seed does not train', async () => {
    const query = new URLSearchParams({ task: MARKUP, algorithm: `${MARKUP}!`, seed: MARKUP });
    const { page, complaints } = await open(`?${query}#code=cut`, STILL);
    const status = await statusIs(page, /damaged/);
    expect(status).toContain(`no task “${MARKUP}”`);
    expect(status).toContain(`no algorithm “${MARKUP}!”`);
    await button(page, 'Train').click();
    expect([await page.textContent('#status'), await field(page, 'Seed').inputValue()]).toEqual([status, MARKUP]);
    expect([await page.locator('#made').count(), complaints]).toEqual([0, []]);
  });

  test('code that the browser will not store is warned of, also on leaving', async () => {
    const { page } = await open('#code=' + (await packCode('// Stored')), STILL);
    await page.route(/language-worker/, (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
    await page.getByText('This code came from a link').waitFor();
    const asksBeforeLeaving = () =>
      page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
    expect(await asksBeforeLeaving()).toBe(false);
    await page.evaluate(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem(String(size), 'a'.repeat(size));
        } catch {
          // The next is half as long.
        }
      }
    });
    await setCode(page, coinGame());
    await page.getByText('does not let the page store your code').waitFor();
    expect(await asksBeforeLeaving()).toBe(true);
  });

  test('a sandbox that does not load is reported', async () => {
    const { page } = await open('#code=' + (await packCode(coinGame())));
    await page.route(/main\.bundle/, (route) => route.abort());
    await page.getByText('This code came from a link').waitFor();
    await button(page, 'Train').click();
    expect(await statusIs(page, /failed/)).toContain('its script did not load');
  });
});
