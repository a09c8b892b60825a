// What can be wrong with one packed package. Each function returns a list of sentences.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import ts from 'typescript';
import { manifestIn, needsOf, ROOT } from './workspace.mjs';

/** The files that every package has. pnpm copies the licence from the root. */
const ALWAYS = ['package.json', 'README.md', 'LICENSE'];
const isForTests = (file) => /\.test\.ts$|(^|\/)testing\//.test(file);
const isCode = (file) => /\.[cm]?[jt]s$/.test(file);

/** Reads a tarball: `{ bytes, archive, files, read, manifest }`. */
export function openTarball(path) {
  const bytes = new Uint8Array(readFileSync(path));
  const archive = createPackageFromTarballData(bytes);
  const prefix = `/node_modules/${archive.packageName}/`;
  const read = (file) => archive.readFile(prefix + file);
  const files = archive.listFiles().map((file) => file.slice(prefix.length));
  return { bytes, archive, files, read, manifest: JSON.parse(read('package.json')) };
}

async function publintFaults({ bytes }) {
  const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer } });
  return messages.map((message) => `publint: ${formatMessage(message, pkg, { color: false })}`);
}

/** As attw's profile `esm-only`: the packages are ES modules, for resolvers that read `exports`. */
async function attwFaults({ archive, manifest }) {
  if (!manifest.exports) return [];
  const { types, problems } = await checkPackage(archive);
  if (!types) return ['attw: it has no types.'];
  return problems
    .filter((problem) => !['node10', 'node16-cjs'].includes(problem.resolutionKind ?? problem.resolutionOption))
    .map(({ trace: _, ...problem }) => `attw: ${JSON.stringify(problem)}`);
}

function metadataFaults({ manifest, files, read }) {
  const root = manifestIn(ROOT);
  const faults = [];
  for (const key of ['description', 'keywords']) if (!manifest[key]?.length) faults.push(`It has no "${key}".`);
  for (const key of ['author', 'license', 'type', 'engines']) {
    const [value, wanted] = [manifest[key], root[key]].map((entry) => JSON.stringify(entry));
    if (value !== wanted) faults.push(`Its "${key}" must be ${wanted}, as in the root.`);
  }
  if (files.includes('README.md') && !/^```(ts|js|sh)$/m.test(read('README.md'))) {
    faults.push('Its README has no example.');
  }
  return faults;
}

/** A package ships the build of each source file, and every other file of its folder that is not for tests. */
function contentFaults({ files }, sources) {
  const wanted = sources
    .filter((file) => !isForTests(file) && !file.endsWith('.d.ts') && !['tsconfig.json', 'CHANGELOG.md'].includes(file))
    .flatMap((file) => {
      const [, module, format] = /^src\/(.*)\.(c?)ts$/.exec(file) ?? [];
      return module ? [`dist/${module}.${format}js`, `dist/${module}.d.${format}ts`] : [file];
    });
  const expected = new Set([...ALWAYS, ...wanted]);
  return [
    ...[...expected].filter((file) => !files.includes(file)).map((file) => `It does not ship ${file}.`),
    ...files
      .filter((file) => !expected.has(file))
      .map((file) => `It ships ${file}, which is for tests or has no source. If it is stale, delete it.`),
  ];
}

/** The packages that a file's strings name. A string, not only an import, since some are loaded by `require`. */
function packagesNamedIn(file, text) {
  const names = [];
  const visit = (node) => {
    if (ts.isStringLiteralLike(node)) names.push(/^(@[^/]+\/)?[^/]*/.exec(node.text)[0]);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(posix.basename(file), text, ts.ScriptTarget.Latest));
  return names;
}

/** A declared package is named in the code, or is the peer of another that is declared. ESLint checks the reverse. */
function unusedFaults({ manifest, files, read }, sources, folder, manifests) {
  const peersOf = (declared) => declared.flatMap((name) => Object.keys(manifests.get(name)?.peerDependencies ?? {}));
  const needs = Object.keys(needsOf(manifest));
  const shipped = files.filter(isCode).flatMap((file) => packagesNamedIn(file, read(file)));
  const used = new Set([...shipped, ...peersOf(needs)]);
  const tools = Object.keys(manifest.devDependencies ?? {});
  const written = sources
    .filter(isCode)
    .flatMap((file) => packagesNamedIn(file, readFileSync(join(folder, file), 'utf8')));
  const tested = new Set([...written, ...needs, ...peersOf(tools)]);
  return [
    ...needs.filter((name) => !used.has(name)),
    ...tools.filter((name) => !tested.has(name.replace('@types/', ''))),
  ].map((name) => `It declares ${name} and does not use it.`);
}

/** Every fault of a tarball that was packed from `folder`. `manifests` has those of all tarballs, by name. */
export async function tarballFaults(tarball, folder, manifests) {
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: folder,
  });
  const sources = listing.toString().split('\0').filter(Boolean);
  return [
    ...(await publintFaults(tarball)),
    ...(await attwFaults(tarball)),
    ...metadataFaults(tarball),
    ...contentFaults(tarball, sources),
    ...unusedFaults(tarball, sources, folder, manifests),
  ];
}
