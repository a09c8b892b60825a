import fs from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { describeWithGymnasium } from '../../../packages/gymnasium/src/testing/python.js';
import { CASES } from './testing/formats/cases.mjs';
import { copyFixture, KNOWN, listFixtures } from './testing/formats/fixtures.mjs';
import { differences, plain } from './testing/formats/values.mjs';
import { sandbox } from './testing/sandbox.js';

/** For what is computed after opening, which another processor or a later kernel may round differently. */
const TOLERANCE = 1e-4;

const { folder } = sandbox();
const fixtures = listFixtures();

beforeAll(() => useRuntime('wasm'));

function copyOf(name, release) {
  const copy = fs.mkdtempSync(join(folder, name));
  copyFixture(name, release, copy);
  return copy;
}

test('every case has a fixture, also that of a new algorithm or environment', () => {
  expect([...new Set(fixtures.map(([name]) => name))].sort()).toEqual(Object.keys(CASES).sort());
});

async function opensWhole(name, release) {
  const copy = copyOf(name, release);
  const known = JSON.parse(fs.readFileSync(join(copy, KNOWN), 'utf8'));
  const found = plain(await CASES[name].open(copy));
  expect([
    ...differences(found.held, known.held, 0, 'held'),
    ...differences(found.continued, known.continued, TOLERANCE, 'continued'),
  ]).toEqual([]);
}

const OPENS = '%s, as release %s stored it, opens whole';
const needsPython = ([name]) => name.startsWith('gymnasium');
test.each(fixtures.filter((fixture) => !needsPython(fixture)))(OPENS, opensWhole);
describeWithGymnasium('in Python', () => test.each(fixtures.filter(needsPython))(OPENS, opensWhole));

test.each([
  ['state', 'state.safetensors', 'rl.state'],
  ['program', 'program.safetensors', 'rl.program'],
  ['buffer-prioritized', 'state.safetensors', 'buffer'],
  ['disk-buffer', 'buffer/manifest.json', 'rl.buffer'],
  ['run-finished', 'run.json', 'rl.run'],
  ['run-finished', 'policy.safetensors', 'rl.program'],
  ['run-ppo', 'run.json', 'rl.run'],
  ['run-ppo', 'checkpoints/step-16.checkpoint', 'rl.checkpoint'],
  ['command-sweep', 'sweep/sweep.json', 'rl.sweep'],
])('%s is refused if %s has a newer version of %s', async (name, file, format) => {
  const copy = copyOf(name, '0.1.0');
  // One byte changes: the first version after the format's name.
  const version = new RegExp(`(?<=${format}( |[\\\\",:{\\s]+version[\\\\":\\s]+))1`);
  const bytes = Buffer.from(fs.readFileSync(join(copy, file), 'latin1').replace(version, '9'), 'latin1');
  if (file.endsWith('.checkpoint')) bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  fs.writeFileSync(join(copy, file), bytes);
  await expect(async () => CASES[name].open(copy)).rejects.toThrow(
    /version 9, but this release reads \d+\. Upgrade rl/,
  );
});
