// pnpm formats:record RELEASE [PATTERN] records the fixtures of the cases whose names match. It replaces none.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { useRuntime } from '@rl/runtime';
import { CASES } from './cases.mjs';
import { filesIn, FIXTURES, keepFixture, KNOWN } from './fixtures.mjs';
import { plain } from './values.mjs';

const [release = '', pattern = ''] = process.argv.slice(2);
const names = Object.keys(CASES).filter((name) => new RegExp(pattern).test(name));
if (!/^\d+\.\d+\.\d+$/.test(release) || names.length === 0) {
  console.error(
    `Give the coming release, such as 0.2.0, and optionally a pattern for: ${Object.keys(CASES).join(', ')}.`,
  );
  process.exit(2);
}

/** A fixture that names a place on this machine would open nowhere else. */
function checkPortable(folder) {
  const places = [folder, resolve(FIXTURES, '../..')];
  for (const [name, bytes] of filesIn(folder)) {
    const place = places.find((text) => bytes.includes(text));
    if (place) throw new Error(`${name} holds the path ${place}.`);
  }
}

await useRuntime('wasm');
for (const name of names) {
  if (fs.existsSync(join(FIXTURES, release, name))) {
    console.log(`kept      ${name}`);
    continue;
  }
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'rl-fixture-')));
  try {
    const { held, continued } = await CASES[name].record(folder);
    fs.writeFileSync(join(folder, KNOWN), `${JSON.stringify({ held: plain(held), continued: plain(continued, 7) })}\n`);
    checkPortable(folder);
    keepFixture(name, release, filesIn(folder));
    console.log(`recorded  ${name}`);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
