import * as tf from '@tensorflow/tfjs-core';
import { withoutGradients } from '@rl/runtime';
import { option, parseOptions, schema, type Rng } from '@rl/tensor';
import { sliceAt } from '../batch-axes.js';
import { defineModule, variablesOf, type Module } from '../variables.js';
import { mlp } from './mlp.js';
import { layerNorm } from './normalization.js';
import { transformer } from './transformer.js';

/** Options of {@link trajectoryTransformer}. */
export interface TrajectoryTransformerOptions {
  /** The length of a token. Observations come as rows of this length. */
  readonly size: number;
  /** The length of a row of actions, which for discrete ones is one-hot. */
  readonly actions: number;
  /** The steps that each block attends to. */
  readonly context: number;
  /** It must divide `size`. Default: the largest of 4, 2 and 1 that does. */
  readonly heads?: number;
  /** The number of blocks. Default 1. */
  readonly layers?: number;
  /** The first weights are drawn from it. */
  readonly rng: Rng;
}

/** Some steps, as float32 with the same batch axes. */
export type TrajectorySteps = {
  /** `[...batch, 1]`, of about size 1. */
  readonly returnToGo: tf.Tensor;
  /** `[...batch, size]` */
  readonly observation: tf.Tensor;
  /** `[...batch, actions]` */
  readonly action: tf.Tensor;
  /** `[...batch, 1]`: the number of earlier steps in the episode. */
  readonly stepCount: tf.Tensor;
};

/** Gives a row of `size` for each step, from all that precedes its action. A state starts as zeros. */
export interface TrajectoryTransformer extends Module {
  readonly stateSize: number;
  /**
   * All steps of `[sequences, time]` at once, each sequence from a clear state.
   *
   * @param isFirst - bool `[sequences, time, 1]`: the steps that see none of the earlier ones.
   */
  unroll(steps: TrajectorySteps, isFirst: tf.Tensor): tf.Tensor;
  /** Reads one step up to its action. */
  observe(step: Omit<TrajectorySteps, 'action'>, state: tf.Tensor): { output: tf.Tensor; state: tf.Tensor };
  /** Reads that step's action, and gives the next state. */
  remember(step: Pick<TrajectorySteps, 'action' | 'stepCount'>, state: tf.Tensor): tf.Tensor;
}

const { count } = schema;
const OPTIONS = {
  size: count,
  actions: count,
  context: count,
  heads: schema.optional(count),
  layers: option(count, 1),
  rng: schema.rng,
};

const KINDS = ['returnToGo', 'observation', 'action'] as const;
/** In radians a step. The slowest wave tells apart about 25,000 steps. */
const FREQUENCIES = [3, 6, 8, 10, 12].map((power) => 2 ** -power);

/**
 * The network of the Decision Transformer: a causal {@link transformer} over three tokens for each step, which are its
 * return-to-go, its observation and its action. Chen et al. 2021, section 3. The step's number is added to each token. It
 * is embedded from sinusoids, where the paper has a table, so an episode may have any length.
 */
export function trajectoryTransformer(options: TrajectoryTransformerOptions): TrajectoryTransformer {
  const name = 'trajectoryTransformer';
  const { size, actions, context, heads, layers, rng } = parseOptions(name, OPTIONS, options);
  const layer = transformer({ inputs: size, size, window: KINDS.length * context, heads, layers, rng });
  const linear = (inputs: number) => mlp({ inputs, hidden: [], outputs: size, rng });
  const embeddings = { returnToGo: linear(1), action: linear(actions), time: linear(2 * FREQUENCIES.length) };
  const norm = layerNorm({ size });

  const token = (kind: (typeof KINDS)[number], steps: Partial<TrajectorySteps>): tf.Tensor => {
    const waves = withoutGradients(() => {
      const phases = tf.mul(steps.stepCount!, tf.tensor1d(FREQUENCIES));
      return tf.concat([tf.sin(phases), tf.cos(phases)], -1);
    });
    const content = kind === 'observation' ? steps[kind]! : embeddings[kind].apply(steps[kind]!);
    return norm.apply(tf.add(content, embeddings.time.apply(waves)));
  };

  return {
    ...defineModule(name, variablesOf({ ...embeddings, norm, layer })),
    stateSize: layer.stateSize,
    unroll: (steps, isFirst) =>
      tf.tidy(() => {
        const [sequences, time] = isFirst.shape;
        const inTurn = (kinds: tf.Tensor[]): tf.Tensor =>
          tf.reshape(tf.concat(kinds, -1), [sequences, KINDS.length * time, -1]);
        const never = tf.zeros(isFirst.shape, 'bool');
        const starts = withoutGradients(() => inTurn([isFirst, never, never]));
        const tokens = inTurn(KINDS.map((kind) => token(kind, steps)));
        const output = layer.fromStart(tokens, starts);
        return sliceAt(tf.reshape(output, [sequences, time, KINDS.length, size]), 2, KINDS.indexOf('observation'));
      }),
    observe: (step, state) =>
      tf.tidy(() => layer.step(token('observation', step), layer.step(token('returnToGo', step), state).state)),
    remember: (step, state) => tf.tidy(() => layer.step(token('action', step), state).state),
  };
}
