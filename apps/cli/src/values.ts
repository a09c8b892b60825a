import { InvalidArgumentError } from 'commander';

const NUMBER = /^[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** The number that text such as `3e-4` or `100_000` spells, if it spells one. */
export function numberIn(text: string): number | undefined {
  return NUMBER.test(text.trim()) ? Number(text.replaceAll('_', '')) : undefined;
}

/** Reads a flag's value. */
export function parseNumber(text: string): number {
  const value = numberIn(text);
  if (value === undefined) throw new InvalidArgumentError('Give a number, such as 100000 or 1e5.');
  return value;
}

/** The value of `--port`. */
export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a whole number up to 65535, or 0 for any free port.');
}
