// Reads the workspace with Node alone, since an install from a git URL has no pnpm workspace.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The package.json in a folder. */
export const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** The files under a folder, as relative paths with forward slashes. */
export function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)).map((file) => `${entry.name}/${file}`) : [entry.name],
  );
}

/** What a manifest makes a user install, or lets them: names and ranges. */
export function needsOf({ dependencies, optionalDependencies, peerDependencies }) {
  return { ...dependencies, ...optionalDependencies, ...peerDependencies };
}

/** The packages that are not private, as `{ name, folder, manifest }`, each after those that it needs. */
export function publishedPackages() {
  const found = ['packages', 'apps']
    .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => join(ROOT, parent, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, manifest: manifestIn(folder) }))
    .filter(({ manifest }) => !manifest.private)
    .map((entry) => ({ name: entry.manifest.name, ...entry }));
  const ordered = new Set();
  const add = (entry) => {
    if (ordered.has(entry)) return;
    found.filter(({ name }) => name in needsOf(entry.manifest)).forEach(add);
    ordered.add(entry);
  };
  found.forEach(add);
  return [...ordered];
}

/** The specifiers by which a package can be imported, such as `@rl/buffers` and `@rl/buffers/node`. */
export function entryPointsOf({ name, exports = {} }) {
  return Object.keys(exports).map((path) => name + path.slice(1));
}

/** The entry points that are for users. */
export const publicEntryPointsOf = (manifest) => entryPointsOf(manifest).filter((name) => !name.includes('/internal'));
