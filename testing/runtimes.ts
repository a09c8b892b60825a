import { spawnSync } from 'node:child_process';
import { describe } from '@jest/globals';

export const answers = (command: string): boolean => spawnSync(command, ['--version']).status === 0;

export const HAS_C_COMPILER = process.env.CC
  ? answers(process.env.CC.split(' ')[0])
  : ['cc', 'gcc', 'clang'].some(answers);

/** A `describe` that is skipped, with the reason in its name, when something is missing. */
export function describeIf(present: boolean, missing: string, name: string, body: () => void): void {
  if (present) describe(name, body);
  else describe.skip(`${name} (skipped: ${missing})`, body);
}

/** The same suite on each runtime. */
export function onRuntimes<Name extends string>(names: readonly Name[], body: (name: Name) => void): void {
  for (const name of names)
    describeIf(name !== 'native' || HAS_C_COMPILER, 'no C compiler', `on ${name}`, () => body(name));
}
