import { readFileSync, statSync } from 'node:fs';
import { UsageError } from '@rl/tensor';
import { isRecord, messageOf } from '@rl/tensor/internal';
import { isScalar, parseDocument, visit } from 'yaml';
import { numberIn } from './values.js';

/** Settings by name: those of the run, such as `steps`, beside the algorithm's options. */
export type Settings = Record<string, unknown>;

const MAX_BYTES = 2 ** 20;
/** Their values are names and paths, which may look like numbers. */
const TEXT_KEYS: readonly unknown[] = ['algorithm', 'env', 'runtime', 'out', 'dataset'];

function parseYaml(text: string): unknown {
  const document = parseDocument(text);
  if (document.errors.length > 0) throw document.errors[0];
  if (document.contents === null) throw new Error('it is empty.');
  // YAML reads a forgotten value as null, which would mean the default or "no limit".
  visit(document, {
    Pair(_, { key, value }) {
      const isBlank = value === null || (isScalar(value) && value.value === null && value.source === '');
      const fix = String(key).includes(':') ? 'Put a space after the colon.' : 'Give it one, or remove it.';
      if (isBlank) throw new Error(`${key} has no value. ${fix}`);
    },
  });
  const numbers = (key: unknown, value: unknown): unknown =>
    typeof value === 'string' && !TEXT_KEYS.includes(key) ? (numberIn(value) ?? value) : value;
  return document.toJS({ reviver: numbers });
}

function decode(bytes: Buffer): string {
  // Windows PowerShell writes UTF-16. The decoder drops the byte-order mark.
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  // Text copied from a web page has no-break spaces where YAML needs plain ones.
  return text.replace(/(?<=^|[:,])[ \u00a0]+/gm, (spaces) => ' '.repeat(spaces.length));
}

/** Reads a YAML or JSON file of settings. */
export function readConfig(path: string): Settings {
  let settings: unknown;
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    settings = parseYaml(decode(readFileSync(path)));
  } catch (cause) {
    throw new UsageError(`Cannot read the config file ${path}: ${messageOf(cause).trimEnd()}`, { cause });
  }
  if (!isRecord(settings)) throw new UsageError(`${path} must hold settings by name, such as "steps: 100000".`);
  return settings;
}

/** Splits `--set temperature.max=2` into its keys and its value, which is read as YAML. */
export function parseAssignment(text: string): { keys: string[]; value: unknown } {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError(`--set takes KEY=VALUE, such as gamma=0.98; got "${text}".`);
  const key = name.trim();
  return { keys: key.split('.'), value: TEXT_KEYS.includes(key) ? value.trim() : parseValue(`--set ${name}`, value) };
}

/** Reads a flag's value as YAML. */
export function parseValue(flag: string, text: string): unknown {
  try {
    return parseYaml(text);
  } catch (cause) {
    throw new UsageError(`${flag}: cannot read the value ${text}: ${messageOf(cause)}`, { cause });
  }
}

/** The settings that have a value. */
export function defined(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** A copy of `current` with the entry at `keys` replaced. */
export function assigned(current: unknown, [key, ...below]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const record = isRecord(current) ? current : {};
  return { ...record, [key]: assigned(record[key], below, value) };
}
