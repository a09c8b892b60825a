// The generated regions of a page: what stands between `<!-- generated: TABLE [WORD…] -->` and `<!-- end -->`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { ROOT } from '../packages/workspace.mjs';

const START = /^<!-- generated: (.+) -->$/gm;
const END = '\n<!-- end -->';

async function tableText([name, ...words]) {
  // Loading the algorithms takes a second, which the check of a page without a region is spared.
  const { TABLES } = await import('./tables.mjs');
  if (!Object.hasOwn(TABLES, name))
    throw new Error(`There is no table ${name}, only ${Object.keys(TABLES).join(', ')}.`);
  const [head, ...rows] = TABLES[name](...words);
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return format([head, head.map(() => '---'), ...rows].map(line).join(''), { parser: 'markdown' });
}

/** A page's `text`, and that text with every region `renewed`. */
export async function renewPage(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  let renewed = '';
  let copied = 0;
  for (const { 0: comment, 1: words, index } of text.matchAll(START)) {
    const end = text.indexOf(END, index);
    if (end < 0 || index < copied) throw new Error(`${path}: a generated region lacks its ${END.trim()}.`);
    renewed += `${text.slice(copied, index)}${comment}\n\n${await tableText(words.split(' '))}`;
    copied = end;
  }
  return { text, renewed: renewed + text.slice(copied) };
}

export async function regionFaults({ path }) {
  const { text, renewed } = await renewPage(path);
  return text === renewed ? [] : [`${path}: a generated table is out of date. Run: pnpm docs:tables`];
}
