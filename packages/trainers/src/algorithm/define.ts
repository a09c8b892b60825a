import type { EnvDefinition } from '@rl/envs';
import { parseOptions, schema, UsageError, type ActionKind, type OptionSet, type OptionValues } from '@rl/tensor';
import { defaultValues, helpTexts, isRecord, withDefaultValues } from '@rl/tensor/internal';
import { LOOP_OPTIONS, type LoopName, type LoopOptions } from './options.js';
import type { LoopParts } from './parts.js';
import type { Task } from './task.js';

/**
 * A form in which an algorithm takes actions. A `hybrid` one is a row of floats: amounts within ±1, and then a one-hot
 * choice. Without `composite`, an algorithm gets such an action in the first other form that fits its parts.
 */
export type LearnedAction = ActionKind | 'hybrid';

/** The tasks that an algorithm can learn. Every one takes dictionaries, images and masks as observations. */
export interface Supports {
  readonly actions: readonly LearnedAction[];
  /** Whether it has the option `memory`. */
  readonly memory?: boolean;
  /** Whether it has the option `centralCritic`. Off-policy, that needs continuous actions and a `targetActor`. */
  readonly centralCritic?: boolean;
  /**
   * By default it trains one agent or many, and each row of a batch is one agent's. `one` and `many` refuse the other.
   * `team` needs one group and the off-policy loop: a row then keeps the axis of agents, and has the team's reward.
   */
  readonly agents?: 'one' | 'many' | 'team';
  /** For a team: whether its batches have the global `state`. */
  readonly globalState?: boolean;
  /** On-policy: whether its estimator corrects for old weights, so that its workers need not wait for the learner. */
  readonly policyLag?: boolean;
  /** On-policy: whether it needs a dataset, whose steps come beside its own. It then has one agent, and no memory. */
  readonly demonstrations?: boolean;
}

/** Settings that are known to learn one environment. */
export interface Preset<Options = Readonly<Record<string, unknown>>> {
  readonly steps: number;
  readonly options?: Options;
}

/** All the options of an algorithm: those of its loop, and its own. */
export type AllOptions<Loop extends LoopName, Own extends OptionSet> = LoopOptions<Loop> & OptionValues<Own>;

/** What {@link defineAlgorithm} takes. */
export interface AlgorithmDefinition<
  Loop extends LoopName = LoopName,
  Own extends OptionSet = Record<never, OptionSet[string]>,
  Support extends Supports = Supports,
  Fixed extends Partial<LoopOptions<Loop>> = Partial<LoopOptions<Loop>>,
> {
  /** Lower-case letters, digits and hyphens. It names run folders, and checkpoints record it. */
  readonly name: string;
  /** One line, for `rl algorithms`. */
  readonly description?: string;
  readonly loop: Loop;
  readonly supports: Support;
  /** The default length of a run: steps, or offline updates. */
  readonly steps: number;
  /** Its own options, each made by `option`. It has those of its loop too. */
  readonly options?: Own;
  /** Other defaults for any of them. */
  readonly defaults?: NoInfer<Partial<AllOptions<Loop, Own>>>;
  /** Options of the loop that it settles itself, so that users cannot set them. */
  readonly fixed?: Fixed;
  /** What replaces the defaults for a game that is learned by self-play. */
  readonly gameDefaults?: NoInfer<Partial<AllOptions<Loop, Own>>>;
  /** What replaces the defaults for an environment, by its id. */
  readonly presets?: Readonly<Record<string, Preset<NoInfer<Partial<AllOptions<Loop, Own>>>>>>;
  /** Options that, when set, leave others without effect. Giving both is refused. */
  readonly replaces?: Readonly<Record<string, readonly string[]>>;
  /** Defaults that follow from the options that the user gave. They win over a preset. */
  implied?(given: NoInfer<Partial<AllOptions<Loop, Own>>>): NoInfer<Partial<AllOptions<Loop, Own>>>;
  /** Throws a `UsageError` if the settled options do not go together, or not with the environment. */
  check?(options: NoInfer<AllOptions<Loop, Own>>, env: EnvDefinition): void;
  /** Builds the networks, the loss and the optimizers: once, or with many agents once for each group. */
  build(task: Task, options: NoInfer<AllOptions<Loop, Own>>): LoopParts[Loop];
}

