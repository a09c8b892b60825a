import { resolve } from 'node:path';
import { UsageError } from '@rl/tensor';
import { checkNumber, isRecord, type SettingError } from '@rl/tensor/internal';
import { planRun, type Reason } from '@rl/trainers';
import { readArguments } from '../arguments.js';
import { checkAssignments, namesEnv, parseAssignment, type Assignment } from '../assignments.js';
import { fromFile } from '../config-file.js';
import { defined, parseValue, type Settings } from '../config.js';
import { mapDataPaths } from '../data-paths.js';
import { canonicalJson } from '../env-options.js';
import { loadAlgorithm } from '../load-algorithm.js';
import { resolveFrom } from '../load-env.js';
import { mapModules } from '../named-modules.js';
import { formatCount } from '../output.js';
import { readRequest, UnknownSettingError } from '../request.js';
import type { BudgetFlags } from '../train/budget.js';
import { UntrustedError } from '../untrusted-error.js';
import { numberIn } from '../values.js';
import { describeSettings } from './describe.js';
import { grid, MOST_TRIALS, readSpace, sample, type Space } from './space.js';
import { currentSpecs } from './specs.js';
import { allSettings, checkTrialTimeout, type Configuration, type SweepPlan } from './trials.js';

/** The flags that decide a sweep's trials. */
export interface PlanFlags extends BudgetFlags {
  readonly config?: string;
  readonly set?: readonly string[];
  readonly vary?: readonly string[];
  readonly seeds?: string;
  readonly samples?: number;
  readonly from?: string;
  readonly seed?: number;
  readonly dataset?: string;
  readonly runtime?: string;
  readonly trust?: boolean;
}

const USUAL_SEEDS = 5;
const COUNT = { min: 1, max: MOST_TRIALS, integer: true };
export const SWEEP_KEYS = ['vary', 'seeds', 'seed', 'samples', 'trialTimeout'];
const FIXED: Readonly<Record<string, string>> = {
  env: 'Returns in different environments cannot be ranked together: run one sweep for each. To vary an option of one, write env.NAME.',
  dataset: 'Run one sweep for each dataset.',
  from: 'Run one sweep for each run to start from.',
  seed: 'Every configuration runs with each of the seeds: use --seeds.',
};

