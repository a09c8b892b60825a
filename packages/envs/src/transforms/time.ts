import {
  binary,
  bounded,
  multiCategorical,
  option,
  parseOptions,
  schema,
  stacked,
  unbounded,
  UsageError,
  type LeafSpec,
  type TypedArray,
} from '@rl/tensor';
import { isFloat, statefulArrays, withLayout } from '@rl/tensor/internal';
import { MAX_STEPS } from '../option-schemas.js';
import {
  boundsOf,
  entriesOf,
  KEY,
  KEY_OPTIONS,
  keyPath,
  mapEach,
  mapOf,
  numbersWithin,
  type Entry,
  type Key,
  type KeyOptions,
} from './entries.js';
import { bindMap, type Moment } from './observation-stage.js';
import { refuseSamples } from './samples.js';
import { travelling, type Transform } from './transform.js';

/** A new entry of one number. */
function counter(name: string, key: Key, spec: LeafSpec, count: (moment: Moment, into: TypedArray) => void): Entry {
  return {
    path: keyPath(key),
    spec,
    from: [],
    create() {
      const output = spec.zeros();
      return { output, run: (moment) => count(moment, output.data), state: statefulArrays(name, { output }) };
    },
  };
}

/** A new entry that is `scale` × the episode's steps so far. */
function clock(name: string, key: Key, spec: LeafSpec, scale: number): Entry {
  const entry = counter(name, key, spec, (moment, into) => void (into[0] = scale * moment.stepCount));
  return { ...entry, rule: () => ({ op: 'appendTime', scale }) };
}

/** Options of {@link stepCounter}. */
export interface StepCounterOptions {
  /** Default `stepCount`. */
  readonly key?: Key;
  /** Truncates episodes on this step, unless the time limit is lower. Not for samples. */
  readonly maxSteps?: number;
}

/** Adds the episode's steps so far to the observation, as float64 `[1]`. A lone array moves under the key `value`. */
export function stepCounter(options: StepCounterOptions = {}): Transform {
  const name = 'stepCounter';
  const { key, maxSteps } = parseOptions(name, { key: option(KEY, 'stepCount'), maxSteps: MAX_STEPS }, options);
  const spec = bounded({ shape: [1], dtype: 'float64', low: 0, high: Infinity });
  const entry = clock(name, key, spec, 1);
  return travelling(import.meta.url, name, options, ({ observation, maxSteps: inner = Infinity }) => {
    const map = mapOf(name, [...entriesOf(observation), entry]);
    const bound = bindMap(name, observation, { ...map, counts: true });
    if (maxSteps === undefined) return bound;
    return {
      ...bound,
      specs: { ...bound.specs, maxSteps: Math.min(maxSteps, inner) },
      onSamples: () => refuseSamples(`${name} with maxSteps`, 'stored episodes cannot be cut short'),
    };
  });
}

/** Options of {@link timeFeature}. */
export interface TimeFeatureOptions {
  /** What each step adds. Default 0.001. */
  readonly scale?: number;
}

/**
 * Shows the agent the time, as `scale` × the episode's steps so far. It is appended to a vector of floats, and is the
 * entry `time`, float32 `[1]`, of a composite. Pardo et al. 2018, "Time limits in reinforcement learning".
 */
export function timeFeature(options: TimeFeatureOptions = {}): Transform {
  const name = 'timeFeature';
  const { scale } = parseOptions(name, { scale: option(schema.positive, 0.001) }, options);
  const time = bounded({ shape: [1], low: 0, high: Infinity });
  const entry = clock(name, 'time', time, scale);
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const map =
      observation.kind === 'composite'
        ? mapOf(name, [...entriesOf(observation), entry])
        : mapEach(name, observation, undefined, (leaf, subject) => {
            if (leaf.shape.length > 1 || !isFloat(leaf.dtype)) {
              throw new UsageError(
                `${subject} is ${leaf}, not a vector of floats. Give it a key first, with renameObservation.`,
              );
            }
            const { low, high } = boundsOf(leaf);
            return {
              spec: numbersWithin([leaf.size + 1], leaf.dtype as 'float32', {
                low: [...low, 0],
                high: [...high, Infinity],
              }),
              rule: () => ({ op: 'appendTime', scale }),
              create: (from, to) => ({
                run(moment) {
                  to.data.set(from.data);
                  to.data[leaf.size] = scale * moment.stepCount;
                },
              }),
            };
          });
    return bindMap(name, observation, { ...map, counts: true });
  });
}

