// The runner that benchmarks/reference/README.md describes: pnpm --silent reference [--runtime NAME] DIR
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { useRuntime, type RuntimeName } from '@rl/runtime';
import { messageOf } from '@rl/tensor/internal';
import { answerCase } from './run-case.js';

try {
  const { values, positionals } = parseArgs({
    options: { runtime: { type: 'string', default: 'auto' } },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new Error('usage: pnpm --silent reference [--runtime NAME] DIR');
  await useRuntime(values.runtime as RuntimeName);
  const files = readdirSync(positionals[0]).filter((file) => file.endsWith('.json'));
  for (const file of files.sort()) {
    console.log(answerCase(basename(file, '.json'), () => readFileSync(join(positionals[0], file), 'utf8')));
  }
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 2;
}
