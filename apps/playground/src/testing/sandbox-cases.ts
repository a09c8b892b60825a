/* What the sandbox promises, tried through the page. They run in playground.test.ts, which builds the page once. */
import { createServer } from 'node:http';
import { expect, test } from '@jest/globals';
import { animationFrames } from '../../../../testing/browser.js';
import { button, codeIn, downloadOf, setCode, statusIs } from './site.js';
import { LEARNED_FOOD, playInBareNode, showsGrownSnake, SNAKE, SNAKE_STEPS } from './snake/snake.mjs';

/** A picture that stands still costs no time. */
const STILL = { reducedMotion: 'reduce' };

/** A game of one step. `before` is its line 2, and `inStep` its line 9. */
const game = ({ before = '', inStep = '' }) => `import { bounded, categorical, defineEnv } from '@rl/envs';
${before}
export default defineEnv({
  observation: bounded({ shape: [1], low: 0, high: 1 }),
  action: categorical(2),
  reset: (rng) => ({ coin: rng.uniform() }),
  observe: ({ coin }) => [coin],
  step(state, side: number, rng) {
    ${inStep}
    return { reward: side, terminated: true };
  },
});
`;

/** Tries every way out, and throws the names of those that were open. */
const escapes = (url) => `
const url = '${url}';
const opens = (thing) =>
  new Promise((resolve, reject) => Object.assign(thing, { onopen: resolve, onsuccess: resolve, onerror: reject }));
const WAYS = {
  arithmetic: () => 1 + 1,
  page: () => parent.document,
  cookies: () => cookieStore.getAll(),
  localStorage: () => localStorage.length,
  indexedDB: () => opens(indexedDB.open('stolen')),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
  fetch: () => fetch(url, { mode: 'no-cors' }),
  request: () => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); },
  import: () => import(url),
  importScripts: () => importScripts(url),
  socket: () => opens(new WebSocket(url.replace('http', 'ws'))),
  events: () => opens(new EventSource(url)),
  font: () => new FontFace('stolen', 'url(' + url + ')').load(),
  worker: () => opens(new Worker(url)),
  nestedFetch: () => new Promise((resolve, reject) => {
    const script = 'fetch("' + url + '").then(() => postMessage(true), () => postMessage(false))';
    new Worker(URL.createObjectURL(new Blob([script]))).onmessage = ({ data }) => (data ? resolve(data) : reject(data));
  }),
};
new BroadcastChannel('page').postMessage('from the game');
const open = [];
for (const [name, way] of Object.entries(WAYS)) await (async () => way())().then(() => open.push(name), () => {});
throw new Error('Origin ' + origin + ', open: ' + open.join());
`;

async function press(page, name, source, steps?: number) {
  await setCode(page, source);
  if (steps !== undefined) await page.getByLabel('Steps', { exact: true }).fill(String(steps));
  await button(page, name).click();
}

/** Opens the page on its smallest game. */
const openSmall = (open) => open('?task=CartPole-v1', STILL);

export function sandboxTests(open) {
  test('a pasted Snake is trained and drawn, and its policy plays in bare Node', async () => {
    const { page, complaints } = await open();
    await press(page, 'Train', SNAKE, SNAKE_STEPS);
    await statusIs(page, /^(Done|.* failed)/).then((status) => expect(status).toMatch(/^Done/));
    await page.getByText(/^After .* steps$/).waitFor();
    await page.waitForFunction(showsGrownSnake, undefined, { polling: 100 });
    const { trained, random } = playInBareNode(await downloadOf(page, 'Download policy'));
    expect(random).toBeLessThan(1);
    expect(trained).toBeGreaterThan(LEARNED_FOOD);
    expect(complaints).toEqual([]);
  }, 300_000);

  test('a game reaches neither the page, its storage nor the network, and its errors have their lines', async () => {
    let connections = 0;
    const server = createServer((_, response) =>
      response.writeHead(200, { 'access-control-allow-origin': '*', 'content-type': 'text/javascript' }).end(),
    ).on('connection', () => connections++);
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    try {
      const url = `http://127.0.0.1:${server.address().port}/`;
      const { page } = await openSmall(open);
      await page.evaluate(() => {
        globalThis.channel = new BroadcastChannel('page');
        globalThis.channel.onmessage = ({ data }) => (globalThis.heard = data);
      });
      await press(page, 'Check', escapes(url));
      expect(await statusIs(page, /^The game/)).toMatch(/Origin null, open: arithmetic$/);

      for (const [parts, expected] of [
        [{ inStep: 'const cells = [1, 2;' }, /Line 9: Syntax error/],
        [{ before: 'document.title = "Snake";' }, /Line 2: document is not defined. A game runs without a page/],
        // The library throws this one, on behalf of that line.
        [{ inStep: 'rng.integer(-1);' }, /Line 9: .* at game\.ts:9/],
      ]) {
        await press(page, 'Check', game(parts));
        expect(await statusIs(page, /^The game/)).toMatch(expected);
      }
      expect([connections, await page.evaluate(() => globalThis.heard)]).toEqual([0, undefined]);
      // The server would have noticed.
      await page.evaluate((address) => fetch(address), url);
      expect(connections).toBeGreaterThan(0);
    } finally {
      server.close().closeAllConnections();
    }
  });

  test('an endless loop is stopped at import, in the checks and in training, and the code is still there', async () => {
    const { page } = await openSmall(open);
    const loop = "console.log('looping'); for (;;);";
    for (const [command, parts] of [
      ['Check', { before: loop }],
      ['Check', { inStep: loop }],
      // TensorFlow.js keeps its engine in this global, so the checks pass.
      ['Train', { inStep: `if ('_tfengine' in globalThis) { ${loop} }` }],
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
    const inStep = `if ('_tfengine' in globalThis && slowSteps-- > 0) ${wait}`;
    await page.getByLabel('Algorithm', { exact: true }).selectOption('ppo');
    await press(page, 'Train', game({ before: tamper, inStep }), 100_000_000);
    const workers = cores > 1 ? ` on ${Math.min(cores, 8)} workers` : '';
    expect(await statusIs(page, /^Training/)).toBe(`Training with ppo${workers}.`);

    const done = () => page.locator('progress').first().evaluate((bar) => bar.value);
    const passes = (share) => page.waitForFunction((least) => document.querySelector('progress').value > least, share);
    await passes(0);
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
