import { sameSpec, specFromState, specToState, UsageError, type State } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { copyOfDefinition, isEnvDefinition, type EnvDefinition } from './env.js';
import type { ModuleExport } from './module-export.js';
import { isModuleExport, MODULE_EXPORT_FORM } from './option-schemas.js';
import { describeValue } from './value-problem.js';

/** Throws unless `value` names an export of a module by its absolute URL. */
export function checkExport(where: string, name: string, value: unknown): ModuleExport {
  if (isModuleExport(value)) return value;
  throw new UsageError(`${where}: ${name} must be ${MODULE_EXPORT_FORM}.`);
}

let bundled: readonly object[] | undefined;

/** From now on this thread finds exports among these modules. In a bundle, every module has the bundle's URL. */
export function useBundledModules(modules: readonly object[]): void {
  bundled = modules;
}

function findBundled(modules: readonly object[], name: string): unknown {
  const having = modules.filter((module) => Object.hasOwn(module, name)) as Record<string, unknown>[];
  const [found, ...others] = new Set(having.map((module) => module[name]));
  if (having.length === 0) {
    throw new UsageError(
      `The worker's script has no export "${name}". Import the module that has it there, and pass it to serveWorker().`,
    );
  }
  if (others.length === 0) return found;
  throw new UsageError(`The worker's script has several exports "${name}". Give yours, and its source, another name.`);
}

async function importExport(module: string, name: string): Promise<unknown> {
  let exported: Record<string, unknown>;
  try {
    exported = await import(/* webpackIgnore: true */ /* @vite-ignore */ module);
  } catch (cause) {
    const advice = /\.[cm]?tsx?$/.test(module)
      ? ' Give compiled JavaScript, or run Node with a TypeScript loader.'
      : '';
    throw new UsageError(`Cannot load ${module}: ${messageOf(cause)}.${advice}`, { cause });
  }
  if (!(name in exported)) {
    throw new UsageError(`${module} has no export "${name}". It has: ${Object.keys(exported).join(', ')}.`);
  }
  return exported[name];
}

/** The export or, if that is a function, what it makes of the options. */
export async function loadExport({ module, export: name, options = {} }: ModuleExport): Promise<unknown> {
  const found = bundled ? findBundled(bundled, name) : await importExport(module, name);
  return typeof found === 'function' ? found(options) : found;
}

/** Makes a definition again from its `source`, as a worker does. */
export async function envFromSource(source: ModuleExport): Promise<EnvDefinition> {
  const found = await loadExport(checkExport('envFromSource', 'source', source));
  if (isEnvDefinition(found)) return found;
  throw new UsageError(
    `The export "${source.export}" of ${source.module} gave ${describeValue(found)}, not an environment definition.`,
  );
}

/** A definition as plain data. */
export interface PackedEnv {
  readonly source: ModuleExport;
  readonly id: string | undefined;
  readonly maxSteps: number | undefined;
  readonly observation: State;
  readonly action: State;
}

/** Prepares a definition for a worker, or says how to make one that can travel. */
export function packEnv(where: string, { source, id, maxSteps, observation, action }: EnvDefinition): PackedEnv {
  if (source === undefined) {
    throw new UsageError(
      `${where}: workers cannot load ${id ?? 'this environment'}, since functions cannot be sent to another thread. ` +
        "Export it from a module of its own, and give it source: { module: import.meta.url, export: 'default' }.",
    );
  }
  const specs = { observation: specToState(observation), action: specToState(action) };
  return { source: checkExport(where, "the environment's source", source), id, maxSteps, ...specs };
}

/** The inverse of {@link packEnv}. The sender's name and time limit hold, as they may have been changed on a copy. */
export async function unpackEnv(packed: PackedEnv): Promise<EnvDefinition> {
  const loaded = await envFromSource(packed.source);
  const [observation, action] = [packed.observation, packed.action].map(specFromState);
  if (!sameSpec(observation, loaded.observation) || !sameSpec(action, loaded.action)) {
    throw new UsageError(
      `The environment goes from ${action} to ${observation}, but its source gives one from ${loaded.action} to ` +
        `${loaded.observation}. A definition that wraps another needs a source of its own.`,
    );
  }
  return { ...copyOfDefinition(loaded), id: packed.id, maxSteps: packed.maxSteps, observation, action };
}
