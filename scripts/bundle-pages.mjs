// The last step of the build of a package that has pages, run in its folder. An installed package has no bundler, so a
// page's script is bundled here: `NAME.bundle.js` gets the export `SCRIPT`, which is `NAME.js` and all that it imports.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { filesIn } from './packages/workspace.mjs';

const SUFFIX = '.bundle.js';

/** Fills in the bundles of the built package in a folder. */
export async function bundlePages(folder) {
  const dist = resolve(folder, 'dist');
  for (const file of filesIn(dist).filter((name) => name.endsWith(SUFFIX))) {
    const { outputFiles } = await build({
      entryPoints: [join(dist, `${file.slice(0, -SUFFIX.length)}.js`)],
      bundle: true,
      format: 'iife',
      target: 'es2022',
      minify: true,
      write: false,
    });
    const [{ text }] = outputFiles;
    // esbuild escapes a closing tag in a string, but this too would change where an inline script ends.
    if (/<!--|<\/script/i.test(text)) throw new Error(`${file} holds "<!--" or "</script", so it cannot be inlined.`);
    writeFileSync(join(dist, file), `export const SCRIPT = ${JSON.stringify(text)};\n`);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundlePages('.');
