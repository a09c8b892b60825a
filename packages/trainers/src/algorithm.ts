import { UsageError, type Spec } from '@rl/tensor';
import { checkOptions, leafSpecs } from '@rl/tensor/internal';
import type { Training } from './loops/loop.js';
import type { NetworkOptions } from './networks.js';
import type { Check, SettingsOf } from './settings.js';
import type { Setup } from './setup.js';

/** An algorithm with its options, ready for `train`. */
export interface Algorithm {
  readonly name: string;
  /** The options that were given. The rest come from the environment's preset, or else from the defaults. */
  readonly options: Readonly<Record<string, unknown>>;
}

/** Settings that are known to learn one environment. */
export interface Preset<Options = Readonly<Record<string, unknown>>> {
  readonly steps: number;
  readonly options: Options;
}

/** A kind of action that an algorithm can take. */
export type ActionKind = 'discrete' | 'bounded' | 'unbounded' | 'composite';

/** Everything about one algorithm. */
export interface Recipe<Options extends NetworkOptions = NetworkOptions> {
  readonly name: string;
  readonly description: string;
  readonly actions: readonly ActionKind[];
  /** Whether it learns from a dataset. Its steps are then updates. */
  readonly offline?: boolean;
  /** Whether it is only for environments with many agents. */
  readonly needsAgents?: boolean;
  /** Whether they must be one team. */
  readonly needsOneGroup?: boolean;
  /** Whether it learns from their global state, without the option `centralCritic`. */
  readonly readsState?: boolean;
  /** Whether its workers go on while it learns. It then has some unless told otherwise. */
  readonly freeRunning?: boolean;
  /** The default length of a run. */
  readonly steps: number;
  readonly settings: SettingsOf<Options>;
  /** Options that, when set, leave others without effect. Giving both is refused. */
  readonly replaces?: { readonly [K in keyof Options]?: readonly string[] };
  /** Defaults that follow from the given options. They win over a preset. */
  implied?(given: Options): Options;
  /** By environment id. */
  readonly presets: Readonly<Record<string, Preset<Options>>>;
  build(setup: Setup, options: Required<Options>): Training;
}

/**
 * `discrete` is one categorical choice. `bounded` and `unbounded` are float32, with and without finite bounds.
 * `composite` is several choices, flags, or a record of any of these.
 */
export function actionKindOf(spec: Spec): ActionKind | undefined {
  if (spec.kind === 'composite') {
    const leaves = leafSpecs(spec);
    return leaves.length > 0 && leaves.every(([, leaf]) => actionKindOf(leaf)) ? 'composite' : undefined;
  }
  if (spec.size === 0) return undefined;
  if (spec.kind === 'categorical' && spec.shape.length === 0) return 'discrete';
  if (spec.kind !== 'bounded' && spec.kind !== 'unbounded') return 'composite';
  if (spec.dtype !== 'float32') return undefined;
  return spec.kind === 'bounded' && [...spec.low, ...spec.high].every(Number.isFinite) ? 'bounded' : 'unbounded';
}

function settingsOf<Options extends NetworkOptions>({
  settings,
}: Recipe<Options>): Record<string, readonly [unknown, Check]> {
  return settings as Record<string, readonly [unknown, Check]>;
}

/** Checks each option, and names the algorithm with them. */
export function configure<Options extends NetworkOptions>(recipe: Recipe<Options>, options: Options): Algorithm {
  const settings = settingsOf(recipe);
  if ((options as { memory?: unknown } | null)?.memory !== undefined && !settings.memory) {
    throw new UsageError(
      `${recipe.name} cannot train a policy with memory. The on-policy algorithms and the DQN family can, such as ppo and dqn.`,
    );
  }
  checkOptions(recipe.name, options as Record<string, unknown>, Object.keys(settings));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) settings[key][1](recipe.name, key, value as never);
  const chosen = Object.fromEntries(given);
  const replaces = { network: ['hidden', 'activation', 'noise'], ...recipe.replaces } as Record<
    string,
    readonly string[]
  >;
  for (const [key, others] of Object.entries(replaces)) {
    const idle = others.find((other) => chosen[key] && chosen[other]);
    if (idle) throw new UsageError(`${recipe.name}: ${idle} has no effect when ${key} is set. Remove one of them.`);
  }
  return { name: recipe.name, options: chosen };
}

export function defaultsOf(recipe: Recipe): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settingsOf(recipe)).map(([key, [fallback]]) => [key, fallback]));
}
