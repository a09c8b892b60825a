import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../packages/workspace.mjs';
import { readPage } from './pages.mjs';

const anchors = new Map();

function anchorsOf(path) {
  if (!anchors.has(path)) anchors.set(path, readPage(path).anchors);
  return anchors.get(path);
}

/** What is wrong with a page's relative links and their anchors. Other sites are never asked. */
export function linkFaults({ path, links }) {
  return links.flatMap(({ href, line }) => {
    if (/^[a-z]+:/.test(href)) return [];
    const [file, anchor] = decodeURI(href).split('#');
    const target = file ? join(dirname(path), file) : path;
    if (!existsSync(join(ROOT, target))) return `${path}:${line}: the link ${href} leads to no file.`;
    if (anchor === undefined || (target.endsWith('.md') && anchorsOf(target).has(anchor))) return [];
    return `${path}:${line}: the link ${href} leads to no heading.`;
  });
}
