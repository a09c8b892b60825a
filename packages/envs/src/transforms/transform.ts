import type { Fields, NdArray, Rng, Spec, Stateful, TensorDict } from '@rl/tensor';
import type { Awaitable } from '../awaitable.js';
import type { Drawing } from '../drawing.js';
import type { ModuleExport } from '../module-export.js';
import type { Info } from '../info.js';
import type { Effect } from './recipe.js';

/** What goes into a transform, and what it declares to come out. */
export interface EnvSpecs {
  readonly observation: Spec;
  readonly action: Spec;
  readonly maxSteps?: number;
}

/** One value of a spec. */
export type Arrays = NdArray | Fields;

/** The numbers of the latest step. One record serves a whole chain, and each stage may change it on the way out. */
export class Signals {
  declare reward: number;
  declare terminated: boolean;
  declare truncated: boolean;
  declare info: Info | undefined;
  declare infoSums: Info | undefined;

  constructor() {
    this.reward = NaN;
    this.terminated = this.truncated = false;
    this.info = this.infoSums = undefined;
  }
}

/** A running environment as a transform sees it. Its arrays are allocated once, and only it writes to them. */
export interface Stage {
  readonly observation: Arrays;
  readonly signals: Signals;
  readonly drawing?: Drawing;
  reset(): Awaitable<void>;
  step(action: unknown): Awaitable<void>;
}

/** What a transform replaces of the stage inside it. */
export interface StageChanges extends Partial<Omit<Stage, 'signals'>> {
  /** What it remembers from one step to the next. */
  readonly state?: Stateful;
}

/** A transform that has checked its input. */
export interface BoundTransform {
  /** The specs that it changes. */
  readonly specs: Partial<EnvSpecs>;
  /** Its part of one instance. One that draws from `rng` saves it. */
  onEnv(inner: Stage, rng: Rng): StageChanges;
  /** What it does to batches, which it leaves unchanged. Throws if it has no meaning for stored steps. */
  onSamples(): (batch: TensorDict) => TensorDict;
  /** What an export must do in its place. Without that, no export carries it. */
  describe?(): Effect | undefined;
}

/**
 * A change to observations, actions, rewards or time, for `transformEnv` and `transformSamples`. It holds no state, so
 * it may be used any number of times. Make your own with `mapObservation`.
 */
export interface Transform {
  readonly name: string;
  /** Where a worker finds it. */
  readonly source?: ModuleExport;
  /** @internal */
  bind(input: EnvSpecs): BoundTransform;
}

/** A transform that `module` exports a maker of under its name, so that a worker can make it again from its options. */
export function travelling(
  module: string,
  name: string,
  options: object,
  bind: (input: EnvSpecs) => BoundTransform,
): Transform {
  return { name, source: { module, export: name, options: structuredClone(options) }, bind };
}
