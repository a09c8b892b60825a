// The sandbox and the Snake test in Firefox: pnpm --filter rl-playground test:firefox. It needs the packages to be built,
// and takes the browser from RL_FIREFOX or the PATH. Playwright drives only its own Firefox, so this uses Puppeteer.
/* global document */
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import puppeteer from 'puppeteer-core';
import { build, preview } from 'vite';
import { ALL_SHUT, escapes, game, listenForBroadcasts, MISTAKES, startWitness } from './hard-games.mjs';
import { LEARNED_FOOD, playInBareNode, showsGrownSnake, SNAKE, SNAKE_STEPS } from './snake/snake.mjs';

const MOST_WAIT_MS = 300_000;

const onPath = process.env.PATH.split(delimiter).flatMap((at) =>
  ['firefox', 'firefox-esr'].map((name) => join(at, name)),
);
const executablePath = process.env.RL_FIREFOX ?? onPath.find(existsSync);
if (executablePath === undefined) {
  console.error('There is no Firefox on the PATH. Install it, or give its path in RL_FIREFOX.');
  process.exit(2);
}

const click = (page, name) => page.locator(`::-p-xpath(//button[.="${name}" and not(@aria-disabled="true")])`).click();

async function statusIs(page, pattern) {
  const matches = (source) => new RegExp(source).test(document.querySelector('#status').textContent);
  await page.waitForFunction(matches, {}, pattern.source);
  return page.$eval('#status', (status) => status.textContent);
}

async function withControl(page, key) {
  await page.keyboard.down(process.platform === 'darwin' ? 'Meta' : 'Control');
  await page.keyboard.press(key);
  await page.keyboard.up(process.platform === 'darwin' ? 'Meta' : 'Control');
}

/** Through the real clipboard, since Firefox gives a synthetic paste no data. */
async function paste(page, source) {
  await page.evaluate((text) => {
    const area = Object.assign(document.createElement('textarea'), { value: text, onblur: () => area.remove() });
    document.body.append(area);
    area.focus();
    area.select();
  }, source);
  await withControl(page, 'c');
  await page.focus('.cm-content');
  await withControl(page, 'a');
  await withControl(page, 'v');
}

async function downloaded(path) {
  const isWhole = () => existsSync(path) && readFileSync(path).length > 0;
  for (const deadline = Date.now() + MOST_WAIT_MS; !isWhole() && Date.now() < deadline;) await sleep(100);
  return readFileSync(path, 'utf8');
}

async function check(page, source, expected) {
  await paste(page, source);
  await click(page, 'Check');
  const status = await statusIs(page, /^The game/);
  console.log(status);
  assert.match(status, expected);
}

async function tryEscapes(page) {
  const witness = await startWitness();
  try {
    await page.evaluate(listenForBroadcasts);
    await check(page, escapes(witness.url), ALL_SHUT);
    assert.deepEqual([witness.connections(), await page.evaluate(() => globalThis.heard)], [0, undefined]);
  } finally {
    witness.close();
  }
}

async function tryEndlessLoop(page) {
  await paste(page, game({ inStep: 'for (;;);' }));
  await click(page, 'Check');
  await statusIs(page, /^Still checking/);
  await click(page, 'Stop');
  console.log(await statusIs(page, /^Stopped/));
  assert.ok((await page.$eval('.cm-content', (code) => code.textContent)).includes('for (;;);'));
}

async function trySnake(page, downloads) {
  await paste(page, SNAKE);
  await page.type('#steps', String(SNAKE_STEPS));
  await click(page, 'Train');
  const status = await statusIs(page, /^(Done|Training failed)/);
  console.log(status);
  assert.match(status, /^Done/);
  await page.waitForFunction(showsGrownSnake, { polling: 100 });
  await click(page, 'Download policy');
  const { trained, random } = playInBareNode(await downloaded(join(downloads, 'policy.js')));
  console.log(`In bare Node the policy finds ${trained} pieces of food in a game, and random play ${random}.`);
  assert.ok(trained > LEARNED_FOOD);
}

const folder = mkdtempSync(join(tmpdir(), 'rl-firefox-'));
const root = fileURLToPath(new URL('../..', import.meta.url));
const site = { root, logLevel: 'error', build: { outDir: join(folder, 'site') }, preview: { host: '127.0.0.1' } };
let server;
let browser;
try {
  await build(site);
  server = await preview(site);
  const extraPrefsFirefox = { 'browser.download.folderList': 2, 'browser.download.dir': folder };
  browser = await puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox });
  const page = await browser.newPage();
  page.setDefaultTimeout(MOST_WAIT_MS);
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForSelector('.cm-content');
  for (const [source, expected] of MISTAKES) await check(page, source, expected);
  await tryEscapes(page);
  await tryEndlessLoop(page);
  await trySnake(page, folder);
  console.log(`Passed in ${await browser.version()}.`);
} finally {
  await browser?.close();
  await server?.close();
  rmSync(folder, { recursive: true });
}
