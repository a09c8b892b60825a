import * as tf from '@tensorflow/tfjs-core';
import { scan, withoutGradients } from '@rl/runtime';
import { option, parseOptions, schema, type Rng } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { defineModule, newVariable, variablesOf, type Variables } from '../variables.js';
import { checkHeads, dotProductAttention } from './attention.js';
import { dense } from './dense.js';
import { uniformFanIn } from './initializers.js';
import { mlp } from './mlp.js';
import type { Network } from './network.js';
import { rmsNorm } from './normalization.js';
import { checkSequence, checkStep, type RecurrentLayer, type RecurrentOptions } from './recurrent.js';
import { keep } from './sets.js';

/** Options of {@link transformer}. */
export interface TransformerOptions extends RecurrentOptions {
  /** The steps that each block attends to, the present one included. At least 2. */
  readonly window: number;
  /** It must divide `size`. Default: the largest of 4, 2 and 1 that does. */
  readonly heads?: number;
  /** The number of blocks. Each reaches `window` − 1 steps further back. Default 1. */
  readonly layers?: number;
}

/** The layer that {@link transformer} gives. */
export interface Transformer extends RecurrentLayer {
  /**
   * The output of `unroll` from a clear state. For sequences within the window, its attention is about half the work.
   *
   * @param input - `[batch, time, inputs]`
   * @param isFirst - bool `[batch, time, 1]`
   */
  fromStart(input: tf.Tensor, isFirst: tf.Tensor): tf.Tensor;
}

const OPTIONS = {
  inputs: schema.count,
  size: schema.count,
  window: schema.number({ min: 2, integer: true }),
  heads: schema.optional(schema.count),
  layers: option(schema.count, 1),
  rng: schema.rng,
};

/** The width of a block's MLP, as a multiple of `size`. */
const EXPANSION = 4;

type Sizes = Record<'size' | 'window' | 'heads', number>;

interface Block {
  readonly variables: Variables;
  /**
   * @param x - `[sequences × time, size]`
   * @param cache - `[sequences, window − 1, 2 × size]`: the keys and values ahead of the first step, oldest first.
   * Where there are none, a sequence within the window can go without.
   * @param before - `[sequences, time, 1]`: how many of the steps ahead of each are in its window and its episode.
   * @returns The next `x`, and with a cache, that after each step as one row.
   */
  apply(x: tf.Tensor, cache: tf.Tensor | undefined, before: tf.Tensor): { x: tf.Tensor; caches?: tf.Tensor };
}

function linear(inputs: number, outputs: number, rng: Rng): Network {
  const shape = { inputs, outputs, isLast: false };
  return dense(shape, uniformFanIn()(shape, rng));
}

/**
 * From `[sequences, steps, width]`, `count` stretches of each sequence that start `stride` steps apart:
 * `[sequences × count, length, width]`. Past the end, the last step repeats.
 */
function stretches(x: tf.Tensor, count: number, length: number, stride: number): tf.Tensor {
  const [sequences, steps, width] = x.shape as tf.ShapeMap['R3'];
  const shape = [sequences * count, length, width];
  if (count * length === steps && (count === 1 || stride === length)) return tf.reshape(x, shape);
  const place = (i: number): number => Math.min(Math.floor(i / length) * stride + (i % length), steps - 1);
  const places = Int32Array.from({ length: count * length }, (_, i) => place(i));
  return tf.reshape(tf.gather(x, tf.tensor1d(places, 'int32'), 1), shape);
}

/** `[heads × window]`, oldest first: head h's scores start lower by 2^(−8h/heads) for each step back. Press et al. 2022. */
function recencyBias({ window, heads }: Sizes): tf.Tensor {
  const slope = (head: number): number => 2 ** ((-8 * (head + 1)) / heads);
  const bias = (i: number): number => slope(Math.floor(i / window)) * ((i % window) + 1 - window);
  return tf.tensor1d(Float32Array.from({ length: heads * window }, (_, i) => bias(i)));
}

