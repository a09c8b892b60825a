import { readFileSync, statSync } from 'node:fs';
import { UsageError } from '@rl/tensor';
import { isRecord, messageOf } from '@rl/tensor/internal';
import { parse } from 'yaml';
import { numberIn } from './values.js';

/** Settings by name: those of the run, such as `steps`, beside the algorithm's options. */
export type Settings = Record<string, unknown>;

const MAX_BYTES = 2 ** 20;
/** Their values are names and paths, which may look like numbers. */
const TEXT_KEYS: readonly unknown[] = ['algorithm', 'env', 'runtime', 'out', 'dataset'];

function parseYaml(text: string): unknown {
  const numbers = (key: unknown, value: unknown): unknown =>
    typeof value === 'string' && !TEXT_KEYS.includes(key) ? (numberIn(value) ?? value) : value;
  return parse(text, numbers, { logLevel: 'error' });
}

function decode(bytes: Buffer): string {
  // Windows PowerShell writes UTF-16. The decoder drops the byte-order mark.
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Reads a YAML or JSON file of settings. */
export function readConfig(path: string): Settings {
  let settings: unknown;
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    settings = parseYaml(decode(readFileSync(path))) ?? {};
  } catch (cause) {
    throw new UsageError(`Cannot read the config file ${path}: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(settings)) throw new UsageError(`${path} must hold settings by name, such as "steps: 100000".`);
  return settings;
}

/** Splits `--set temperature.max=2` into its keys and its value, which is read as YAML. */
export function parseAssignment(text: string): { keys: string[]; value: unknown } {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError(`--set takes KEY=VALUE, such as gamma=0.98; got "${text}".`);
  try {
    return { keys: name.trim().split('.'), value: TEXT_KEYS.includes(name) ? value : parseYaml(value) };
  } catch (cause) {
    throw new UsageError(`--set ${name}: cannot read the value ${value}: ${messageOf(cause)}`, { cause });
  }
}

/** A copy of `current` with the entry at `keys` replaced. */
export function assigned(current: unknown, [key, ...below]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const record = isRecord(current) ? current : {};
  return { ...record, [key]: assigned(record[key], below, value) };
}
