import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, heUniform, mlp, narrow, repeated } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { ndarray, unbounded, UsageError, type NdArray, type Rng } from '@rl/tensor';
import { checkLimit } from '@rl/tensor/internal';
import type { PartRegistry } from '../registry.js';
import { RowEncoder } from '../row-encoder.js';
import type { ObservedArray, ObservedArrays } from './arrays.js';
import { measuredSteps, measuringStride, type ArrayEncoder, type ArrayReader, type EncoderSize } from './reader.js';
import type { ListInput } from './settings.js';

const MOST_OF_LIST = { slots: 512, columns: 64 };
/** The width of the two layers that every thing passes through. */
const WIDTH = 32;
/** In standard deviations of a position: about the distance below which a thing counts as near. */
const NEAR = 0.25;

/** The slots and the columns of a list, if it is within the limits. */
export function listShape({ name, spec }: ObservedArray): readonly [number, number] {
  if (spec.shape.length !== 2) throw new UsageError(`inputs: a list is [slots, columns], but ${name} is ${spec}.`);
  const [slots, columns] = spec.shape;
  const advice = "or give its spec layout: 'numbers'.";
  checkLimit(`The length of the list ${name}`, slots, MOST_OF_LIST.slots, `Show only the nearest things, ${advice}`);
  checkLimit(`The width of the list ${name}`, columns, MOST_OF_LIST.columns, `Say less of each thing, ${advice}`);
  return [slots, columns];
}

/** The size of a list's encoder, roughly. */
export function listSize(array: ObservedArray): EncoderSize {
  const [slots, columns] = listShape(array);
  return { features: WIDTH, work: slots * WIDTH * (columns + 1.5 * WIDTH) };
}

/** Whether the slot that starts at `at` holds a thing. */
export function isFilled(
  values: ArrayLike<number>,
  at: number,
  columns: number,
  padding: ListInput['padding'],
): boolean {
  for (let column = 0; column < columns; column++)
    if (values[at + column] !== (typeof padding === 'object' ? padding[column] : padding)) return true;
  return false;
}

/** An offset from the player, its direction, and how near that is. The last two change most where things touch. */
function relation(offset: tf.Tensor): tf.Tensor[] {
  const distance = tf.add(tf.sqrt(tf.sum(tf.square(offset), 2, true)), NEAR);
  return [offset, tf.mul(tf.div(offset, distance), 2), tf.div(1, distance)];
}

/**
 * Reads a list as `[...batch, slots, features]`: a thing's standardised columns, its relation to the player, the
 * observation's plain numbers, and last whether the slot is filled. All things pass through the same layers, and a
 * network gets the largest of each output, so neither order nor padding matters. Qi et al. 2017.
 */
export class ListReader implements ArrayReader {
  readonly takes: readonly ObservedArray[];
  readonly statistics: Required<ArrayReader>['statistics'];
  private readonly array: ObservedArray;
  private readonly slots: number;
  private readonly columns: number;
  private readonly player: readonly ((observation: Tensors) => tf.Tensor)[];

  /** @param run.contextSize - Gives the number of plain numbers that `prepare` gets. */
  constructor(
    name: string,
    private readonly settings: ListInput,
    private readonly run: { arrays: ObservedArrays; parts: PartRegistry; normalize: boolean; contextSize(): number },
  ) {
    const { padding, position = [], player, ordered } = settings;
    this.array = run.arrays.named(name);
    this.takes = ordered ? [] : [this.array];
    [this.slots, this.columns] = listShape(this.array);
    if (position.some((column) => column >= this.columns) || (player && player.length !== position.length))
      throw new UsageError(`inputs: position must name columns of ${name}, and player one coordinate for each.`);
    if (typeof padding === 'object' && padding.length !== this.columns)
      throw new UsageError(
        `inputs: padding must be one number, or one for each of the ${this.columns} columns of ${name}.`,
      );
    this.player = (player ?? []).map((entry) => run.arrays.entry(entry));
    const { dtype } = this.array.spec;
    const row = unbounded({ shape: [this.columns], dtype: dtype === 'float64' ? dtype : 'float32' });
    this.statistics = {
      encoder: new RowEncoder(run.parts, row, run.normalize),
      rowsIn: (seen) => this.thingsIn(seen),
      tensorRowsIn: (seen) => {
        const values = measuredSteps(this.lists(seen));
        return { values, valid: tf.cast(this.filled(values), 'bool') };
      },
    };
  }

  prepare(observation: Tensors, context?: tf.Tensor): tf.Tensor {
    const { position = [] } = this.settings;
    const { encoder } = this.statistics.encoder;
    const raw = this.lists(observation);
    const [lists] = raw.shape;
    const things = encoder.apply(raw);
    const features = [things];
    if (position.length > 0) {
      const zero = tf.zeros([lists, 1]);
      const asThing = Array.from(
        { length: this.columns },
        (_, column) => this.player[position.indexOf(column)]?.(observation) ?? zero,
      );
      const offsets = tf.sub(things, tf.expandDims(encoder.apply(tf.concat(asThing, 1)), 1));
      const own = position.map((column) => narrow(offsets, 2, column, 1));
      features.push(...relation(tf.concat(own, 2)));
    }
    if (context) features.push(repeated(tf.reshape(context, [lists, -1]), 1, this.slots));
    const filled = this.filled(raw);
    return tf.reshape(tf.concat([...features, filled], 2), [...this.array.batchShape(observation), this.slots, -1]);
  }

  encoder(rng: Rng): ArrayEncoder {
    const axes = this.settings.position?.length ?? 0;
    const inputs = this.columns + (axes > 0 ? 2 * axes + 1 : 0) + this.run.contextSize();
    const size = WIDTH;
    const shared = mlp({ inputs, hidden: [WIDTH], outputs: size, initializer: heUniform(), rng });
    // Every feature is finite, as the standardised ones are clipped, so a product clears the empty slots.
    const each = (x: tf.Tensor): tf.Tensor =>
      tf.mul(tf.relu(shared.apply(narrow(x, x.rank - 1, 0, inputs))), narrow(x, x.rank - 1, inputs));
    const apply = (x: tf.Tensor): tf.Tensor => tf.max(each(x), x.rank - 2);
    const places = { count: this.slots, size, apply: each };
    const network = defineNetwork({ parts: { shared }, apply: (x) => apply(x as tf.Tensor) });
    return { ...network, size, ...(this.settings.actions && { places }) };
  }

  private lists(observation: Tensors): tf.Tensor {
    return tf.reshape(this.array.tensor(observation), [-1, this.slots, this.columns]);
  }

  /** `[lists, slots, 1]`: 1 where a slot holds a thing, and otherwise 0. */
  private filled(lists: tf.Tensor): tf.Tensor {
    const { padding } = this.settings;
    if (padding === undefined) return tf.ones(lists.shape.with(-1, 1));
    const differs = tf.notEqual(tf.cast(lists, 'float32'), tf.tensor(padding as number | number[]));
    return tf.max(tf.cast(differs, 'float32'), 2, true);
  }

  private thingsIn(observation: unknown): NdArray {
    const { slots, columns } = this;
    const values = this.array.values(observation);
    const steps = values.length / (slots * columns);
    const things: number[] = [];
    for (let step = 0; step < steps; step += measuringStride(steps)) {
      for (let at = step * slots * columns; at < (step + 1) * slots * columns; at += columns) {
        if (!isFilled(values, at, columns, this.settings.padding)) continue;
        for (let column = 0; column < columns; column++) things.push(values[at + column]);
      }
    }
    return ndarray(Float64Array.from(things), { shape: [things.length / columns, columns] });
  }
}
