import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));

/** The browser that `RL_CHROMIUM` names, or else the first on the PATH. */
export const CHROMIUM = process.env.RL_CHROMIUM ?? onPath.find(existsSync);
export const NO_CHROMIUM = 'no Chromium on the PATH or in RL_CHROMIUM';

/** Starts headless Chromium. */
export async function launchChromium(): Promise<Browser> {
  if (CHROMIUM === undefined) throw new Error(`There is ${NO_CHROMIUM}.`);
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
}

/** A page, with what it and its workers have logged as a warning or an error, thrown, or failed to fetch. */
export interface Visit {
  readonly page: Page;
  readonly complaints: string[];
}

/** Opens a page with a cache and a process of its own. */
export async function visit(browser: Browser, url: string, options?: BrowserContextOptions): Promise<Visit> {
  const page = await browser.newPage(options);
  const complaints: string[] = [];
  page.on('console', (message) => ['warning', 'error'].includes(message.type()) && complaints.push(message.text()));
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('response', (response) => response.ok() || complaints.push(`${response.status()} ${response.url()}`));
  await page.goto(url);
  return { page, complaints };
}
