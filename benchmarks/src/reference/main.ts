// The runner that benchmarks/reference/README.md describes: pnpm --silent reference [--runtime NAME] DIR
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { useRuntime, type RuntimeName } from '@rl/runtime';
import { messageOf } from '@rl/tensor/internal';
import { readCase } from './case.js';
import { runCase } from './run-case.js';

function answer(path: string): object {
  const name = basename(path, '.json');
  try {
    const outputs = Object.entries(runCase(readCase(path))).map(([key, { shape, data }]) => [
      key,
      { shape, data: [...data] },
    ]);
    return { name, outputs: Object.fromEntries(outputs) };
  } catch (error) {
    return { name, error: messageOf(error) };
  }
}

try {
  const { values, positionals } = parseArgs({
    options: { runtime: { type: 'string', default: 'auto' } },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new Error('usage: pnpm --silent reference [--runtime NAME] DIR');
  await useRuntime(values.runtime as RuntimeName);
  const files = readdirSync(positionals[0]).filter((file) => file.endsWith('.json'));
  for (const file of files.sort()) console.log(JSON.stringify(answer(join(positionals[0], file))));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 2;
}
