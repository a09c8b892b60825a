// Reads the manual's pages: their code blocks, links and anchors.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../packages/workspace.mjs';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'docs/*.md',
  ...['packages', 'apps', 'scripts'].map((top) => `${top}/*/README.md`),
];
const EXAMPLES = [':(glob)apps/examples/*.ts'];
const NOTE = /^<!-- (first|not run|not compiled): (\S.*?) -->$/s;
const FILE_NAME = /^(?:\/\/|#) ([\w./-]+\.(?:m?[jt]s|py|yaml))(?:[:,]|\n)/;

/** The paths of the pages and the examples, from the checkout. */
export function manualPaths() {
  const words = ['ls-files', '--cached', '--others', '--exclude-standard', '--', ...PAGES, ...EXAMPLES];
  const paths = execFileSync('git', words, { cwd: ROOT, encoding: 'utf8' }).split('\n');
  return [...new Set(paths)].filter((path) => path && existsSync(join(ROOT, path))).sort();
}

const plainText = (token) => token.tokens?.map(plainText).join('') ?? token.text ?? '';

/**
 * A page as `{ path, blocks, links, anchors }`. An example is a page of one block. A block has its `language`, its `code`,
 * the `line` at which that starts, the `file` that its first line names, and the `notes` in the comments above it.
 */
export function readPage(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const page = { path, blocks: [], links: [], anchors: new Set() };
  if (path.endsWith('.ts')) {
    page.blocks.push({ language: 'ts', code: text, line: 1, file: path.split('/').at(-1), notes: {} });
    return page;
  }
  const slugger = new Slugger();
  let line = 1;
  let notes = {};
  for (const part of marked.lexer(text)) {
    marked.walkTokens([part], (token) => {
      const note = token.type === 'html' && NOTE.exec(token.raw.trim());
      if (note) notes[note[1]] = note[2];
      if (token.type === 'heading') page.anchors.add(slugger.slug(plainText(token)));
      if (token.type === 'link' || token.type === 'image') page.links.push({ href: token.href, line });
      if (token.type === 'code') {
        const file = FILE_NAME.exec(token.text)?.[1];
        page.blocks.push({ language: token.lang, code: `${token.text}\n`, line: line + 1, file, notes });
        notes = {};
      }
    });
    line += part.raw.split('\n').length - 1;
  }
  return page;
}
