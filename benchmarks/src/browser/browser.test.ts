import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { describeIf } from '../../../testing/runtimes.js';
import { buildWithVite } from '../../../testing/vite.js';
import { CHROMIUM, launchChromium, NO_CHROMIUM, visit } from './chromium.js';
import { bundlePage, serveSite } from './site.js';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const APP = at('testing/app');
const BUNDLERS = {
  esbuild: (folder) =>
    bundlePage(
      folder,
      ['main.js', 'trainer.js', 'game-worker.js'].map((name) => join(APP, name)),
    ),
  Vite: (folder) => buildWithVite(APP, folder),
};
const SHORT = { env: {}, steps: 512, settings: { envs: 4, stepsPerEnv: 64, hidden: [16] } };

describeIf(CHROMIUM !== undefined, NO_CHROMIUM, 'in Chromium', () => {
  let browser;
  const sites = {};
  beforeAll(async () => {
    browser = await launchChromium();
    for (const [name, build] of Object.entries(BUNDLERS)) sites[name] = await serveSite(build);
  });
  afterAll(async () => {
    Object.values(sites).forEach((site) => site.close());
    await browser.close();
  });

  /** Gives `use` the app's two ways to run a job, and returns what the page complained of. */
  async function withApp(url, use) {
    const { page, complaints } = await visit(browser, url);
    const [inPage, inWorker] = ['inPage', 'inWorker'].map(
      (place) => (name, options) =>
        page.evaluate(([where, ...job]) => globalThis[where](...job), [place, name, options]),
    );
    try {
      await use({ page, inPage, inWorker });
      return complaints;
    } finally {
      await page.close();
    }
  }

  describe.each(Object.keys(BUNDLERS))('bundled by %s', (bundler) => {
    test.each([
      ['url', 'ArrayBuffer'],
      ['isolatedUrl', 'SharedArrayBuffer'],
    ])('at its %s, a page and a worker train to the same weights, with workers and without', async (url, memory) => {
      const complaints = await withApp(sites[bundler][url], async ({ page, inPage, inWorker }) => {
        expect(await page.evaluate(() => [typeof process, typeof Buffer])).toEqual(['undefined', 'undefined']);
        const { weightsSha256, runtime } = await inPage('training', SHORT);
        expect(runtime).toBe('wasm');
        for (const run of [inPage, inWorker]) {
          expect(await run('training', { ...SHORT, workers: 2 })).toMatchObject({ weightsSha256, workers: 2 });
        }
        const alone = await inPage('batch', { workers: 0 });
        expect(alone.ends).toBeGreaterThan(0);
        expect(await inPage('batch', { workers: 2 })).toEqual({ ...alone, memory });
      });
      expect(complaints).toEqual([]);
    });
  });

  test('self-play, with a pool or with search, gives the same weights on workers', async () => {
    const pooled = { ...SHORT, env: 'TicTacToe-v0' };
    const searching = { ...pooled, algorithm: 'alphazero', settings: { ...SHORT.settings, simulations: 4 } };
    await withApp(sites.esbuild.url, async ({ inPage }) => {
      for (const run of [pooled, searching]) {
        const { weightsSha256 } = await inPage('training', { ...run, workers: 0 });
        expect(await inPage('training', { ...run, workers: 2 })).toMatchObject({ weightsSha256, workers: 2 });
      }
    });
  });

  test('free-running workers train without isolation, and write into a shared buffer with it', async () => {
    await withApp(sites.esbuild.url, async ({ inPage }) => {
      const impala = { algorithm: 'impala', env: 'CartPole-v1', steps: 1024 };
      expect(await inPage('training', { ...impala, script: null })).toMatchObject({ workers: 0 });
      expect(await inPage('training', impala)).toMatchObject({ workers: 2 });
      await expect(inPage('sharedBuffer')).rejects.toThrow('only a cross-origin isolated page');
    });
    await withApp(sites.esbuild.isolatedUrl, async ({ inPage }) => expect(await inPage('sharedBuffer')).toBe(400));
  });

  test('a mistake or a failure says what to do, and leaves no worker', async () => {
    await withApp(sites.esbuild.url, async ({ page, inPage }) => {
      for (const [change, message] of [
        [{ script: null }, /Name it first with useWebWorkers/],
        [{ script: 'absent.js' }, /Worker \d of 2 crashed: its script did not load/],
        [{ env: { name: 'other' } }, /no export "other"\. Import the module that has it there/],
        [{ env: { name: 'twice' } }, /several exports "twice"/],
        [{ env: { failAt: 3 } }, /Worker \d of 2 failed: Environment \d failed at step 3: it threw "boom"/],
        [{ env: { hangAt: 3 }, workerTimeout: 0.5 }, /Worker \d of 2 hung/],
      ]) {
        await expect(inPage('training', { ...SHORT, workers: 2, ...change })).rejects.toThrow(message);
      }
      await Promise.all(page.workers().map((worker) => new Promise((closed) => worker.once('close', closed))));
    });
  });

  test('it needs no secure context, and says what a content security policy must allow', async () => {
    await withApp(sites.esbuild.url, async ({ page, inPage }) => {
      const restrict = async (allowed) => {
        await page.reload();
        await page.evaluate((content) => {
          delete Crypto.prototype.subtle;
          document.head.append(
            Object.assign(document.createElement('meta'), { httpEquiv: 'content-security-policy', content }),
          );
        }, `script-src 'self' ${allowed}`);
      };
      await restrict("'wasm-unsafe-eval'");
      expect(await inPage('training', SHORT)).toMatchObject({ runtime: 'wasm' });
      await restrict('');
      // After a timer, since code that the test itself sends is exempt from the policy.
      const choosing = page.evaluate(() =>
        new Promise((resume) => setTimeout(resume)).then(() => globalThis.packages.runtime.useRuntime('wasm')),
      );
      await expect(choosing).rejects.toThrow("add 'wasm-unsafe-eval' to script-src");
    });
  });

  test('the loss reference cases pass', () => {
    const [checker, cases, runner] = ['reference/check.mjs', 'reference/cases', 'dist/browser/reference.js'].map(
      (path) => at(`../../${path}`),
    );
    const { status, stdout } = spawnSync(
      process.execPath,
      [checker, cases, '--kind', 'loss', '--', process.execPath, runner],
      { encoding: 'utf8' },
    );
    expect(stdout).toMatch(/^[1-9]\d+ passed, 0 failed/m);
    expect(status).toBe(0);
  });
});