/** The definition of any algorithm. Its `loop` tells what its `build` returns. */
export type AnyDefinition = { [Loop in LoopName]: AlgorithmDefinition<Loop> }[LoopName];

/** What is known about an algorithm without running it. */
export interface AlgorithmListing {
  readonly name: string;
  readonly description: string;
  readonly actions: readonly LearnedAction[];
  /** Whether it learns from a dataset. Its steps are then updates. */
  readonly offline: boolean;
  /** Whether a run needs a dataset: it is offline, or it imitates demonstrations while it plays. */
  readonly needsDataset: boolean;
  /** Whether it looks ahead by tree search, and so is only for games of `defineGame` that hide nothing. */
  readonly searches: boolean;
  /** Whether it is only for environments with many agents. */
  readonly needsAgents: boolean;
  /** The default length of a run. */
  readonly steps: number;
  /** The default and the help text of each option that can be set. */
  readonly defaults: Readonly<Record<string, unknown>>;
  readonly help: Readonly<Record<string, string>>;
  readonly presets: Readonly<Record<string, Required<Preset>>>;
}

/** Any {@link DefinedAlgorithm}, without the types of its options. */
export interface AlgorithmFactory {
  (options?: Readonly<Record<string, unknown>>): Algorithm;
  readonly definition: AnyDefinition;
  /** The options that can be set. */
  readonly schemas: OptionSet;
  readonly listing: AlgorithmListing;
}

