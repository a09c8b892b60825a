import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../packages/workspace.mjs';

/**
 * Checks scripts as one program, with the workspace's strict options, against the packages' declarations.
 *
 * @param scripts - For the path of each file, the `path` and `line` at which the manual has it.
 */
export function typeFaults(scripts) {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.base.json'), ts.sys.readFile);
  const { rootDir, outDir, declaration, ...strict } = config.compilerOptions;
  const added = { noEmit: true, allowJs: true, checkJs: true, typeRoots: [join(ROOT, 'node_modules/@types')] };
  const { options } = ts.convertCompilerOptionsFromJson({ ...strict, ...added }, ROOT);
  const program = ts.createProgram([...scripts.keys()], options);
  return [...scripts].flatMap(([name, { path, line }]) => {
    const file = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((fault) => {
      const at = line + file.getLineAndCharacterOfPosition(fault.start).line;
      return `${path}:${at}: ${ts.flattenDiagnosticMessageText(fault.messageText, '\n')}`;
    });
  });
}

/** A TypeScript block as JavaScript that Node 20 runs. */
export function withoutTypes(code) {
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 };
  return ts.transpileModule(code, { compilerOptions }).outputText;
}
