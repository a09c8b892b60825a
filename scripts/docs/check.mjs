// Compiles and runs the manual's code blocks and the examples, and checks its links, generated tables and length.
// Usage: pnpm check:docs [--full] [PATTERN]
// CONTRIBUTING.md has the rules, and says what is shortened without --full.
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Reader } from './follow.mjs';
import { manualWords, MOST_WORDS } from './length.mjs';
import { linkFaults } from './links.mjs';
import { manualPaths, readPage } from './pages.mjs';
import { regionFaults } from './regions.mjs';
import { Scratch } from './scratch.mjs';
import { typeFaults } from './types.mjs';

/** `pnpm check:installs` runs this page's blocks, with real installs. */
const INSTALLING = 'docs/installing.md';
const AT_ONCE = 2;

const { values, positionals } = parseArgs({ options: { full: { type: 'boolean' } }, allowPositionals: true });
const pages = manualPaths()
  .filter((path) => new RegExp(positionals[0] ?? '').test(path))
  .map(readPage);
if (pages.length === 0) throw new Error(`No page's path matches ${positionals[0]}.`);

function report(faults) {
  for (const fault of faults) console.error(`FAIL ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

report(pages.flatMap(linkFaults));
for (const page of pages) report(await regionFaults(page));

// The length is that of the whole manual, so it is no fault of the pages that a pattern picks.
if (positionals.length === 0) {
  const words = manualWords();
  if (words <= MOST_WORDS) console.log(`docs/ has ${words} words, of at most ${MOST_WORDS}.`);
  else report([`docs/ has ${words} words, and may have ${MOST_WORDS}. Cut what is said twice.`]);
}

const scratch = new Scratch();
const reader = new Reader(scratch);
const waiting = pages.filter(({ path, blocks }) => blocks.length > 0 && path !== INSTALLING);
async function followPages() {
  for (let page; (page = waiting.shift());) {
    const start = performance.now();
    const faults = await reader.follow(page, { full: values.full || /^(README\.md|apps\/examples\/)/.test(page.path) });
    report(faults);
    if (faults.length === 0) console.log(`ran  ${page.path} (${((performance.now() - start) / 1000).toFixed(0)} s)`);
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, followPages)).finally(() => scratch.close());

// Last, since some blocks import what `rl export` wrote.
report(typeFaults(reader.scripts));

const { scripts, commands, marked } = reader.counts;
console.log(`${pages.length} pages: ${reader.scripts.size} blocks compiled, ${scripts} run, and ${commands} commands.`);
console.log(`${marked} blocks are marked as not run.`);
if (process.exitCode) console.error(`The pages' folders are kept in ${scratch.folder}.`);
else rmSync(scratch.folder, { recursive: true });
