import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { BUILT_IN_ENVS, builtInEnv, isEnvDefinition, type EnvDefinition, type EnvListing } from '@rl/envs';
import { copyOfDefinition, TENSOR_TWINS } from '@rl/envs/internal';
import { MUJOCO_ENVS, mujocoEnv } from '@rl/mujoco';
import { SettingError, unknownName } from '@rl/tensor/internal';
import type { Settings } from './config.js';
import { callEnvFunction, checkOptionsRead, type EnvFunction } from './env-function.js';
import { canonicalJson, checkStorable } from './env-options.js';
import { importUserModule, isAlgorithmExport } from './user-module.js';

/** What the id of one of Gymnasium's environments starts with. */
export const GYMNASIUM = 'gym:';

/** What the Python module or the id of one of PettingZoo's environments is prefixed with. */
export const PETTINGZOO = 'pettingzoo:';

export const isInPython = (name: string): boolean => name.startsWith(GYMNASIUM) || name.startsWith(PETTINGZOO);

type ListedEnv = Omit<EnvListing, 'id'> & { readonly id: string };

const CORE_ENVS = [...BUILT_IN_ENVS, ...TENSOR_TWINS, ...MUJOCO_ENVS];

const isCoreId = (name: string): boolean => CORE_ENVS.some(({ id }) => id === name);

/** The environments that need no Python and no module. Listing them loads the games, but no simulator. */
export async function listedEnvs(): Promise<ListedEnv[]> {
  const { GAMES } = await import('@rl/games');
  const games = GAMES.map(({ id, description, observation, action, maxSteps }) => ({
    id,
    description,
    observation,
    action,
    maxSteps,
  }));
  return [...BUILT_IN_ENVS, ...TENSOR_TWINS, ...games, ...MUJOCO_ENVS];
}

export const listedIds = async (): Promise<string[]> => (await listedEnvs()).map(({ id }) => id);

export const isListedId = async (name: string): Promise<boolean> =>
  isCoreId(name) || (await listedIds()).includes(name);

/** Whether a name is an environment's id, as opposed to a path or a mistake. */
export const isEnvId = async (name: string): Promise<boolean> => isInPython(name) || isListedId(name);

export function isModulePath(name: string): boolean {
  return !isInPython(name) && /\.[cm]?[jt]sx?$|[\\/]/.test(name);
}

export const isModuleFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** An environment's id, or the bare name of its module. */
export function labelOf(name: string): string {
  return isModulePath(name) ? basename(name).replace(/\.\w+$/, '') : name;
}

/** How to name an environment or a module from within a folder, so that the two can move together. */
export function referenceFrom(directory: string, name: string): string {
  if (!isModulePath(name)) return name;
  const path = relative(directory, name);
  return isAbsolute(path) ? path : `./${path.split(sep).join('/')}`;
}

/** The inverse of {@link referenceFrom}. */
export function resolveFrom(directory: string, name: string): string {
  return isModulePath(name) ? resolve(directory, name) : name;
}

/** The options that are the bridge's. All others are Python's keyword arguments, so that none names a program to start. */
const BRIDGE_OPTIONS = ['maxSteps', 'maxLength', 'findMask', 'isolate', 'groups', 'pythonTimeout', 'reportInfo'];

/** Asking for the specs starts Python, and a sweep asks for each configuration. */
const bridged = new Map<string, EnvDefinition>();

async function envInPython(id: string, options: Settings): Promise<EnvDefinition> {
  const { gymnasiumEnv, pettingZooEnv } = await import('@rl/gymnasium');
  const open = id.startsWith(GYMNASIUM) ? gymnasiumEnv : pettingZooEnv;
  const part = (isOfBridge: boolean): object =>
    Object.fromEntries(Object.entries(options).filter(([name]) => BRIDGE_OPTIONS.includes(name) === isOfBridge));
  const key = canonicalJson([id, options]);
  if (!bridged.has(key))
    bridged.set(key, open(id.slice(id.indexOf(':') + 1), { ...part(true), kwargs: { ...part(false) } }));
  return bridged.get(key)!;
}

