import * as tf from '@tensorflow/tfjs-core';
import { clamp, toTensors } from '@rl/runtime';
import { UsageError, type LeafSpec, type NdArray, type Path, type Spec } from '@rl/tensor';
import { checkNumber, checkOptions, entryAt, formatPath, formatShape, leafSpecs, sameShape } from '@rl/tensor/internal';
import { variableFrom } from '../variables.js';
import { defineNetwork, type Network } from './network.js';

/** Options of {@link observationEncoder}. */
export interface ObservationEncoderOptions {
  /** Standardise quantities by statistics that are variables of the encoder. Default false. */
  readonly normalize?: boolean;
  /** Standardised values are clipped to ± this. Default 10. */
  readonly clip?: number;
}

/** Turns observations of any spec into rows of features. */
export interface ObservationEncoder extends Network {
  /** The length of a row. */
  readonly size: number;
  /** The arrays that are standardised. */
  readonly normalized: readonly { readonly path: Path; readonly spec: LeafSpec }[];
  /** Sets the statistics of one of `normalized`. They start at mean 0 and variance 1, and change only here. */
  setMoments(path: Path, moments: { readonly mean: NdArray; readonly variance: NdArray }): void;
}

const VARIANCE_FLOOR = 1e-8;

/** The number of options of each element, if they are choices. */
function countsOf(spec: LeafSpec): readonly number[] | undefined {
  if (spec.kind !== 'categorical' && spec.kind !== 'multiCategorical') return undefined;
  const counts = spec.kind === 'categorical' ? [spec.count] : spec.counts;
  return Array.from({ length: spec.size }, (_, i) => counts[i % counts.length]);
}

/** Flattens each array of an observation, writes choices one-hot, and joins them all. Nothing in it is trained. */
export function observationEncoder(observation: Spec, options: ObservationEncoderOptions = {}): ObservationEncoder {
  checkOptions('observationEncoder', options, ['normalize', 'clip']);
  const clip = checkNumber('observationEncoder', 'clip', options.clip ?? 10, { above: 0 });
  const leaves = leafSpecs(observation).map(([path, spec]) => {
    const isQuantity = spec.kind === 'bounded' || spec.kind === 'unbounded';
    const filled = (value: number): tf.Variable => variableFrom(() => tf.fill([spec.size], value), false);
    const statistics = options.normalize && isQuantity ? { mean: filled(0), variance: filled(1) } : undefined;
    return { path, spec, statistics, name: formatPath(['observation', ...path]) };
  });

  const encode = (input: unknown, { path, spec, statistics, name }: (typeof leaves)[number]): tf.Tensor[] => {
    const x = entryAt(input, path);
    const batchRank = x instanceof tf.Tensor ? x.rank - spec.shape.length : -1;
    if (!(x instanceof tf.Tensor) || batchRank < 0 || !sameShape(x.shape.slice(batchRank), spec.shape)) {
      throw new UsageError(
        `${name} is ${x instanceof tf.Tensor ? formatShape(x.shape) : 'missing'}, but its spec is ${spec}.`,
      );
    }
    const flat = tf.reshape(x, [...x.shape.slice(0, batchRank), spec.size]);
    const oneHot = (count: number, i: number): tf.Tensor => {
      const choice = tf.slice(flat, flat.shape.map(() => 0).with(-1, i), flat.shape.with(-1, 1));
      return tf.cast(tf.equal(choice, tf.range(0, count, 1, 'int32')), 'float32');
    };
    const values = tf.cast(flat, 'float32');
    if (!statistics) return countsOf(spec)?.map(oneHot) ?? [values];
    const deviation = tf.sqrt(tf.add(statistics.variance, VARIANCE_FLOOR));
    return [clamp(tf.div(tf.sub(values, statistics.mean), deviation), -clip, clip)];
  };

  const normalized = leaves.filter(({ statistics }) => statistics);
  return {
    ...defineNetwork({
      parts: Object.fromEntries(normalized.map(({ name, statistics }) => [name, { variables: statistics! }])),
      apply: (input) =>
        tf.tidy(() =>
          tf.concat(
            leaves.flatMap((leaf) => encode(input, leaf)),
            -1,
          ),
        ),
    }),
    size: leaves.flatMap(({ spec }) => countsOf(spec) ?? spec.size).reduce((sum, length) => sum + length, 0),
    normalized: normalized.map(({ path, spec }) => ({ path, spec })),
    setMoments(path, moments) {
      const name = formatPath(['observation', ...path]);
      const statistics = normalized.find((leaf) => leaf.name === name)?.statistics;
      if (!statistics) throw new UsageError(`setMoments: ${name} is not normalised.`);
      tf.tidy(() => {
        for (const key of ['mean', 'variance'] as const)
          statistics[key].assign(tf.reshape(toTensors(moments[key]), [-1]));
      });
    },
  };
}