/** An algorithm with its options, ready for `train`. */
export interface Algorithm {
  readonly name: string;
  /** The options that were given. The rest come from the environment's preset, or else from the defaults. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly factory: AlgorithmFactory;
}

/** The options that a loop has only for an algorithm that supports them. */
const OPTIONAL = ['memory', 'centralCritic'] as const;
type Unsupported<Support> = {
  [K in (typeof OPTIONAL)[number]]: Support extends Record<K, true> ? never : K;
}[(typeof OPTIONAL)[number]];

/** What {@link defineAlgorithm} returns. Call it with options, and give the result to `train`. */
export interface DefinedAlgorithm<
  Loop extends LoopName,
  Own extends OptionSet,
  Support extends Supports,
  Fixed extends Partial<LoopOptions<Loop>>,
> extends Pick<AlgorithmFactory, 'schemas' | 'listing'> {
  /** An unknown option or a wrong value is refused at once. */
  (options?: Partial<Omit<AllOptions<Loop, Own>, keyof Fixed | Unsupported<Support>>>): Algorithm;
  /** Spread it into another definition, to make a variant. */
  readonly definition: AlgorithmDefinition<Loop, Own, Support, Fixed> & { readonly options: Own };
}

/** The settings of `rl train`, which share one namespace with an algorithm's options. */
const RESERVED = (
  'algorithm env dataset steps seed episodes actions workers workerTimeout remote selfPlay shards runtime threads ' +
  'minutes stopAtPlateau stopAtReturn from curriculum ' +
  'logEvery evaluation checkpointSeconds queueLength maxPolicyLag serverTimeout version vary seeds trialTimeout'
).split(' ');

const { boolean, callback, custom, oneOf, optional } = schema;
const anyRecord = optional(custom(isRecord, 'a record'));
const DEFINITION = {
  name: custom((name) => typeof name === 'string' && /^[a-z][a-z\d-]{0,63}$/.test(name), 'a name such as "soft-q"'),
  description: optional(schema.string),
  loop: oneOf(Object.keys(LOOP_OPTIONS)),
  supports: schema.record({
    actions: schema.list(oneOf(['discrete', 'bounded', 'unbounded', 'composite', 'hybrid']), '["discrete"]'),
    agents: optional(oneOf(['one', 'many', 'team'])),
    ...Object.fromEntries(
      [...OPTIONAL, 'globalState', 'policyLag', 'demonstrations'].map((key) => [key, optional(boolean)]),
    ),
  }),
  steps: schema.count,
  ...Object.fromEntries(
    ['options', 'defaults', 'fixed', 'gameDefaults', 'presets', 'replaces'].map((key) => [key, anyRecord]),
  ),
  implied: optional(callback()),
  check: optional(callback()),
  build: callback(),
};

/** Which options leave which others without effect. */
export function replacements({ replaces = {} }: AnyDefinition): [string, readonly string[]][] {
  return [['network', ['hidden', 'activation']], ...Object.entries(replaces)];
}

/** The options that users can set, with the definition's defaults. Every value in the definition is checked by them. */
function settableOptions(definition: AnyDefinition): OptionSet {
  const { name, loop, supports, options: own = {}, defaults = {}, fixed = {}, presets = {} } = definition;
  const misplaced =
    OPTIONAL.find((key) => supports[key] && !(key in LOOP_OPTIONS[loop])) ??
    (['policyLag', 'demonstrations'] as const).find((key) => supports[key] && loop !== 'on-policy') ??
    (supports.agents === 'team' && loop !== 'off-policy' ? 'agents' : undefined);
  if (misplaced) throw new UsageError(`${name}: the ${loop} loop cannot give supports.${misplaced}. Remove it.`);
  const clash = supports.demonstrations && OPTIONAL.find((key) => supports[key]);
  if (clash) throw new UsageError(`${name}: demonstrations are single steps of one agent. Remove supports.${clash}.`);
  for (const [key, entry] of Object.entries<unknown>(own)) {
    if (key in LOOP_OPTIONS[loop] || RESERVED.includes(key))
      throw new UsageError(`${name}: a run has the setting ${key} already. Rename yours, or use defaults.`);
    if (!isRecord(entry) || entry.default === undefined)
      throw new UsageError(`${name}: declare options.${key} as in option(schema.positive, 0.1, 'Its help text.').`);
  }
  parseOptions(`${name}: fixed`, LOOP_OPTIONS[loop], fixed);
  const hidden = [...Object.keys(fixed), ...OPTIONAL.filter((key) => !supports[key])];
  const all = Object.entries<OptionSet[string]>({ ...LOOP_OPTIONS[loop], ...own });
  const settable = Object.fromEntries(all.filter(([key]) => !hidden.includes(key)));
  parseOptions(`${name}: defaults`, settable, defaults);
  parseOptions(`${name}: gameDefaults`, settable, definition.gameDefaults ?? {});
  for (const [id, preset] of Object.entries(presets)) {
    parseOptions(`${name}: the preset ${id}`, { steps: schema.count, options: anyRecord }, preset);
    parseOptions(`${name}: the preset ${id}`, settable, preset.options ?? {});
  }
  return withDefaultValues(settable, defaults);
}

/**
 * Defines an algorithm, which `train` and `rl train` then run like a built-in one: with logs, checkpoints, workers,
 * sweeps and exports.
 *
 * @example
 * export default defineAlgorithm({ name: 'soft-q', loop: 'off-policy', supports, steps: 50_000, options, build });
 */
export function defineAlgorithm<
  Loop extends LoopName,
  const Support extends Supports,
  Own extends OptionSet = Record<never, OptionSet[string]>,
  Fixed extends Partial<LoopOptions<Loop>> = Record<never, unknown>,
>(typed: AlgorithmDefinition<Loop, Own, Support, Fixed>): DefinedAlgorithm<Loop, Own, Support, Fixed> {
  parseOptions('defineAlgorithm', DEFINITION, typed);
  const definition = typed as object as AnyDefinition;
  const { name, description = '', loop, supports, steps, presets = {} } = definition;
  const schemas = settableOptions(definition);
  const listing: AlgorithmListing = {
    name,
    description,
    actions: supports.actions,
    offline: loop === 'offline',
    needsDataset: loop === 'offline' || supports.demonstrations === true,
    searches: loop === 'search',
    needsAgents: supports.agents === 'many' || supports.agents === 'team',
    steps,
    defaults: defaultValues(schemas),
    help: helpTexts(schemas),
    presets: Object.fromEntries(Object.entries(presets).map(([id, preset]) => [id, { options: {}, ...preset }])),
  };
  const configure = (options: object = {}): Algorithm => {
    if (isRecord(options) && options.memory !== undefined && !schemas.memory)
      throw new UsageError(`${name} cannot train a policy with memory. Those like ppo and dqn can.`);
    parseOptions(name, schemas, options);
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    for (const [key, others] of replacements(definition)) {
      const idle = others.find((other) => given[key] && given[other]);
      if (idle) throw new UsageError(`${name}: ${idle} has no effect when ${key} is set. Remove one of them.`);
    }
    return { name, options: given, factory };
  };
  const factory: AlgorithmFactory = Object.assign(configure, { definition, schemas, listing });
  return Object.assign(factory, { definition: { options: {} as Own, ...typed } });
}
