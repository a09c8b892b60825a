import { Document, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, parseDocument, Parser, visit } from 'yaml';
import type { Node, Scalar } from 'yaml';
import { numberIn } from './values.js';

/* YAML, and so JSON, as people write settings: what has one meaning is read, and what has two is refused. */

export const LIMITS = { bytes: 65_536, depth: 8, values: 10_000 };

/** Their values are names and paths, which may look like numbers. */
export const TEXT_KEYS: readonly unknown[] = ['algorithm', 'env', 'runtime', 'out', 'dataset', 'from'];
/** Their values are words from a list, all in lower case, unless they are paths. */
const WORD_KEYS: readonly unknown[] = ['algorithm', 'runtime', 'activation', 'curve', 'exploration', 'memory', 'cell'];

/** What is wrong at one line. */
export class LineError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** A value with the line of each of its keys, by their dotted path. */
export interface Parsed {
  readonly value: unknown;
  readonly lines: ReadonlyMap<string, number>;
}

/** Why a number that is written like this has two readings, if it has. */
function ambiguityOf(text: string): string | undefined {
  if (/^[+-]?\d+(,\d+)+$/.test(text))
    return 'its comma may be a decimal point, or separate thousands or items. Write 0.5, 100_000 or [64, 64]';
  if (/^[+-]?[1-9]\d{0,2}\.000$/.test(text))
    return 'its point may be a decimal point or separate thousands. Leave it out, or write 100_000';
  return /^[+-]?0\d+$/.test(text) ? 'its leading zero may mean octal. Leave that out' : undefined;
}

/** The flag or the number that a text spells, if it spells one. */
function valueIn(text: string): boolean | number | undefined {
  return /^(true|yes|on|false|no|off)$/i.test(text) ? /^(true|yes|on)$/i.test(text) : numberIn(text);
}

/** `!!str`, which marks a text as one. */
const TEXT_TAG = 'tag:yaml.org,2002:str';

/** The parser keeps its own stack, so it finds nesting that would overflow that of a recursive reader. */
function checkDepth(text: string): void {
  const counter = new LineCounter();
  const parser = new Parser(counter.addNewLine);
  counter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > 2 * LIMITS.depth) throw tooDeep(counter.lineStarts.length);
  }
}

const tooDeep = (line: number): LineError => new LineError(line, `it is nested more than ${LIMITS.depth} deep.`);

class Reader {
  readonly lines = new Map<string, number>();
  private count = 0;

  constructor(
    private readonly document: Document,
    private readonly counter: LineCounter,
  ) {}

  /** @param path - The keys that lead to the node. The items of a list have its own. */
  read(node: Node, path: readonly string[], depth: number): unknown {
    if (depth > LIMITS.depth) throw tooDeep(this.lineOf(node));
    if (++this.count > LIMITS.values)
      this.refuse(node, `it has more than ${LIMITS.values} values, counting each alias.`);
    if (node.tag === TEXT_TAG && isScalar(node)) return node.value;
    if (node.tag) this.refuse(node, `the tag ${node.tag} has no use in settings. Remove it.`);
    if (isAlias(node)) {
      const target = node.resolve(this.document) ?? this.refuse(node, `the alias *${node.source} has no anchor.`);
      return this.read(target, path, depth);
    }
    if (isScalar(node)) return this.scalarOf(node, path);
    if (isSeq(node)) return node.items.map((item) => this.read(item as Node, path, depth + 1));
    const seen = new Map<string, number>();
    const entries = (isMap(node) ? node.items : []).map(({ key, value }) => {
      if (!isScalar(key)) this.refuse(node, 'a key must be a name.');
      const name = String(key.source);
      if (seen.has(name)) this.refuse(key, `${name} is already set on line ${seen.get(name)}. Remove one of the two.`);
      seen.set(name, this.lineOf(key));
      this.lines.set([...path, name].join('.'), this.lineOf(key));
      // YAML reads a forgotten value as null, which would mean the default or "no limit".
      if (value === null || (isScalar(value) && value.value === null && value.source === '')) {
        const fix = name.includes(':') ? 'Put a space after the colon.' : 'Give it one, or remove it.';
        this.refuse(key, `${name} has no value. ${fix}`);
      }
      return [name, this.read(value as Node, [...path, name], depth + 1)];
    });
    return Object.fromEntries(entries);
  }

  private scalarOf(node: Scalar, path: readonly string[]): unknown {
    const [key, text] = [path.at(-1)?.split('.').at(-1), String(node.source).trim()];
    if (node.value === null) return null;
    if (/^(vary\.)?(evaluation\.)?env\./.test(path.join('.'))) {
      // Only the environment knows which of its options are texts.
      if (node.type !== 'PLAIN' && valueIn(text) !== undefined)
        this.refuse(node, `"${text}" is ambiguous. Leave out the quotes, or write !!str ${text} for a text.`);
      if (node.type !== 'PLAIN') return node.value;
    } else if (WORD_KEYS.includes(key) && !/[./\\]/.test(text)) return text.toLowerCase();
    // A schedule has a `from` too.
    else if (TEXT_KEYS.includes(key === 'from' ? path.join('.') : key)) return text;
    const ambiguity = ambiguityOf(text);
    if (ambiguity) this.refuse(node, `${text} is ambiguous: ${ambiguity}.`);
    return valueIn(text) ?? node.value;
  }

  private lineOf(node: Node): number {
    return this.counter.linePos(node.range![0]).line;
  }

  private refuse(node: Node, message: string): never {
    throw new LineError(this.lineOf(node), message);
  }
}

/** @param path - The keys of the setting, if the text is the value of one. */
export function parseYaml(text: string, path: readonly string[] = []): Parsed {
  checkDepth(text);
  const counter = new LineCounter();
  const document = parseDocument(text, { lineCounter: counter, uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const message = error.code === 'MULTIPLE_DOCS' ? 'a second document starts here. Remove the ---' : error.message;
    throw new LineError(counter.linePos(error.pos[0]).line, `${message}.`);
  }
  if (document.contents === null) throw new Error('it is empty.');
  const reader = new Reader(document, counter);
  return { value: reader.read(document.contents, path, 0), lines: reader.lines };
}

/** YAML that {@link parseYaml} reads as the same settings, even if a text among them looks like a number or a flag. */
export function stringifyYaml(settings: Readonly<Record<string, unknown>>): string {
  const document = new Document(settings, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, node) {
      node.flow = node.items.every(isScalar);
    },
    Scalar(place, node) {
      if (place === 'key' || typeof node.value !== 'string') return;
      const text = node.value.trim();
      if (valueIn(text) !== undefined || ambiguityOf(text)) node.tag = TEXT_TAG;
    },
  });
  return document.toString({ flowCollectionPadding: false });
}
