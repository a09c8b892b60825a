import { isEnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { SettingError } from '@rl/tensor/internal';
import { algorithmNamed, ALGORITHMS, type Algorithm, type AlgorithmFactory } from '@rl/trainers';
import { is } from 'valibot';
import type { Settings } from './config.js';
import { isEnvId, isModuleFile, isModulePath } from './load-env.js';
import { namesModule } from './named-modules.js';
import { importUserModule, isAlgorithmDefinition, isAlgorithmExport } from './user-module.js';

const ADVICE = "Write: export default defineAlgorithm({ … }), with defineAlgorithm from '@rl/trainers'.";

const misplaced = (name: string): string =>
  `The algorithm comes before the environment, or is left out, as in: rl train ${name}`;

/** Whether a name is that of a built-in algorithm, in any case. */
export const isAlgorithmName = (name: string): boolean =>
  ALGORITHMS.some((listed) => listed.name === name.toLowerCase());

function whyNoAlgorithm(path: string, exported: readonly unknown[]): string {
  if (exported.some(isAlgorithmDefinition))
    return `${path} exports the definition of an algorithm, but not the algorithm. ${ADVICE}`;
  if (exported.some(isEnvDefinition)) return `${path} exports an environment. ${misplaced(path)}`;
  const other = exported.some((value) => typeof value === 'function')
    ? `\nIf its function makes an environment: ${misplaced(path)}`
    : '';
  return `${path} exports no algorithm. ${ADVICE}${other}`;
}

/**
 * A built-in algorithm, or the one that a module exports: from `defineAlgorithm`, or already called with options. This
 * runs the module, so a name from a folder must be trusted first.
 */
export async function loadAlgorithm(name: string): Promise<Algorithm> {
  if (!isModulePath(name)) {
    if (!isAlgorithmName(name) && (await isEnvId(name))) throw new UsageError(misplaced(name));
    return algorithmNamed(name.toLowerCase());
  }
  if (!isModuleFile(name)) throw new UsageError(`There is no algorithm module at ${name}.`);
  const exported = await importUserModule(name, 'algorithm');
  const defaults: unknown[] = [exported, exported?.default];
  const all = [...defaults, ...Object.values(exported ?? {})];
  const found = (defaults.some(isAlgorithmExport) ? defaults : all).filter(isAlgorithmExport);
  if (found.length === 0) throw new UsageError(whyNoAlgorithm(name, all));
  if (new Set(found).size > 1)
    throw new UsageError(`${name} exports ${found.length} algorithms. Make one of them its default export.`);
  const chosen = found[0] as AlgorithmFactory | Algorithm;
  return typeof chosen === 'function' ? chosen() : chosen;
}

async function importFunction(key: string, path: string): Promise<unknown> {
  if (!namesModule(key, path))
    throw new SettingError(key, `${key} must be the path of a module, such as ./${key}.ts; got "${path}".`);
  if (!isModuleFile(path)) throw new SettingError(key, `There is no ${key} module at ${path}.`);
  const exported = await importUserModule(path, 'algorithm');
  const found = [exported, exported?.default].find((value: unknown) => typeof value === 'function');
  if (found && !isAlgorithmExport(found)) return found;
  const example = key === 'network' ? '({ inputs, outputs, rng }) => …' : '(…) => …';
  throw new SettingError(key, `${path} exports no function for ${key}. Write: export default ${example}`);
}

/** The algorithm with more options. One that takes a function is given as the path of a module that exports it. */
export async function withOptions({ factory, options: own }: Algorithm, options: Settings): Promise<Algorithm> {
  const loaded = { ...own, ...options };
  for (const [key, value] of Object.entries(options)) {
    const schema = factory.schemas[key];
    if (typeof value === 'string' && schema && !is(schema, value) && is(schema, () => {}))
      loaded[key] = await importFunction(key, value);
  }
  return factory(loaded);
}
