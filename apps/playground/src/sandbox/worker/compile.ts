import { parse, type Identifier, type Literal, type ModuleDeclaration, type Node, type Statement } from 'acorn';
import { transform } from 'sucrase';
import { GameError } from '../errors.js';
import { SOURCE_LIMIT } from '../limits.js';
import { GAME_FILE } from './problem.js';

/** A package that a game may import. */
export interface Importable {
  /** Where the compiled game finds it. */
  readonly url: string;
  readonly exports: readonly string[];
}

const refusal = (message: string, node: Node): GameError => new GameError({ message, line: node.loc!.start.line });

/**
 * Sucrase removes the types and keeps every line in its place. It passes over some syntax errors, such as a name that is
 * declared twice, for which a browser would give no line, so Acorn reads the result.
 */
function parsed(source: string): { code: string; body: (Statement | ModuleDeclaration)[] } {
  try {
    const { code } = transform(source, { transforms: ['typescript'], disableESTransforms: true });
    return { code, body: parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations: true }).body };
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    throw new GameError({ message: `Syntax error: ${message.replace(/\.? \(\d+:\d+\)$/, '')}.`, line: loc?.line });
  }
}

/** The names that a statement takes from another module. */
function namesTaken(statement: ModuleDeclaration): { name: string; node: Node }[] {
  const taken = (node: Identifier | Literal): { name: string; node: Node } => ({
    name: node.type === 'Identifier' ? node.name : String(node.value),
    node,
  });
  if (statement.type === 'ExportNamedDeclaration') return statement.specifiers.map(({ local }) => taken(local));
  if (statement.type !== 'ImportDeclaration') return [];
  return statement.specifiers.flatMap((node) => {
    if (node.type === 'ImportSpecifier') return [taken(node.imported)];
    return node.type === 'ImportDefaultSpecifier' ? [{ name: 'default', node }] : [];
  });
}

/** A game's TypeScript as a JavaScript module with the same lines, which imports each package from its `url`. */
export function compileGame(source: string, packages: ReadonlyMap<string, Importable>): string {
  if (source.length > SOURCE_LIMIT) {
    const [length, limit] = [source.length, SOURCE_LIMIT].map((count) => count.toLocaleString('en'));
    throw new GameError({ message: `The game has ${length} characters, and the limit is ${limit}. Use rl train.` });
  }
  const { code, body } = parsed(source);
  let compiled = '';
  let copied = 0;
  for (const statement of body) {
    if (!('source' in statement) || !statement.source) continue;
    const specifier = statement.source;
    const name = String(specifier.value);
    const found = packages.get(name) ?? packages.get(`@${name}`);
    if (!found) {
      const known = [...packages.keys()].join(', ');
      throw refusal(`Cannot import "${name}". Here a game is one file, which may import ${known}.`, specifier);
    }
    const missing = namesTaken(statement).find((taken) => !found.exports.includes(taken.name));
    if (missing) throw refusal(`${name} has no export "${missing.name}".`, missing.node);
    compiled += code.slice(copied, specifier.start) + JSON.stringify(found.url);
    copied = specifier.end;
  }
  return `${compiled}${code.slice(copied)}\n//# sourceURL=${GAME_FILE}`;
}
