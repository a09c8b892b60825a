// Makes the root installable from a git URL, as the package `rl`. It is the root's `prepare` script.
//
// The packages are not bundled: workers and environments find each other by the URLs of their modules. Each is built
// into dist/package/node_modules, where the others find it, and `rl/NAME` is one line that exports `@rl/NAME`.
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { publicEntryPointsOf, publishedPackages, ROOT } from './workspace.mjs';

const OUTPUT = join(ROOT, 'dist/package');
/** The root's own node_modules, where the sources of the packages that follow find each finished one. */
const STAGE = join(ROOT, 'node_modules/@rl');

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Does what `tsc --noCheck` does in a folder, but reads the declarations that all packages share only once. */
function compiler(ts) {
  const parsed = new Map();
  const fail = (diagnostic) => {
    throw new Error(`${diagnostic.file?.fileName}: ${ts.flattenDiagnosticMessageText(diagnostic.messageText, '\n')}`);
  };
  const system = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: fail };
  return (folder) => {
    const config = ts.getParsedCommandLineOfConfigFile(join(folder, 'tsconfig.json'), { noCheck: true }, system);
    const host = ts.createCompilerHost(config.options);
    const { getSourceFile } = host;
    host.getSourceFile = (file, ...rest) => {
      if (!parsed.has(file)) parsed.set(file, getSourceFile(file, ...rest));
      return parsed.get(file);
    };
    const { diagnostics } = ts.createProgram(config.fileNames, config.options, host).emit();
    [...config.errors, ...diagnostics].forEach(fail);
  };
}

async function assemble() {
  const compile = compiler((await import('typescript')).default);
  const { bundlePages } = await import('../bundle-pages.mjs');
  const packages = publishedPackages();
  for (const { name, folder, manifest } of packages) {
    compile(folder);
    if (name === '@rl/search') await import('../bundle-player.mjs');
    if (manifest.scripts.build.includes('bundle-pages')) await bundlePages(folder);
    // A pattern stands for its whole folder, which in a fresh clone holds nothing else.
    for (const path of ['package.json', ...manifest.files.map((pattern) => pattern.split('/*')[0])]) {
      cpSync(join(folder, path), join(STAGE, name.slice('@rl/'.length), path), { recursive: true });
    }
  }
  for (const name of packages.flatMap(({ manifest }) => publicEntryPointsOf(manifest))) {
    const path = join(OUTPUT, 'library', name.slice('@rl/'.length));
    for (const extension of ['.js', '.d.ts']) write(path + extension, `export * from '${name}';\n`);
  }
  write(join(OUTPUT, 'rl.js'), "#!/usr/bin/env node\nimport './node_modules/@rl/cli/dist/bin.js';\n");
  mkdirSync(join(OUTPUT, 'node_modules'));
  renameSync(STAGE, join(OUTPUT, 'node_modules/@rl'));
}

// `pnpm install` in a checkout runs this script too, and npm runs it twice in its clone.
const isCheckout = existsSync(join(ROOT, 'node_modules/.pnpm'));
if (!isCheckout && !existsSync(join(OUTPUT, 'node_modules/@rl'))) {
  for (const folder of [OUTPUT, STAGE]) rmSync(folder, { recursive: true, force: true });
  await assemble();
}