function block(sizes: Sizes, rng: Rng): Block {
  const { size, window, heads } = sizes;
  const parts = {
    norm: rmsNorm({ size }),
    query: linear(size, size, rng),
    keyValue: linear(size, 2 * size, rng),
    distanceBias: newVariable(() => recencyBias(sizes), true),
    output: linear(size, size, rng),
    mlpNorm: rmsNorm({ size }),
    mlp: mlp({ inputs: size, hidden: [EXPANSION * size], outputs: size, rng }),
  };

  /** Time is cut into chunks of up to a window, so the work grows only linearly with the length of a sequence. */
  const attend = (queries: tf.Tensor, steps: tf.Tensor, before: tf.Tensor): tf.Tensor => {
    const [sequences, time] = queries.shape as tf.ShapeMap['R3'];
    const count = Math.ceil(time / window);
    const chunk = Math.ceil(time / count);
    const cached = steps.shape[1]! - time;
    const span = cached + chunk;
    // For each query and key of a chunk. A later key counts as too far back.
    const distances = Int32Array.from({ length: chunk * span }, (_, i) => {
      const distance = Math.floor(i / span) + cached - (i % span);
      return distance < 0 ? window : distance;
    });
    const visible = withoutGradients(() => {
      const reach = tf.reshape(stretches(before, count, chunk, chunk), [-1, 1, chunk, 1]);
      return tf.lessEqual(tf.tensor(Float32Array.from(distances), [chunk, span]), reach);
    });
    const places = distances.map((distance) => Math.max(window - 1 - distance, 0));
    const biases = tf.gather(tf.reshape(parts.distanceBias, [heads, window]), tf.tensor1d(places, 'int32'), 1);
    const operands = [stretches(queries, count, chunk, chunk), ...tf.split(stretches(steps, count, span, chunk), 2, 2)];
    const result = dotProductAttention(operands, { heads, visible, bias: tf.reshape(biases, [heads, chunk, span]) });
    return tf.reshape(tf.slice(tf.reshape(result, [sequences, -1, size]), 0, queries.shape), [-1, size]);
  };

  /** Clears the entries of caches `[rows, window − 1, ·]` but for the latest `counts`, which has one for each row. */
  const latest = (caches: tf.Tensor, counts: tf.Tensor): tf.Tensor => {
    const ages = tf.reshape(tf.range(window - 1, 0, -1), [-1, 1]);
    const isKept = withoutGradients(() => tf.lessEqual(ages, tf.reshape(counts, [-1, 1, 1])));
    return keep(isKept, caches);
  };

  return {
    variables: variablesOf(parts),
    apply(x, cache, before) {
      const [sequences, time] = before.shape as tf.ShapeMap['R3'];
      const normalized = parts.norm.apply(x);
      const [queries, added] = [parts.query, parts.keyValue].map((layer) =>
        tf.reshape(layer.apply(normalized), [sequences, time, -1]),
      );
      const steps = cache ? tf.concat([latest(cache, tf.slice(before, 0, [sequences, 1, 1])), added], 1) : added;
      const attended = tf.add(x, parts.output.apply(attend(queries, steps, before)));
      const caches = cache && latest(stretches(tf.slice(steps, [0, 1, 0]), time, window - 1, 1), tf.add(before, 1));
      return {
        x: tf.add(attended, parts.mlp.apply(parts.mlpNorm.apply(attended))),
        caches: caches && tf.reshape(caches, [sequences * time, -1]),
      };
    },
  };
}

/**
 * For each step, the earlier steps of its episode that are in its window, and that number for the step after it. Both
 * are `[sequences × time, 1]`.
 *
 * @param cached - `[sequences, 1]`: that number for the first step, unless an episode starts there.
 * @param isFirst - bool `[sequences, time, 1]`
 */
function countSteps(cached: tf.Tensor, isFirst: tf.Tensor, window: number): Record<'before' | 'after', tf.Tensor> {
  const count = (carry: tf.Tensor, starts: tf.Tensor) => {
    const before = tf.where(starts, tf.zeros(carry.shape), carry);
    const after = tf.minimum(tf.add(before, 1), window - 1);
    return { carry: after, output: { before, after } };
  };
  if (isFirst.shape[1] === 1) return count(cached, tf.reshape(isFirst, cached.shape)).output;
  const { output } = scan(count, cached, tf.transpose(isFirst, [1, 0, 2]));
  const asRows = (x: tf.Tensor): tf.Tensor => tf.reshape(tf.transpose(x, [1, 0, 2]), [-1, 1]);
  return { before: asRows(output.before), after: asRows(output.after) };
}

/**
 * A causal transformer over the last `window` steps of an episode, as a layer that remembers. Vaswani et al. 2017.
 *
 * A dense layer is followed by `layers` blocks of x + attention(norm(x)) and x + mlp(norm(x)), and by a last RMS norm.
 * Each head adds a learned bias for each distance to its scores (Raffel et al. 2020), so an episode may have any length.
 * A row of state is the number of cached steps and then each block's keys and values: 1 + layers × (window − 1) × 2 ×
 * size numbers. `unroll` computes all steps at once, and agrees with `step` within rounding.
 */
