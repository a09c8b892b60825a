// Makes a folder that runs on a GPU machine with only Node and the CUDA libraries: pnpm bundle:cuda [FOLDER]
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const MOST_BYTES = 30e6;
const PROGRAMS = ['apps/cli', 'apps/bench', 'benchmarks'];
const DATA = [
  'LICENSE',
  'benchmarks/reference',
  'benchmarks/workloads',
  'benchmarks/peers/serve.py',
  'benchmarks/peers/torch_peer.py',
];
/** Their dependencies are heavy and are loaded on first use, which the bundle never makes. */
const WITHOUT_DEPENDENCIES = ['@rl/datasets', '@rl/mujoco', '@rl/gymnasium', '@rl/video'];
/** Only the benchmarks in a browser load these. */
const LEFT_OUT = ['esbuild', 'playwright-core'];
const ENTRY = "import './benchmarks/dist/gpu/main.js';\n";

const root = fileURLToPath(new URL('..', import.meta.url));
const bundle = resolve(process.argv[2] ?? join(root, 'dist/rl-cuda'));

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isFile()) return [entry.name];
    const enters = entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.');
    return enters ? filesIn(join(folder, entry.name)).map((file) => join(entry.name, file)) : [];
  });

function isNeeded(file, { name, main }) {
  if (file === 'package.json' || /^licen[cs]e/i.test(basename(file))) return true;
  // TensorFlow.js ships many builds, of which Node loads one.
  if (name.startsWith('@tensorflow/')) return file === main || /^dist.*\.wasm$/.test(file);
  return /\.([cm]?js|json|node)$/.test(file);
}

/** The source of each package in the bundle's own node_modules. */
const hoisted = new Map();

function copyPackage(from, to) {
  const manifest = JSON.parse(readFileSync(join(from, 'package.json'), 'utf8'));
  for (const file of filesIn(from)) if (isNeeded(file, manifest)) cpSync(join(from, file), join(to, file));
  if (WITHOUT_DEPENDENCIES.includes(manifest.name)) return;
  const { paths } = createRequire(join(from, 'package.json')).resolve;
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) {
    if (name.startsWith('@types/') || LEFT_OUT.includes(name)) continue;
    const found = paths(name)
      .map((folder) => join(folder, name))
      .find(existsSync);
    const source = found && realpathSync(found);
    if (!source || hoisted.get(name) === source) continue;
    const parent = hoisted.has(name) ? to : bundle;
    if (parent === bundle) hoisted.set(name, source);
    copyPackage(source, join(parent, 'node_modules', name));
  }
}

const entry = join(bundle, 'run.mjs');
if (existsSync(entry) && readFileSync(entry, 'utf8') === ENTRY) rmSync(bundle, { recursive: true });
mkdirSync(bundle, { recursive: true });
if (readdirSync(bundle).length > 0) {
  console.error(`error: ${bundle} holds something other than an earlier bundle. Give an empty folder.`);
  process.exit(2);
}
writeFileSync(entry, ENTRY);
for (const program of PROGRAMS) copyPackage(join(root, program), join(bundle, program));
for (const path of DATA) cpSync(join(root, path), join(bundle, path), { recursive: true });

const sizes = readdirSync(bundle, { recursive: true }).map((path) => statSync(join(bundle, path)));
const bytes = sizes.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
console.log(
  `${bundle}: ${(bytes / 1e6).toFixed(1)} MB, for ${process.platform} ${process.arch}. Run it with: node run.mjs`,
);
if (bytes > MOST_BYTES) throw new Error(`The bundle must stay under ${MOST_BYTES / 1e6} MB.`);
