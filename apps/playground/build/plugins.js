import { IMPORTABLE } from '../src/sandbox/limits.ts';
import { declarations } from './declarations.js';
import { gameSources } from './game-sources.js';

/** A Vite plugin for the module `#name`, whose default export is data that is made during the build. */
function dataModule(name, make) {
  const id = `\0${name}`;
  return {
    name,
    enforce: 'pre',
    resolveId: (specifier) => (specifier === `#${name}` ? id : undefined),
    load: (asked) => (asked === id ? `export default ${JSON.stringify(make())};` : undefined),
  };
}

/** The Vite plugins for the modules of `src/built.d.ts`. */
export const editorPlugins = () => [
  dataModule('game-sources', gameSources),
  dataModule('declarations', () => declarations(IMPORTABLE)),
];