export function transformer(options: TransformerOptions): Transformer {
  const name = 'transformer';
  const settings = parseOptions(name, OPTIONS, options);
  const { inputs, size, window, layers, rng } = settings;
  const heads = settings.heads ?? [4, 2, 1].find((count) => size % count === 0)!;
  checkHeads(name, size, heads);
  const embed = linear(inputs, size, rng);
  const blocks = Array.from({ length: layers }, () => block({ size, window, heads }, rng));
  const norm = rmsNorm({ size });
  const cacheSize = (window - 1) * 2 * size;
  const stateSize = 1 + layers * cacheSize;

  /** On `[sequences, time, ·]`, from a state with any batch axes. The results have one row for each step. */
  const run = (input: tf.Tensor, state: tf.Tensor, isFirst?: tf.Tensor): Record<'output' | 'states', tf.Tensor> => {
    const [sequences, time] = input.shape as tf.ShapeMap['R3'];
    const columns = (start: number, length: number): tf.Tensor =>
      tf.slice(tf.reshape(state, [sequences, stateSize]), [0, start], [sequences, length]);
    const { before, after } = withoutGradients(() =>
      countSteps(columns(0, 1), isFirst ?? tf.zeros([sequences, time, 1], 'bool'), window),
    );
    const states = [after];
    let x = embed.apply(tf.reshape(input, [sequences * time, inputs]));
    for (const [l, layer] of blocks.entries()) {
      const cache = tf.reshape(columns(1 + l * cacheSize, cacheSize), [sequences, window - 1, 2 * size]);
      const next = layer.apply(x, cache, tf.reshape(before, [sequences, time, 1]));
      x = next.x;
      states.push(next.caches!);
    }
    return { output: norm.apply(x), states: tf.concat(states, 1) };
  };

  const numbered = blocks.map((layer, l) => [`block${l}`, layer]);
  return {
    ...defineModule(name, variablesOf({ embed, ...Object.fromEntries(numbered), norm })),
    size,
    stateSize,
    fromStart: (input, isFirst) =>
      tf.tidy(() => {
        const [sequences, time] = input.shape as tf.ShapeMap['R3'];
        checkSequence({ name, inputs, stateSize }, input, tf.zeros([sequences, stateSize]), isFirst);
        const before = withoutGradients(() =>
          tf.reshape(countSteps(tf.zeros([sequences, 1]), isFirst, window).before, [sequences, time, 1]),
        );
        const cache = time > window ? tf.zeros([sequences, window - 1, 2 * size]) : undefined;
        const embedded = embed.apply(tf.reshape(input, [sequences * time, inputs]));
        const output = blocks.reduce((x, layer) => layer.apply(x, cache, before).x, embedded);
        return tf.reshape(norm.apply(output), [sequences, time, size]);
      }),
    step(input, state, isFirst) {
      checkStep({ name, inputs, stateSize }, input, state, isFirst);
      return tf.tidy(() => {
        const asSequences = (x: tf.Tensor): tf.Tensor => tf.reshape(x, [-1, 1, x.shape.at(-1)!]);
        const { output, states } = run(asSequences(input), state, isFirst && asSequences(isFirst));
        return { output: tf.reshape(output, input.shape.with(-1, size)), state: tf.reshape(states, state.shape) };
      });
    },
    unroll(input, state, isFirst) {
      checkSequence({ name, inputs, stateSize }, input, state, isFirst);
      const [batch, time, ...inner] = input.shape.slice(0, -1);
      const swap = (x: tf.Tensor, axes: number[], shape: number[]): tf.Tensor => {
        const width = x.shape.at(-1)!;
        return tf.reshape(tf.transpose(tf.reshape(x, [batch, ...axes, width]), [0, 2, 1, 3]), [...shape, width]);
      };
      const asSequences = (x: tf.Tensor): tf.Tensor => swap(x, [time, sizeOf(inner)], [-1, time]);
      const restore = (x: tf.Tensor): tf.Tensor => swap(x, [sizeOf(inner), time], [batch, time, ...inner]);
      return tf.tidy(() => {
        const { output, states } = run(
          asSequences(input),
          state,
          isFirst && withoutGradients(() => asSequences(isFirst)),
        );
        return { output: restore(output), states: restore(states) };
      });
    },
  };
}
