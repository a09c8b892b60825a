import { resolve } from 'node:path';
import { build } from 'esbuild';

const PLACEHOLDER = /\/sandbox\/worker\/main\.bundle\.ts$/;

/** The library takes a stack frame under `node_modules` for its own, and so blames the game's line for an error. */
const SCRIPT_NAME = 'rl/node_modules/sandbox.js';

/**
 * A Vite plugin that fills `main.bundle.ts` with the script of the sandbox's worker. That worker can load nothing, so
 * the script is one text, also on the development server, where Vite would serve a worker module by module.
 */
export function sandboxScript() {
  return {
    name: 'sandbox-script',
    enforce: 'pre',
    async load(id) {
      if (!PLACEHOLDER.test(id)) return undefined;
      const { outputFiles, metafile } = await build({
        entryPoints: [id.replace('.bundle', '')],
        bundle: true,
        minify: true,
        target: 'es2022',
        // Chromium starts no module worker from an opaque origin.
        format: 'iife',
        define: { 'import.meta.url': '"rl:sandbox"' },
        footer: { js: `//# sourceURL=${SCRIPT_NAME}` },
        write: false,
        metafile: true,
      });
      // The development server takes each of these for an import, so their paths must be absolute.
      for (const path of Object.keys(metafile.inputs)) if (path.endsWith('.ts')) this.addWatchFile(resolve(path));
      return `export const SCRIPT = ${JSON.stringify(outputFiles[0].text)};`;
    },
  };
}
