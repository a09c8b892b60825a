import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { CHROMIUM, launchChromium, NO_CHROMIUM, visit, type Visit } from '../benchmarks/src/browser/chromium.js';
import { describeIf } from './runtimes.js';

type Page = Visit['page'];
type VisitOptions = Parameters<typeof visit>[2];

/** The hardest case for a page: the narrowest screen, in the dark theme, with reduced motion. */
export const PHONE = { viewport: { width: 320, height: 640 }, colorScheme: 'dark', reducedMotion: 'reduce' } as const;

/** A suite with one Chromium, which is skipped if there is none. The pages that a test opens are closed after it. */
export function inChromium(
  name: string,
  body: (open: (url: string, options?: VisitOptions) => Promise<Visit>) => void,
): void {
  describeIf(CHROMIUM !== undefined, NO_CHROMIUM, name, () => {
    let browser: Awaited<ReturnType<typeof launchChromium>>;
    beforeAll(async () => void (browser = await launchChromium()));
    afterEach(async () => void (await Promise.all(browser.contexts().map((context) => context.close()))));
    afterAll(() => browser?.close());
    body(async (url, options) => {
      const opened = await visit(browser, url, options);
      // A loaded machine is slow, and the test's own limit still holds.
      opened.page.setDefaultTimeout(110_000);
      return opened;
    });
  });
}

/** Every fault that axe-core finds, of any weight, as its rule and the markup of its first element. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  return page.evaluate(async () => {
    const { axe } = globalThis as unknown as { axe: typeof import('axe-core') };
    const { violations } = await axe.run({ resultTypes: ['violations'], preload: false, iframes: false });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  });
}

/** What does not fit: a page that scrolls sideways, and text that is cut off or runs out of its box. */
export function layoutFaults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const faults = scrollWidth > clientWidth ? [`The page is ${scrollWidth} px wide, in ${clientWidth}.`] : [];
    for (const element of document.querySelectorAll('h1, h2, h3, p, dt, dd, th, td, figcaption, label, button')) {
      // What is only for screen readers is 1 px wide.
      if (element.clientWidth > 1 && element.scrollWidth > element.clientWidth + 1) {
        faults.push(`This does not fit: ${element.textContent}`);
      }
    }
    return faults;
  });
}

/** Waits until the page has been painted so many times. */
export function animationFrames(page: Page, count: number): Promise<void> {
  return page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}
