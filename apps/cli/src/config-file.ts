import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isRecord } from '@rl/tensor/internal';
import { applyAssignments, assignmentsIn, checkAssignments, parseAssignment } from './assignments.js';
import { defined, readConfig, type Settings } from './config.js';
import { mapDataPaths } from './data-paths.js';
import { envOptionsIn } from './env-options.js';
import { referenceFrom, resolveFrom } from './load-env.js';
import { codeIn, EVALUATION_ENV, mapModules, type NamedCode } from './named-modules.js';
import { checkTrusted, trustedEnv } from './trust.js';

/** The flags that hold settings. */
export interface SettingFlags {
  readonly config?: string;
  readonly set?: readonly string[];
  readonly redis?: string;
  readonly trust?: boolean;
}

/** What marks the folder of a run or a sweep. */
const MANIFESTS = ['run.json', 'sweep.json'];

/** The settings with their paths resolved. Those that a sweep varies are shown in its table, so they stay short. */
function withResolvedPaths(folder: string, written: Settings): Settings {
  const fromHere = (path: string): string => referenceFrom('.', resolveFrom(folder, path));
  const settings = mapDataPaths(mapModules(written, fromHere), (path) => resolve(folder, path));
  if (typeof settings.env === 'string') settings.env = resolveFrom(folder, settings.env);
  if (!isRecord(settings.vary)) return settings;
  const vary = Object.entries(settings.vary).map(([key, values]) => [
    key,
    Array.isArray(values) ? values.map((value) => mapModules({ [key]: value }, fromHere)[key]) : values,
  ]);
  return { ...settings, vary: Object.fromEntries(vary) };
}

/** The code that a file names besides its environment, also among what it varies, unless `chosen` replaces it. */
function codeInFile(settings: Settings, chosen: Settings): NamedCode[] {
  const vary = assignmentsIn(isRecord(settings.vary) ? settings.vary : {});
  // An option of an environment counts with its whole list of values.
  const lists = vary.filter(({ keys }) => keys.slice(0, -1).includes('env'));
  const others = vary.filter((entry) => !lists.includes(entry));
  const values = others.flatMap(({ keys, value }) => [value].flat().map((one) => ({ keys, value: one })));
  const start = { ...settings, env: chosen.env ?? settings.env };
  const variants = [[], ...values.map((value) => [value])].map((one) => applyAssignments(start, [...one, ...lists]));
  const named = isRecord(chosen.evaluation) ? chosen.evaluation.env : undefined;
  return variants
    .flatMap(codeIn)
    .filter(({ key }) => !(key in chosen))
    .map((code) => (code.key === EVALUATION_ENV && typeof named === 'string' ? { ...code, name: named } : code));
}

/**
 * The settings of a config file, with its paths resolved. One in the folder of a run or a sweep is data like the rest of
 * that folder, so the user must have chosen the code that it names.
 *
 * @param given - The settings of the arguments and the flags.
 */
export function fromFile(given: Settings, { config: path, set = [], trust }: SettingFlags): Settings {
  if (path === undefined) return {};
  const folder = dirname(path);
  const assignments = assignmentsIn(readConfig(path));
  checkAssignments(assignments);
  const settings = withResolvedPaths(folder, applyAssignments({}, assignments));
  if (MANIFESTS.some((name) => existsSync(join(folder, name)))) {
    const chosen = { ...applyAssignments({}, set.map(parseAssignment)), ...defined(given) };
    const env = chosen.env as string | undefined;
    const options = envOptionsIn({ ...settings, ...(settings.vary as Settings | undefined) });
    trustedEnv(folder, { name: String(settings.env ?? ''), options: [options] }, { env, trust }, '--set env=PATH');
    const module = codeIn(chosen).map(({ name }) => name);
    checkTrusted(folder, codeInFile(settings, chosen), { env, module, trust }, '--set');
  }
  return settings;
}