/** A list on the command line needs no brackets. */
function parseList(flag: string, text: string, key?: string): unknown {
  return parseValue(flag, /^\s*[[{]/.test(text) ? text : `[${text}]`, key);
}

function varyFlags(entries: readonly string[]): Settings {
  const vary = new Map<string, unknown>();
  for (const entry of entries) {
    const [, key, values] = /^\s*([^=]+?)\s*=(.+)$/s.exec(entry) ?? [];
    if (key === undefined) throw new UsageError(`--vary takes KEY=VALUES, such as gamma=0.98,0.99; got "${entry}".`);
    if (vary.has(key)) throw new UsageError(`--vary ${key} is given twice. Put its values in one list.`);
    vary.set(key, parseList(`--vary ${key}`, values, key));
  }
  return Object.fromEntries(vary);
}

/** Whether setting `outer` also sets `key`. Naming the environment sets none of its options. */
const covers = (outer: string, key: string): boolean =>
  key === outer || (outer !== 'env' && key.startsWith(`${outer}.`));

/** What is varied. The command line wins over the file, and neither may both fix and vary one setting. */
function spaceOf(file: Settings, fixed: readonly string[], { config, vary = [] }: PlanFlags): Space {
  const [inFile, inFlags] = [file.vary ?? {}, varyFlags(vary)];
  if (!isRecord(inFile))
    throw new UsageError(`${config}: vary must hold settings by name, such as "gamma: [0.98, 0.99]".`);
  const refuseBoth = (varied: Settings, keys: readonly string[], where: string): void => {
    const both = keys.find((key) => Object.keys(varied).some((outer) => covers(outer, key)));
    if (both !== undefined) throw new UsageError(`${where}: ${both} is both set and varied. Remove one of the two.`);
  };
  refuseBoth(inFile, Object.keys(file), String(config));
  const overridden = [...fixed, ...Object.keys(inFlags)];
  const kept = Object.entries(inFile).filter(([key]) => !overridden.some((outer) => covers(outer, key)));
  const all = { ...Object.fromEntries(kept), ...inFlags };
  refuseBoth(all, fixed, 'sweep');
  for (const key of Object.keys(all)) {
    if (Object.hasOwn(FIXED, key)) throw new UsageError(`${key} cannot be varied. ${FIXED[key]}`);
  }
  return readSpace(all);
}

/** Whether each algorithm of the sweep has an option named `samples`, as cql does. */
async function hasSamplesOption(given: Settings, file: Settings, { set = [], vary = [] }: PlanFlags): Promise<boolean> {
  const assigned = set.map(parseAssignment).findLast(({ keys }) => keys[0] === 'algorithm')?.value;
  const varied = { ...(file.vary as Settings | undefined), ...varyFlags(vary) }.algorithm;
  for (const name of [given.algorithm ?? assigned ?? varied ?? file.algorithm ?? 'ppo'].flat()) {
    // A mistake in the algorithm is reported later, with its line.
    const algorithm = await loadAlgorithm(String(name)).catch(() => undefined);
    if (!algorithm?.factory.schemas.samples) return false;
  }
  return true;
}

function seedsOf({ seeds = USUAL_SEEDS, seed, samples }: Settings): number[] {
  const check = (name: string, value: unknown): number =>
    checkNumber('sweep', name, value, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
  const first = check('seed', seed === undefined ? 0 : seed);
  if (!Array.isArray(seeds)) {
    const count = checkNumber('sweep', 'seeds', seeds, COUNT);
    return Array.from({ length: count }, (_, i) => first + i);
  }
  if (seed !== undefined && samples === undefined)
    throw new UsageError('sweep: seed has no effect on a grid with a list of seeds. Remove it.');
  const list = seeds.map((value) => check('each of seeds', value));
  if (list.length > 0 && new Set(list).size === list.length) return list;
  throw new UsageError(`sweep: seeds must be a count, or a list of different seeds; got ${JSON.stringify(seeds)}.`);
}

/** The varied settings of each configuration. */
function pointsOf(space: Space, { samples, seed = 0 }: Settings, seeds: number): Settings[] {
  const count = samples === undefined ? undefined : checkNumber('sweep', 'samples', samples, COUNT);
  const points = count === undefined ? grid(space) : sample(space, count, Number(seed));
  if (points.length * seeds <= MOST_TRIALS) return points;
  throw new UsageError(`The sweep has over ${formatCount(MOST_TRIALS)} trials. Use fewer configurations or seeds.`);
}

/** What every configuration shares, as `rl train` takes it. */
interface Common extends Pick<PlanFlags, 'config' | 'trust'> {
  readonly given: Settings;
  readonly set: readonly string[];
  readonly file: Settings;
}

async function settle(
  varied: Settings,
  { given, file, ...flags }: Common,
): Promise<Configuration & { env: string; reasons: readonly Reason[] }> {
  // A whole setting goes before its parts, whose keys are longer.
  const entries = Object.entries(varied).sort(([a], [b]) => a.length - b.length);
  const assignments = entries.map(([key, value]): Assignment => ({ keys: key.split('.'), value }));
  try {
    const request = await readRequest(given, flags, file, { varied: assignments, isNew: true });
    using dataset = request.dataset;
    const { env, ...settings } = mapDataPaths(
      mapModules(request.asked, (path) => resolve(path)),
      resolve,
    );
    return {
      varied,
      settings,
      config: planRun({ ...request, dataset }),
      env: request.envName,
      reasons: request.reasons,
    };
  } catch (error) {
    if (!(error instanceof UsageError) || error instanceof UntrustedError) throw error;
    const { setting } = error as Partial<SettingError>;
    const isToBlame = assignments.some(({ keys }) => setting === undefined || keys.includes(setting.split('.')[0]));
    const where = isToBlame ? `With ${describeSettings(varied)}: ` : '';
    const more = error instanceof UnknownSettingError ? ` A sweep also has: ${SWEEP_KEYS.join(', ')}.` : '';
    throw new UsageError(where + error.message + more, { cause: error });
  }
}

/** Refuses two configurations that would be one run, since what tells them apart has no effect. */
function checkDifferent(configurations: readonly Configuration[]): void {
  const seen = new Map<string, Settings>();
  for (const configuration of configurations) {
    const { varied } = configuration;
    const run = canonicalJson(allSettings(configuration));
    const twin = seen.get(run);
    if (twin) {
      const both = [twin, varied].map(describeSettings).join(' and with ');
      throw new UsageError(`The run is the same with ${both}. Vary only what has an effect.`);
    }
    seen.set(run, varied);
  }
}

/** Settles and checks every configuration, so that a mistake shows before the first trial and not in the last. */
export async function planSweep(
  first: string | undefined,
  second: string | undefined,
  flags: PlanFlags,
  onChoices?: (reasons: readonly string[]) => void,
): Promise<SweepPlan> {
  const { config, trust, steps, minutes, until: stopAtReturn, from, dataset, runtime } = flags;
  const given = defined({
    ...(await readArguments(first, second)),
    steps,
    minutes,
    stopAtReturn,
    from,
    dataset,
    runtime,
  });
  const file = fromFile(given, flags);
  // If the algorithm has `samples` too, only the flag --samples and a file with `vary` set the sweep's.
  const isShared = await hasSamplesOption(given, file, flags);
  const setKeys = SWEEP_KEYS.filter((key) => key !== 'samples' || !isShared);
  const fileKeys = file.vary === undefined ? setKeys : SWEEP_KEYS;
  const base = Object.fromEntries(Object.entries(file).filter(([key]) => !fileKeys.includes(key)));
  const searchInFile = Object.fromEntries(Object.entries(file).filter(([key]) => fileKeys.includes(key)));
  if (isShared && searchInFile.samples !== undefined)
    console.error(
      `In ${config}, samples is the number of configurations. For the algorithm's option, write samples: [N] under vary.`,
    );
  const listed = flags.seeds === undefined ? undefined : (numberIn(flags.seeds) ?? parseList('--seeds', flags.seeds));
  const searchFlags = defined({ seeds: listed, seed: flags.seed, samples: flags.samples });
  const rivals = { ...given, ...searchFlags, ...(isShared && { samples: undefined }) };
  checkAssignments((flags.set ?? []).map(parseAssignment), rivals);
  const [search, fixed, set] = [{ ...searchInFile, ...searchFlags }, Object.keys(given), [] as string[]];
  for (const text of flags.set ?? []) {
    const assignment = parseAssignment(text);
    const { keys, value } = assignment;
    if (keys[0] === 'vary') throw new UsageError('--set cannot take vary. Use --vary KEY=VALUES.');
    if (setKeys.includes(keys.join('.'))) search[keys[0]] = value;
    else {
      const isAllOptions = keys.join('.') === 'env' && !namesEnv(assignment);
      fixed.push(...(isAllOptions ? Object.keys(value as Settings).map((name) => `env.${name}`) : [keys.join('.')]));
      set.push(text);
    }
  }
  const [space, seeds] = [spaceOf({ ...base, vary: file.vary }, fixed, flags), seedsOf(search)];
  const trialTimeout = search.trialTimeout === undefined ? undefined : checkTrialTimeout(search.trialTimeout);

  const [configurations, envs] = [[] as Configuration[], new Set<string>()];
  const chosen = new Set<string>();
  for (const varied of pointsOf(space, search, seeds.length)) {
    const { env, reasons, ...configuration } = await settle(varied, { given, config, trust, set, file: base });
    for (const { message } of reasons) chosen.add(message);
    configurations.push(configuration);
    envs.add(env);
  }
  const [name, other] = envs;
  if (other !== undefined)
    throw new UsageError(`The algorithms default to different environments, ${name} and ${other}. Name one.`);
  checkDifferent(configurations);
  onChoices?.([...chosen]);
  const plan = { env: resolveFrom('.', name), seeds, configurations, trialTimeout };
  return { ...plan, specs: await currentSpecs(plan) };
}
