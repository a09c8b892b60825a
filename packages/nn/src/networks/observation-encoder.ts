import * as tf from '@tensorflow/tfjs-core';
import {
  isNdArray,
  ndarray,
  option,
  parseOptions,
  schema,
  UsageError,
  type LeafSpec,
  type NdArray,
  type Path,
  type Spec,
  type State,
} from '@rl/tensor';
import { entryAt, formatPath, formatShape, leafSpecs, sameShape } from '@rl/tensor/internal';
import { DiscreteEncoder } from './discrete-encoder.js';
import { defineNetwork, type Network } from './network.js';
import { Standardizer, type MomentTensors } from './standardizer.js';

/** Options of {@link observationEncoder}. */
export interface ObservationEncoderOptions {
  /**
   * Standardise numeric arrays by statistics that are variables of the encoder. An input that has never varied is held
   * constant. Default false.
   */
  readonly normalize?: boolean;
  /** Standardised values are clipped to ± this. Default 10. */
  readonly clip?: number;
}

/** Where one array of an observation lies in a row of features, and how it is written there. */
export interface EncodedArray {
  /** Its place in the observation. It is empty if the observation is a single array. */
  readonly path: Path;
  /** The index of its first feature. */
  readonly start: number;
  /** The number of its features. */
  readonly size: number;
  /** Categories are `one-hot`. Numbers are `standardized` with `normalize` and otherwise `raw`, as flags always are. */
  readonly encoding: 'standardized' | 'one-hot' | 'raw';
}

/** Turns observations of any spec into rows of features. */
export interface ObservationEncoder extends Network {
  /** The length of a row. */
  readonly size: number;
  /** The arrays of an observation, in the order in which a row holds them. */
  readonly layout: readonly EncodedArray[];
  /** The arrays that are standardised. */
  readonly normalized: readonly { readonly path: Path; readonly spec: LeafSpec }[];
  /**
   * Sets the statistics of one of `normalized`. They start at mean 0 and variance 1, and change only here. An element
   * of variance 0 is encoded as 0, whatever its value.
   */
  setMoments(path: Path, moments: { readonly mean: NdArray; readonly variance: NdArray } | MomentTensors): void;
  /**
   * With `normalize`: takes note of the categories and flags in a batch of observations, as arrays or tensors. One that
   * has always been on, or always off, is then encoded so, whatever its value.
   */
  noteChoices(observation: unknown): void;
}

/** What a variable is in a snapshot that is older than the variable: each input counts as one that has varied. */
const ADDED_VARIABLES: Readonly<Record<string, number>> = { gain: 1, meanRemainder: 0, low: 0, high: 1 };

/** Such a snapshot's variances had 1e-8 added when they were used, and may be 0 without it. */
export function withVarianceFloor<T>(name: string, value: T): T {
  if (!name.endsWith('.variance') || !isNdArray(value)) return value;
  return { ...value, data: value.data.map((variance) => variance + 1e-8) };
}

const OPTIONS = { normalize: option(schema.boolean, false), clip: option(schema.positive, 10) };

/** Flattens each array of an observation, writes categories one-hot, and joins them all. Nothing in it is trained. */
export function observationEncoder(observation: Spec, options: ObservationEncoderOptions = {}): ObservationEncoder {
  const { normalize, clip } = parseOptions('observationEncoder', OPTIONS, options);
  const leaves = leafSpecs(observation).map(([path, spec]) => {
    const isContinuous = spec.kind === 'bounded' || spec.kind === 'unbounded';
    const discrete = isContinuous ? undefined : new DiscreteEncoder(spec, normalize);
    const standardizer = isContinuous && normalize ? new Standardizer(spec, clip) : undefined;
    return { path, spec, discrete, standardizer, name: formatPath(['observation', ...path]) };
  });

  const encode = (input: unknown, { path, spec, discrete, standardizer, name }: (typeof leaves)[number]): tf.Tensor => {
    const x = entryAt(input, path);
    const batchRank = x instanceof tf.Tensor ? x.rank - spec.shape.length : -1;
    if (!(x instanceof tf.Tensor) || batchRank < 0 || !sameShape(x.shape.slice(batchRank), spec.shape)) {
      throw new UsageError(
        `${name} is ${x instanceof tf.Tensor ? formatShape(x.shape) : 'missing'}, but its spec is ${spec}.`,
      );
    }
    const flat = tf.reshape(x, [...x.shape.slice(0, batchRank), spec.size]);
    return (discrete ?? standardizer)?.apply(flat) ?? tf.cast(flat, 'float32');
  };

  let size = 0;
  const layout = leaves.map(({ path, spec, discrete, standardizer }): EncodedArray => {
    const start = size;
    size += (discrete ?? spec).size;
    const isOneHot = discrete && spec.kind !== 'binary';
    return { path, start, size: size - start, encoding: standardizer ? 'standardized' : isOneHot ? 'one-hot' : 'raw' };
  });

  const statistics = leaves.flatMap(({ name, discrete, standardizer }) => {
    const variables = (discrete ?? standardizer)?.variables;
    return variables ? [[name, { variables }] as const] : [];
  });
  const network = defineNetwork({
    parts: Object.fromEntries(statistics),
    apply: (input) =>
      tf.tidy(() =>
        tf.concat(
          leaves.map((leaf) => encode(input, leaf)),
          -1,
        ),
      ),
  });
  const upgraded = (state: State): State => {
    const added = Object.entries(network.variables).flatMap(([name, { size, shape }]) => {
      const value = ADDED_VARIABLES[name.slice(name.lastIndexOf('.') + 1)];
      return value === undefined ? [] : [[name, ndarray(new Float32Array(size).fill(value), { shape })] as const];
    });
    if (added.some(([name]) => name in state)) return state;
    const floored = Object.entries(state).map(([name, value]) => [name, withVarianceFloor(name, value)]);
    return Object.fromEntries([...floored, ...added]);
  };
  return {
    ...network,
    size,
    layout,
    normalized: leaves.filter(({ standardizer }) => standardizer).map(({ path, spec }) => ({ path, spec })),
    restoreState: (state) => network.restoreState(upgraded(state)),
    setMoments(path, moments) {
      const name = formatPath(['observation', ...path]);
      const standardizer = leaves.find((leaf) => leaf.name === name)?.standardizer;
      if (!standardizer) throw new UsageError(`setMoments: ${name} is not normalised.`);
      if ('gain' in moments) standardizer.assign(moments);
      else standardizer.set(moments);
    },
    noteChoices(batch) {
      for (const { path, discrete } of leaves) discrete?.widen(entryAt(batch, path) as NdArray | tf.Tensor);
    },
  };
}
