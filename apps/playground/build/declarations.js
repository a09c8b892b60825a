import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const IMPORTER = fileURLToPath(new URL('../src/game.ts', import.meta.url));
const OPTIONS = {
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  noLib: true,
  types: [],
};
/** A game runs in a worker, where there is no `document`. */
const LIBRARIES = ['es2023', 'esnext.disposable', 'webworker'];

function standardLibrary() {
  const folder = dirname(ts.getDefaultLibFilePath({}));
  const files = {};
  const names = new Set(LIBRARIES);
  for (const name of names) {
    const text = readFileSync(join(folder, `lib.${name}.d.ts`), 'utf8');
    files[`/lib.${name}.d.ts`] = text;
    for (const [, needed] of text.matchAll(/^\/\/\/ <reference lib="(.+?)"/gm)) names.add(needed);
  }
  return files;
}

/** The folder of the package that holds a file. A package.json without a name only sets the type of its modules. */
function packageAround(path) {
  const manifestPath = ts.findConfigFile(dirname(path), ts.sys.fileExists, 'package.json');
  const text = readFileSync(manifestPath, 'utf8');
  const folder = dirname(manifestPath);
  const { name } = JSON.parse(text);
  return name === undefined ? packageAround(folder) : { name, folder, text };
}

/** The declarations that some packages and the language need, by their paths in a flat `node_modules`. */
export function declarations(packages) {
  const entries = packages.map(
    (name) => ts.resolveModuleName(name, IMPORTER, OPTIONS, ts.sys).resolvedModule.resolvedFileName,
  );
  const files = standardLibrary();
  for (const { fileName, text } of ts.createProgram(entries, OPTIONS).getSourceFiles()) {
    const owner = packageAround(fileName);
    files[`/node_modules/${owner.name}/package.json`] = owner.text;
    files[`/node_modules/${owner.name}${fileName.slice(owner.folder.length)}`] = text;
  }
  return files;
}
