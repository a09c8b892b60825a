import { readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { throwSite, unlessStuck } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { isRecord, messageOf } from '@rl/tensor/internal';

/** The library's entries that a user's module may import without installing them, as `@rl/NAME` or `rl/NAME`. */
const PROVIDED = [
  '@rl/tensor/node',
  '@rl/tensor/internal',
  '@rl/tensor',
  '@rl/envs',
  '@rl/games',
  '@rl/mujoco/node',
  '@rl/mujoco',
  '@rl/gymnasium',
  '@rl/scattering',
  '@rl/buffers/node',
  '@rl/buffers',
  '@rl/collectors',
  '@rl/search',
  '@rl/runtime',
  '@rl/tensor-envs',
  '@rl/nn',
  '@rl/objectives',
  '@rl/trainers/node',
  '@rl/trainers/policy',
  '@rl/trainers',
];

/** The other packages that it gets from the command. Node loads them itself, so that each has one instance. */
const SHARED = ['@tensorflow/tfjs-core', '@tensorflow/tfjs-layers', 'valibot'];

/** The whole of TensorFlow.js would bring a second copy of its core, and backends that replace the command's. */
const REFUSED = {
  get '@tensorflow/tfjs'(): never {
    throw new UsageError(
      "it imports '@tensorflow/tfjs'. Import the ops from '@tensorflow/tfjs-core' and the layers from " +
        "'@tensorflow/tfjs-layers', and write tf.add(a, b) for a.add(b).",
    );
  },
};

/** What a module is loaded as. A network counts as part of an algorithm, and `rl worker` takes any kind. */
type ModuleKind = 'environment' | 'algorithm' | 'any';

/** Whether it comes from `defineAlgorithm`, called or not. Testing by its shape loads no TensorFlow.js. */
export function isAlgorithmExport(value: unknown): boolean {
  const { factory = value } = Object(value) as { factory?: unknown };
  return typeof factory === 'function' && 'definition' in factory && 'schemas' in factory;
}

/** Whether it is what `defineAlgorithm` takes, which a module may export by mistake. */
export const isAlgorithmDefinition = (value: unknown): boolean =>
  isRecord(value) && 'loop' in value && 'build' in value;

function aliases(): Record<string, string> {
  const locate = (name: string): string => fileURLToPath(import.meta.resolve(name));
  return Object.fromEntries([
    ...[...PROVIDED, ...SHARED].map((name) => [name, locate(name)]),
    ...PROVIDED.map((name) => [name.slice('@'.length), locate(name)]),
  ]);
}

/** Such an environment is traced with the policy, so like an algorithm it needs the command's own packages. */
function importsTensorEnvs(file: string): boolean {
  try {
    return /['"]@?rl\/tensor-envs['"]/.test(readFileSync(file, 'utf8'));
  } catch {
    // Loading it will say why it cannot be read.
    return false;
  }
}

function whyNotLoaded(cause: unknown, kind: ModuleKind): string {
  const [{ name, code }, message] = [Object(cause) as NodeJS.ErrnoException, messageOf(cause)];
  // The other lines list the modules that asked for it.
  if (code === 'MODULE_NOT_FOUND') return message.split('\n')[0];
  if (kind !== 'environment') {
    const site = throwSite(cause);
    return site === undefined || site.startsWith(fileURLToPath(import.meta.url)) ? message : `${message} (at ${site})`;
  }
  if (name !== 'ReferenceError' && code !== 'ERR_UNKNOWN_FILE_EXTENSION') return message;
  const site = name === 'ReferenceError' ? throwSite(cause) : undefined;
  return (
    `${message}${site === undefined ? '' : ` at ${site}`}. An environment runs in Node, without a page or a bundler. ` +
    "If it needs those, move the game's rules into a module that imports no page code, styles or images."
  );
}

/** The exports of a TypeScript or JavaScript file. Its imports follow `paths` in the nearest tsconfig.json. */
export async function importUserModule(path: string, kind: ModuleKind): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti');
  // What lies beside a link to the file has no say in what the file imports.
  const file = realpathSync(path);
  const isTraced = kind === 'algorithm' || importsTensorEnvs(file);
  const virtualModules = isTraced ? REFUSED : {};
  const options = { alias: aliases(), nativeModules: SHARED, virtualModules, fsCache: false, interopDefault: false };
  let loader;
  let unread = '';
  try {
    loader = createJiti(import.meta.url, { ...options, tsconfigPaths: dirname(file) });
  } catch (error) {
    // Most modules need nothing from that file, which may extend one that is not installed on this machine.
    loader = createJiti(import.meta.url, options);
    unread = ` (Its tsconfig.json was passed over: ${messageOf(error)})`;
  }
  try {
    // Node would load plain JavaScript itself, and give traced code its project's own copies of the packages.
    const mustTransform = isTraced && /\.m?js$/.test(file) && !loader.cache[file]?.loaded;
    const loading = mustTransform
      ? loader.evalModule(readFileSync(file, 'utf8'), { filename: file, async: true, forceTranspile: true })
      : loader.import(file);
    return (await unlessStuck(Promise.resolve(loading), 'its top-level code')) as Record<string, unknown>;
  } catch (cause) {
    throw new UsageError(`Cannot load ${path}: ${whyNotLoaded(cause, kind)}${unread}`, { cause });
  }
}
