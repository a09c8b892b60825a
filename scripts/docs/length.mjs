import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../packages/workspace.mjs';
import { manualPaths } from './pages.mjs';

/** The manual stays short enough to read: a new section has to take the place of something said twice. */
export const MOST_WORDS = 37_000;

/** The words of all pages in docs/, with their code and tables. A word is what has a letter or a digit between spaces. */
export function manualWords() {
  return manualPaths()
    .filter((path) => path.startsWith('docs/'))
    .flatMap((path) => readFileSync(join(ROOT, path), 'utf8').split(/\s+/))
    .filter((token) => /[\p{L}\p{Nd}]/u.test(token)).length;
}
