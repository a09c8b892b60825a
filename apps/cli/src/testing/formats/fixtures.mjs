// Where the fixtures are kept: testing/formats/RELEASE/CASE.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';

export const FIXTURES = fileURLToPath(new URL('../../../../../testing/formats', import.meta.url));

/** The file beside a fixture that holds what its case's `record` returned. */
export const KNOWN = 'known.json';

/** A larger file is kept with gzip. */
const PLAIN_BYTES = 4096;

const foldersIn = (path) => fs.readdirSync(path).filter((name) => fs.statSync(join(path, name)).isDirectory());

/** Each fixture, as `[name, release]`. */
export function listFixtures() {
  return foldersIn(FIXTURES).flatMap((release) => foldersIn(join(FIXTURES, release)).map((name) => [name, release]));
}

/** The files under a folder, as `[name, bytes]`. */
export function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(join(folder, name)).isFile());
  return names.map((name) => [name, fs.readFileSync(join(folder, name))]);
}

function write(path, bytes) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, bytes, { flag: 'wx' });
}

export function keepFixture(name, release, files) {
  for (const [file, bytes] of files) {
    const path = join(FIXTURES, release, name, file);
    if (bytes.length <= PLAIN_BYTES || file === KNOWN) write(path, bytes);
    else write(`${path}.gz`, gzipSync(bytes));
  }
}

/** Puts a fixture's files into a folder, as rl wrote them. */
export function copyFixture(name, release, folder) {
  for (const [file, bytes] of filesIn(join(FIXTURES, release, name))) {
    if (file.endsWith('.gz')) write(join(folder, file.slice(0, -'.gz'.length)), gunzipSync(bytes));
    else write(join(folder, file), bytes);
  }
}
