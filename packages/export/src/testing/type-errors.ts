import ts from 'typescript';

/** The compiler's complaints about a file that uses a module with these declarations. */
export function typeErrors(declarations: string, usage: string, imported = 'createPolicy'): string[] {
  const files = { '/policy.d.ts': declarations, '/game.ts': `import { ${imported} } from './policy';\n${usage}` };
  const options = { strict: true, lib: ['lib.es5.d.ts'], types: [], skipDefaultLibCheck: true };
  const host = ts.createCompilerHost(options);
  const { readFile, fileExists } = host;
  host.readFile = (name) => files[name] ?? readFile(name);
  host.fileExists = (name) => name in files || fileExists(name);
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram(['/game.ts'], options, host));
  return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}
