// Makes one file of a game and the helpers that it imports, so that it can be edited, shared and saved whole.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ENVS = fileURLToPath(new URL('../../../packages/envs/src/', import.meta.url));
/** All that the games take from `@rl/envs/internal`. It is copied in, since any release may change that entry point. */
const PEN = join(ENVS, 'drawings/pen.ts');

const parse = (path) => ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest, true);
const PUBLIC = parse(join(ENVS, 'index.ts')).statements.flatMap(({ exportClause }) =>
  exportClause.elements.map(({ name }) => name.text),
);

function helperPath(specifier, importer) {
  if (specifier === '@rl/envs/internal') return PEN;
  return specifier.startsWith('.') ? join(dirname(importer), specifier.replace(/\.js$/, '.ts')) : undefined;
}

/** A module's statements, and for each name at its top level the statement that declares it or where it comes from. */
function readModule(path) {
  const file = parse(path);
  const names = new Map();
  for (const statement of file.statements) {
    if (ts.isImportDeclaration(statement)) {
      const { moduleSpecifier, importClause } = statement;
      for (const { name, isTypeOnly } of importClause.namedBindings.elements) {
        const from = path.startsWith(ENVS) && PUBLIC.includes(name.text) ? '@rl/envs' : moduleSpecifier.text;
        names.set(name.text, { from, isType: isTypeOnly || importClause.isTypeOnly });
      }
    } else {
      for (const { name } of statement.declarationList?.declarations ?? [statement]) {
        for (const bound of name?.elements?.map((element) => element.name) ?? [name]) {
          if (bound) names.set(bound.text, { statement });
        }
      }
    }
  }
  return { path, file, names, used: new Set() };
}

/** The identifiers in a node, other than the names of properties. */
function identifiersIn(node, found = []) {
  const { parent } = node;
  const isProperty =
    parent.name === node &&
    (ts.isPropertyAccessExpression(parent) ||
      ts.isPropertyAssignment(parent) ||
      ts.isClassElement(parent) ||
      ts.isTypeElement(parent));
  if (ts.isIdentifier(node) && !isProperty) found.push(node);
  node.forEachChild((child) => void identifiersIn(child, found));
  return found;
}

/** The modules that one statement of a game needs, each after those that it imports, and its imports from packages. */
function gather(game, root) {
  const modules = new Map([[game.path, game]]);
  const imports = new Map();

  function useName(module, name) {
    const { statement, from, isType } = module.names.get(name) ?? {};
    if (statement) return useStatement(module, statement);
    if (from === undefined) return;
    const path = helperPath(from, module.path);
    if (path === undefined) {
      if (!imports.has(from)) imports.set(from, new Set());
      imports.get(from).add(isType ? `type ${name}` : name);
      return;
    }
    if (!modules.has(path)) modules.set(path, readModule(path));
    if (!modules.get(path).names.has(name)) throw new Error(`${module.path} imports ${name}, which ${path} lacks.`);
    useName(modules.get(path), name);
  }

  function useStatement(module, statement) {
    if (module.used.has(statement)) return;
    module.used.add(statement);
    for (const { text } of identifiersIn(statement)) useName(module, text);
  }

  useStatement(game, root);
  const ordered = new Set();
  function place(module) {
    for (const { from } of module.names.values()) {
      const imported = from && modules.get(helperPath(from, module.path));
      if (imported) place(imported);
    }
    ordered.add(module);
  }
  place(game);
  return { helpers: [...ordered].slice(0, -1), imports };
}

/** A helper's statement with its doc comment, without `export`, and with the names that the game has taken changed. */
function helperText(statement, isTaken) {
  const start = statement.getStart(undefined, true);
  let text = statement.getSourceFile().text.slice(start, statement.end);
  for (const name of identifiersIn(statement).reverse()) {
    const at = name.getStart() - start;
    if (isTaken(name.text)) text = `${text.slice(0, at)}SHARED_${text.slice(at)}`;
  }
  const gap = statement.getFullText().startsWith('\n\n') || statement.pos === 0 ? '\n\n' : '\n';
  return gap + text.replace(/^export /m, '');
}

const isTypeName = (name) => name.startsWith('type ');

/**
 * The source of the game at `path`, with only what its default export needs. It imports only public entry points.
 * For a module without a default export, `name` is the export that becomes it. `helpers` is the title of their region.
 */
export function oneFile(path, { name, helpers: title = 'Helpers that several games share' } = {}) {
  const game = readModule(path);
  const root = name ? game.names.get(name).statement : game.file.statements.find(ts.isExportAssignment);
  const { helpers, imports } = gather(game, root);
  const used = (module) => module.file.statements.filter((statement) => module.used.has(statement));
  const importLines = [...imports].map(([from, names]) => {
    const sorted = [...names].sort((a, b) => isTypeName(a) - isTypeName(b) || a.localeCompare(b));
    return `import { ${sorted.join(', ')} } from '${from}';`;
  });
  const helperTexts = helpers.flatMap((helper) => {
    const isTaken = (name) => helper.names.has(name) && game.used.has(game.names.get(name)?.statement);
    return used(helper).map((statement) => helperText(statement, isTaken));
  });
  const header = game.file.text.slice(0, game.file.statements[0].getStart());
  const region = `// #region ${title}\n${helperTexts.join('').trim()}\n// #endregion`;
  const body = used(game).map((statement) => statement.getFullText());
  if (name) body.push(`\n\nexport default ${name};`);
  return `${header}${importLines.join('\n')}\n\n${region}\n\n${body.join('').trim()}\n`;
}