/** Options of {@link episodeReturn}. */
export interface EpisodeReturnOptions {
  /** Default `episodeReturn`. */
  readonly key?: Key;
}

/** Adds the sum of the episode's rewards so far to the observation, as float64 `[1]`. A lone array moves under `value`. */
export function episodeReturn(options: EpisodeReturnOptions = {}): Transform {
  const name = 'episodeReturn';
  const { key } = parseOptions(name, { key: option(KEY, name) }, options);
  const entry = counter(name, key, unbounded({ shape: [1], dtype: 'float64' }), (moment, sum) => {
    // Rewards are stored as float32, and the sum must be the same from stored steps.
    sum[0] = moment.stepCount === 0 ? 0 : sum[0] + Math.fround(moment.reward);
  });
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const map = mapOf(name, [...entriesOf(observation), entry]);
    return bindMap(name, observation, { ...map, memory: Infinity, readsReward: true });
  });
}

/** Options of {@link frameStack}. */
export interface FrameStackOptions extends KeyOptions {
  /** How many observations, the latest included. */
  readonly count: number;
  /** What stands for the time before the episode: its `first` observation (the default), or `zeros`. */
  readonly padding?: 'first' | 'zeros';
}

function stackedSpec(leaf: LeafSpec, count: number, withZeros: boolean): LeafSpec {
  const shape = [count, ...leaf.shape];
  const repeat = (values: readonly number[]): number[] => new Array<readonly number[]>(count).fill(values).flat();
  if (leaf.kind === 'binary') return binary({ shape });
  const hasAxes = leaf.shape.length > (leaf.kind === 'categorical' ? 0 : 1);
  if (hasAxes && (leaf.kind === 'categorical' || leaf.kind === 'multiCategorical')) return stacked(leaf, count);
  if (leaf.kind === 'categorical') return multiCategorical(repeat([leaf.count]));
  if (leaf.kind === 'multiCategorical') return multiCategorical(repeat(leaf.counts));
  if (leaf.kind === 'unbounded') return unbounded({ shape, dtype: leaf.dtype });
  const low = withZeros ? leaf.low.map((bound) => Math.min(bound, 0)) : leaf.low;
  const high = withZeros ? leaf.high.map((bound) => Math.max(bound, 0)) : leaf.high;
  return bounded({ shape, dtype: leaf.dtype, low: repeat(low), high: repeat(high) });
}

/** The frames of a board that has no channels become its channels. */
function framesSpec(leaf: LeafSpec, count: number, withZeros: boolean): LeafSpec {
  const spec = stackedSpec(leaf, count, withZeros);
  if (leaf.layout === 'board' && leaf.shape.length === 2) return withLayout(spec, 'channels-first');
  return leaf.layout === 'numbers' ? withLayout(spec, 'numbers') : spec;
}

const STACK_OPTIONS = {
  count: schema.count,
  padding: option(schema.oneOf(['first', 'zeros']), 'first'),
  ...KEY_OPTIONS,
};

/** Stacks the latest observations along a new first axis, the oldest first. Discrete values become one `multiCategorical`. */
export function frameStack(options: FrameStackOptions): Transform {
  const name = 'frameStack';
  const { count, padding, keys } = parseOptions(name, STACK_OPTIONS, options);
  const withZeros = padding === 'zeros';
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const map = mapEach(name, observation, keys, (leaf) => ({
      spec: framesSpec(leaf, count, withZeros),
      rule: () => ({ op: 'stack', padsWithZeros: withZeros }),
      create: (frame, stack) => ({
        run({ stepCount }) {
          if (stepCount > 0) stack.data.copyWithin(0, leaf.size);
          else if (withZeros) stack.data.fill(0);
          else for (let i = 0; i < count - 1; i++) stack.data.set(frame.data, i * leaf.size);
          stack.data.set(frame.data, (count - 1) * leaf.size);
        },
        state: statefulArrays(name, { stack }),
      }),
    }));
    return bindMap(name, observation, { ...map, memory: count - 1 });
  });
}
