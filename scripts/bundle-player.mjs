// The last step of the build of @rl/search. It bundles the player into the text that a game's JavaScript export embeds.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';

const built = (name) => fileURLToPath(new URL(`../packages/search/dist/player/${name}`, import.meta.url));

// Only minifying drops every comment, with its paths and its other characters than ASCII. Printing again restores the layout.
const { outputFiles } = await build({
  entryPoints: [built('embedded.js')],
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  mainFields: ['module', 'main'],
  target: 'es2022',
  minifyWhitespace: true,
  write: false,
});
const { code } = await transform(outputFiles[0].text, { format: 'esm', target: 'es2022' });
const body = code.replace(/^export \{\s*(\w+)\s*\};\n$/m, 'return $1;');
if (body === code) throw new Error('embedded.js must export one name.');
writeFileSync(built('source.js'), `export const PLAYER_SOURCE = ${JSON.stringify(body)};\n`);