async function envWithId(id: string, options: Settings): Promise<EnvDefinition> {
  if (isInPython(id)) return envInPython(id, options);
  if (!(await isListedId(id))) {
    const unknown = unknownName('environment', id, await listedIds());
    throw new SettingError('env', `${unknown} For one of Gymnasium's, write ${GYMNASIUM}${id}.`);
  }
  if (!isCoreId(id)) return (await import('@rl/games')).gameEnv(id, options);
  const known = ['maxSteps', ...(BUILT_IN_ENVS.find((env) => env.id === id)?.options ?? [])];
  const other = Object.keys(options).find((name) => !known.includes(name));
  if (other !== undefined) {
    const names = known.map((name) => `env.${name}`).join(' and ');
    throw new SettingError(`env.${other}`, `${id} has no option env.${other}. It has only ${names}.`);
  }
  if (TENSOR_TWINS.some((env) => env.id === id)) return (await import('@rl/tensor-envs')).builtInTensorEnv(id, options);
  return MUJOCO_ENVS.some((env) => env.id === id) ? mujocoEnv(id, options) : builtInEnv(id, options);
}

/** The definition that a module exports, or the function that is its default export: if it has no one definition, or there are options. */
export async function importEnv(path: string, hasOptions = false): Promise<EnvDefinition | EnvFunction> {
  if (!isModuleFile(path)) throw new SettingError('env', `There is no environment module at ${path}.`);
  const exported = await importUserModule(path, 'environment');
  const defaults: unknown[] = [exported, exported?.default];
  const chosen = defaults.find(isEnvDefinition);
  const found = chosen ? [chosen] : Object.values(exported ?? {}).filter(isEnvDefinition);
  const make = defaults.find((value): value is EnvFunction => typeof value === 'function' && !isAlgorithmExport(value));
  if (found.length === 1 && !(make && hasOptions)) return found[0];
  if (make) return make;
  if (found.length === 0 && defaults.some(isAlgorithmExport))
    throw new SettingError('env', `${path} exports an algorithm. That goes first, as in: rl train ALGORITHM ENV`);
  const count = found.length === 0 ? 'no environment' : `${found.length} environments`;
  throw new SettingError('env', `${path} exports ${count}. Write: export default defineEnv({ … }).`);
}

/** The `source` of a module's environment. */
export async function reloadEnv({ path, options }: { path: string; options: Settings }): Promise<EnvDefinition> {
  const found = await importEnv(path, Object.keys(options).length > 0);
  const env = typeof found === 'function' ? await callEnvFunction(path, found, structuredClone(options)) : found;
  // Only this loader can read the module in a worker, whatever source it declares. Its methods may be a class's.
  const source = { module: import.meta.url, export: 'reloadEnv', options: { path, options } };
  return { ...copyOfDefinition(env), source };
}

/** A sweep loads an environment for each configuration, and the check may have to play it. */
const checked = new Set<string>();

async function checkModuleOptions(path: string, options: Settings): Promise<void> {
  const [[first], key] = [Object.keys(options), canonicalJson([path, options])];
  if (first === undefined || checked.has(key)) return;
  const found = await importEnv(path, true);
  if (typeof found !== 'function') {
    throw new SettingError(
      `env.${first}`,
      `${path} exports an environment that takes no options, so env.${first} would have no effect. ` +
        `Export a function in its place: export default ({ ${first} }) => defineEnv({ … }).`,
    );
  }
  await checkOptionsRead(path, found, options);
  checked.add(key);
}

/**
 * An environment by id, or the one that a TypeScript or JavaScript module exports. An option that it does not read is
 * refused. This runs the code that the name stands for, so a name from a folder goes through `trustedEnv` first.
 */
export async function loadEnv(name: string, options: Settings = {}): Promise<EnvDefinition> {
  checkStorable('env', options);
  if (!isModulePath(name)) return envWithId(name, options);
  const path = resolve(name);
  await checkModuleOptions(path, options);
  return reloadEnv({ path, options });
}
