// Compares the public interface with the reports in api/, or with --update writes them.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../packages/workspace.mjs';
import { publicEntryPoints, readInterfaces } from './interface.mjs';

const FOLDER = join(ROOT, 'api');
const { update } = parseArgs({ options: { update: { type: 'boolean' } } }).values;

const fileOf = (name) => `${name.replace('@rl/', '').replaceAll('/', '.')}.api.txt`;

/** The lines that only one of two texts has. */
function differences(before, after) {
  const only = (text, other, mark) => {
    const rest = other.split('\n');
    const isAlone = (line) => !rest.includes(line) || rest.splice(rest.indexOf(line), 1).length === 0;
    return text
      .split('\n')
      .filter(isAlone)
      .map((line) => `\n  ${mark} ${line}`);
  };
  return [...only(before, after, '-'), ...only(after, before, '+')].join('');
}

const interfaces = readInterfaces(publicEntryPoints());
const faults = interfaces.flatMap(({ name, faults }) => faults.map((fault) => `${name}: ${fault}`));
const changes = [];
for (const { name, report } of interfaces) {
  const path = join(FOLDER, fileOf(name));
  const committed = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';
  if (update) writeFileSync(path, report);
  else if (committed !== report) changes.push(`${name} has changed:${differences(committed, report)}`);
}
for (const file of readdirSync(FOLDER)) {
  if (!file.endsWith('.api.txt') || interfaces.some(({ name }) => fileOf(name) === file)) continue;
  if (update) rmSync(join(FOLDER, file));
  else changes.push(`The entry point of api/${file} is gone.`);
}
if (changes.length > 0) changes.push('If every program of earlier releases still works, run "pnpm api:update".');

for (const line of [...faults, ...changes]) console.error(line);
if (faults.length + changes.length > 0) process.exitCode = 1;
else console.log(`${interfaces.length} entry points ${update ? 'are written to' : 'match'} api/.`);
