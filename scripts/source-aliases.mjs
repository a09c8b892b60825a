import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const packages = fileURLToPath(new URL('../packages', import.meta.url));

/** A package's `#name` imports lead to its build. These lead to the source of the files that Node loads. */
function sourceAliases(name) {
  const manifest = join(packages, name, 'package.json');
  if (!existsSync(manifest)) return [];
  const { imports = {} } = JSON.parse(readFileSync(manifest, 'utf8'));
  const source = (built) => join(packages, name, built.replace('./dist/', 'src/').replace(/js$/, 'ts'));
  return Object.entries(imports).map(([alias, target]) => [alias, source(target.node ?? target)]);
}

/** dependency-cruiser takes aliases in the form of a webpack configuration. */
export default { resolve: { alias: Object.fromEntries(readdirSync(packages).flatMap(sourceAliases)) } };
