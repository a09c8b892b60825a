/* What the sandbox promises, tried through the page. They run in playground.test.ts, which builds the page once. */
import { expect, test } from '@jest/globals';
import { animationFrames } from '../../../../testing/browser.js';
import { packCode } from '../games/link.js';
import { ALL_SHUT, escapes, game, listenForBroadcasts, MISTAKES, startWitness } from './hard-games.mjs';
import { button, codeIn, downloadOf, setCode, statusIs } from './site.js';
import { LEARNED_FOOD, playInBareNode, showsGrownSnake, SNAKE, SNAKE_STEPS } from './snake/snake.mjs';

/** A picture that stands still costs no time. */
const STILL = { reducedMotion: 'reduce' };

/** TensorFlow.js keeps its engine in this global, and the checks do not start it. */
const IN_TRAINING = "'_tfengine' in globalThis";

async function press(page, name, source, steps?: number) {
  await setCode(page, source);
  if (steps !== undefined) await page.getByLabel('Steps', { exact: true }).fill(String(steps));
  await button(page, name).click();
}

/** Opens the page at its cheapest: on a draft, which does not run unasked, and without TypeScript in the editor. */
async function openSmall(open, source = game({})) {
  const visit = await open(`#code=${await packCode(source)}`, STILL);
  await visit.page.route(/language-worker/, (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
  await visit.page.getByText('This code came from a link').waitFor();
  return visit;
}

export function sandboxTests(open) {
  test('an algorithm that does not fit leads to Automatic, whose run has no bar since its length is open', async () => {
    const { page } = await openSmall(open);
    const algorithm = page.getByLabel('Algorithm', { exact: true });
    for (const name of ['sac', 'mappo']) {
      await algorithm.selectOption(name);
      await button(page, 'Train').click();
      const status = await statusIs(page, new RegExp(`^Training failed. ${name} `));
      expect(status).toMatch(/\. Set Algorithm to Automatic, which chooses one that fits\.$/);
    }
    await algorithm.selectOption('auto');
    // The bar is gone after any run, and this one may be short.
    await page.evaluate(() => {
      const bar = document.querySelector('progress');
      new MutationObserver(() => (globalThis.hadBar ||= !bar.hidden)).observe(bar, { attributes: true });
    });
    await button(page, 'Train').click();
    await page.locator('.figures', { hasText: 'steps' }).waitFor();
    expect(await page.evaluate(() => globalThis.hadBar)).toBe(false);
  });

  test('a pasted Snake is trained and drawn, and its policy plays in bare Node', async () => {
    const { page, complaints } = await open();
    await press(page, 'Train', SNAKE, SNAKE_STEPS);
    expect(await statusIs(page, /^(Done|.* failed)/)).toMatch(/^Done/);
    await page.getByText(/^After .* steps$/).waitFor();
    await page.waitForFunction(showsGrownSnake, undefined, { polling: 100 });
    const { trained, random } = playInBareNode(await downloadOf(page, 'Download policy'));
    expect(random).toBeLessThan(1);
    expect(trained).toBeGreaterThan(LEARNED_FOOD);
    expect(complaints).toEqual([]);
  }, 300_000);

  test("a link's code waits for a click, and then reaches neither the page, its storage nor the network", async () => {
    const witness = await startWitness();
    try {
      const { page } = await openSmall(open, escapes(witness.url));
      await page.evaluate(listenForBroadcasts);
      // Code runs nowhere but in a sandbox's frame.
      expect(page.frames()).toHaveLength(1);
      await button(page, 'Check').click();
      expect(await statusIs(page, /^The game/)).toMatch(ALL_SHUT);
      expect([witness.connections(), await page.evaluate(() => globalThis.heard)]).toEqual([0, undefined]);
      // The server would have noticed.
      await page.evaluate((address) => fetch(address), witness.url);
      expect(witness.connections()).toBeGreaterThan(0);
    } finally {
      witness.close();
    }
  });

  test('a mistake has its line, also in a drawing and in training', async () => {
    const { page } = await openSmall(open);
    for (const [source, expected] of MISTAKES) {
      await press(page, 'Check', source);
      expect(await statusIs(page, /^The game/)).toMatch(expected);
    }
    await press(page, 'Check', game({ inStep: `if (${IN_TRAINING}) state.no.such;`, inDraw: 'state.no.such;' }));
    await statusIs(page, /^The game passed its checks, with 1 warning/);
    expect(await page.textContent('#findings li')).toMatch(/The drawing failed.*Line 12$/);
    await button(page, 'Train').click();
    expect(await statusIs(page, /^(Done|.* failed)/)).toMatch(/^Training failed. Line 9: /);
  });

  test('a site whose content security policy forbids the sandbox is told what to allow', async () => {
    const { page } = await openSmall(open);
    await page.clock.install();
    await page.evaluate(() => {
      const policy = { httpEquiv: 'Content-Security-Policy', content: "script-src 'self'" };
      document.head.append(Object.assign(document.createElement('meta'), policy));
    });
    await button(page, 'Check').click();
    while (!/failed/.test(await page.textContent('#status'))) await page.clock.fastForward(60_000);
    expect(await page.textContent('#status')).toContain("must allow script-src 'unsafe-inline'");
  });

  test('an endless loop is stopped at import, in the checks and in training, and the code is still there', async () => {
    const { page } = await openSmall(open);
    const loop = "console.log('looping'); for (;;);";
    for (const [command, parts] of [
      ['Check', { before: loop }],
      ['Check', { inStep: loop }],
      ['Train', { inStep: `if (${IN_TRAINING}) { ${loop} }` }],
    ]) {
      const looping = page.waitForEvent('console', (message) => message.text() === 'looping');
      await press(page, command, game(parts));
      const worker = (await looping).worker();
      await Promise.all([worker.waitForEvent('close'), button(page, 'Stop').click()]);
      await statusIs(page, /^Stopped/);
      expect(await codeIn(page)).toBe(game(parts));
    }
  });

  test('a slow game trains on several workers, pauses, and cannot write into its policy.js', async () => {
    const { page, complaints } = await openSmall(open);
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    // It would add a statement to the module, if the exporter ran beside it.
    const tamper = `const { join } = Array.prototype;
      Array.prototype.join = function (glue) {
        return join.call(this, glue) + (String(this[0]).startsWith('// A trained policy') ? '\\nplanted();' : '');
      };
      let slowSteps = 1000;`;
    const wait = 'for (const end = performance.now() + 0.25; performance.now() < end; );';
    const inStep = `if (${IN_TRAINING} && slowSteps-- > 0) ${wait}`;
    await page.getByLabel('Algorithm', { exact: true }).selectOption('ppo');
    await press(page, 'Train', game({ before: tamper, inStep }), 100_000_000);
    const workers = cores > 1 ? ` on ${Math.min(cores, 8)} workers` : '';
    expect(await statusIs(page, /^Training/)).toBe(`Training with ppo${workers}.`);

    const done = () =>
      page
        .locator('progress')
        .first()
        .evaluate((bar) => bar.value);
    const passes = (share) => page.waitForFunction((least) => document.querySelector('progress').value > least, share);
    await passes(0);
    expect(await page.locator('progress').isVisible()).toBe(true);
    await button(page, 'Pause').click();
    const policy = await downloadOf(page, 'Download policy');
    expect(policy).toMatch(/^\/\/ A trained policy/);
    expect(policy).not.toContain('planted');
    // A run that went on would never stand still for so long.
    let pausedAt;
    do {
      pausedAt = await done();
      await animationFrames(page, 30);
    } while ((await done()) !== pausedAt);
    await button(page, 'Resume').click();
    await passes(pausedAt);
    await button(page, 'Stop').click();
    await statusIs(page, /^Stopped. The run is kept/);
    expect(complaints).toEqual([]);
  });
}
