/* How the tests operate the playground's page. */
import { readFileSync } from 'node:fs';
import type { Visit } from '../../../../benchmarks/src/browser/chromium.js';

type Page = Visit['page'];

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

export const editorOf = (page: Page) => page.getByRole('textbox', { name: 'Game code' });

/** Pastes over all that the editor holds. */
export async function setCode(page: Page, source: string): Promise<void> {
  await editorOf(page).press('ControlOrMeta+a');
  await editorOf(page).evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, source);
}

/** The text of the file that a button saves. */
export async function downloadOf(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

/** The editor's whole text. Its elements hold only the lines that are in view. */
export const codeIn = (page: Page): Promise<string> => downloadOf(page, 'Download game');

/** Waits until the status matches, and returns it. */
export async function statusIs(page: Page, pattern: RegExp): Promise<string> {
  return (await page.locator('#status').filter({ hasText: pattern }).textContent())!;
}
