import { closeSync, openSync, readSync } from 'node:fs';
import { UsageError } from '@rl/tensor';
import { checkFormatVersion, isRecord, messageOf } from '@rl/tensor/internal';
import { LIMITS, LineError, parseYaml, TEXT_KEYS, type Parsed } from './yaml.js';

/** Settings by name: those of the run, such as `steps`, beside the algorithm's options. */
export type Settings = Record<string, unknown>;

/** The format of config files. A file without a `version` has the first, in every release. */
export const CONFIG_VERSION = 1;

const linesByFile = new Map<string, Parsed['lines']>();

/** A pipe or a device has no size to look at first. */
function readWithinLimit(path: string): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(LIMITS.bytes + 1)];
  try {
    for (let length = 0; length < bytes.length;) {
      const count = readSync(file, bytes, length, bytes.length - length, null);
      if (count === 0) return bytes.subarray(0, length);
      length += count;
    }
    throw new Error(`it is larger than ${LIMITS.bytes / 1024} KiB.`);
  } finally {
    closeSync(file);
  }
}

function decode(bytes: Buffer): string {
  // Windows PowerShell writes UTF-16. The decoder drops the byte-order mark.
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  // Text copied from a web page has no-break spaces where YAML needs plain ones.
  return text.replace(/(?<=^|[:,])[ \u00a0]+/gm, (spaces) => ' '.repeat(spaces.length));
}

/** JSON as editors' own settings are written, with its `//` comments turned into YAML's. */
function withYamlComments(text: string): string {
  if (!/^\s*(\{|\/\/)/.test(text)) return text;
  return text.replace(/"(?:\\.|[^"\\\n])*"?|'[^'\n]*'|(?<=^|[\s,{[])(\/\/.*)/gm, (all, comment?: string) =>
    comment === undefined ? all : ' #',
  );
}

/** Reads a YAML or JSON file of settings. */
export function readConfig(path: string): Settings {
  let parsed: Parsed;
  try {
    parsed = parseYaml(withYamlComments(decode(readWithinLimit(path))));
  } catch (cause) {
    const where = cause instanceof LineError ? `${path}:${cause.line}` : `Cannot read the config file ${path}`;
    throw new UsageError(`${where}: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(parsed.value)) throw new UsageError(`${path} must hold settings by name, such as "steps: 100000".`);
  linesByFile.set(path, parsed.lines);
  // `$schema` is for editors.
  const { $schema: _, version = 1, ...settings } = parsed.value;
  const isNewer = Number.isInteger(version) && (version as number) > CONFIG_VERSION;
  const advice = isNewer ? undefined : 'Correct the entry, or remove it.';
  checkFormatVersion(`${placeOf(path, 'version', '')}: the file`, version, CONFIG_VERSION, advice);
  return settings;
}

/** Where a file that has been read has a setting, as `path:line`: at the part of it that a message names, if any. */
export function placeOf(path: string, key: string, message: string): string {
  const lines = linesByFile.get(path);
  const names = (part: string): boolean =>
    message.includes(`${part} `) || message.includes(`"${part.split('.').at(-1)}"`);
  const part = [...(lines?.keys() ?? [])].findLast((other) => other.startsWith(`${key}.`) && names(other));
  const line = lines?.get(part ?? key);
  return line === undefined ? path : `${path}:${line}`;
}

/** Splits `--set temperature.max=2` into its keys and its value, which is read as YAML. */
export function parseAssignment(text: string): { keys: string[]; value: unknown } {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError(`--set takes KEY=VALUE, such as gamma=0.98; got "${text}".`);
  const key = name.trim();
  return {
    keys: key.split('.'),
    value: TEXT_KEYS.includes(key) ? value.trim() : parseValue(`--set ${name}`, value, key),
  };
}

/** Reads a flag's value as YAML. */
export function parseValue(flag: string, text: string, key?: string): unknown {
  try {
    return parseYaml(text, key === undefined ? [] : [key]).value;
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
