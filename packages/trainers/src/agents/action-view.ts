import * as tf from '@tensorflow/tfjs-core';
import { greedy, narrow, rebatched } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { actionKind, actionSize, bounded, categorical, composite, unbounded } from '@rl/tensor';
import type { LeafSpec, Path, Spec } from '@rl/tensor';
import { elementCategoryCounts, entryAt, leafSpecs, treeFrom } from '@rl/tensor/internal';
import type { LearnedAction } from '../algorithm/define.js';

/* An algorithm that takes no composite action gets one in a plain form: as one choice, as one row of floats, or as both. */

/** One array of an action. A discrete one has the number of alternatives of each element. */
type Part = { readonly path: Path; readonly spec: LeafSpec; readonly counts?: readonly number[] };

const product = (values: readonly number[]): number => values.reduce((a, b) => a * b, 1);

export function actionParts(action: Spec): Part[] {
  return leafSpecs(action).map(([path, spec]) => {
    const counts = spec.kind === 'binary' ? Array<number>(spec.size).fill(2) : elementCategoryCounts(spec);
    return { path, spec, counts };
  });
}

/** In how many ways the discrete parts of an action combine. */
export const combinationCount = (action: Spec): number =>
  product(actionParts(action).flatMap(({ counts = [] }) => counts));

/** The form in which an algorithm that supports these kinds gets an action, if there is one. */
export function learnedKind(action: Spec, supported: readonly LearnedAction[]): LearnedAction | undefined {
  const kind = actionKind(action);
  const forms: (LearnedAction | undefined)[] = [kind];
  if (kind === 'composite') {
    const parts = actionParts(action);
    const floats = parts.filter(({ counts }) => !counts);
    const isBounded = floats.every(({ spec }) => actionKind(spec) === 'bounded');
    if (floats.length === 0) forms.push('discrete');
    if (floats.length === parts.length) forms.push(isBounded ? 'bounded' : 'unbounded');
    else if (isBounded) forms.push('hybrid');
  }
  return forms.find((form) => supported.includes(form!));
}

const joinColumns = (parts: tf.Tensor[]): tf.Tensor => (parts.length === 1 ? parts[0] : tf.concat(parts, -1));

/** Translates between one agent's action, with its bounds at ±1, and the form in which its algorithm learns it. */
export class ActionView {
  /** What the algorithm sees. */
  readonly spec: Spec;
  /** The number of discrete actions, or the length of a row of floats. 0 for an action that stays composite. */
  readonly size: number;
  /** For a hybrid action, the length of the one-hot choice at the end of its row. Otherwise 0. */
  readonly choices: number;
  /** Whether the algorithm takes the action as one row of floats. */
  readonly isFlat: boolean;
  /** Whether the action's discrete parts become one choice. They count as the digits of a number do, the last fastest. */
  private readonly combines: boolean;
  private readonly discrete: readonly Part[];
  private readonly floats: readonly Part[];
  private readonly floatSize: number;
  private readonly counts: readonly number[];
  private readonly strides: number[];

  constructor(
    action: Spec,
    private readonly kind: LearnedAction,
  ) {
    const parts = actionParts(action);
    this.discrete = parts.filter(({ counts }) => counts);
    this.floats = parts.filter(({ counts }) => !counts);
    this.floatSize = this.floats.reduce((sum, { spec }) => sum + spec.size, 0);
    this.isFlat = kind !== 'discrete' && kind !== 'composite';
    this.combines = kind !== actionKind(action) && this.discrete.length > 0;
    this.counts = this.combines ? this.discrete.flatMap(({ counts }) => counts!) : [];
    this.strides = this.counts.map((_, i) => product(this.counts.slice(i + 1)));
    this.choices = kind === 'hybrid' ? product(this.counts) : 0;
    this.spec = kind === actionKind(action) ? action : this.plainSpec();
    this.size = this.isFlat ? this.floatSize + this.choices : actionSize(this.spec);
  }

  /** Stored actions, with any batch axes, as a loss takes them. */
  toLearned(action: Tensors): Tensors {
    const columns = ({ path, spec }: Part): tf.Tensor => {
      const x = entryAt(action, path) as tf.Tensor;
      return tf.reshape(x, [...x.shape.slice(0, x.rank - spec.shape.length), spec.size]);
    };
    if (!this.combines) return this.isFlat ? joinColumns(this.floats.map(columns)) : action;
    const digits = joinColumns(this.discrete.map((part) => tf.cast(columns(part), 'float32')));
    const choice = tf.sum(tf.mul(digits, this.strides), -1, this.isFlat);
    if (!this.isFlat) return tf.cast(choice, 'int32');
    return joinColumns([...this.floats.map(columns), tf.cast(tf.equal(choice, tf.range(0, this.choices)), 'float32')]);
  }

  /** A policy's rows as the actions that the environment takes, with these batch axes. */
  fromLearned(rows: Tensors, batch: readonly number[]): Tensors {
    if (!this.isFlat && !this.combines) return rebatched(rows, 1, batch);
    const cut = (x: tf.Tensor, parts: readonly Part[]): (readonly [Path, tf.Tensor])[] => {
      const sizes = parts.map(({ spec }) => spec.size);
      const pieces = parts.length === 1 ? [x] : tf.split(x, sizes, 1);
      return parts.map(({ path, spec }, i) => {
        const piece = tf.reshape(pieces[i], [...batch, ...spec.shape]);
        return [path, spec.kind === 'binary' ? tf.notEqual(piece, tf.scalar(0, 'int32')) : piece];
      });
    };
    const row = rows as tf.Tensor;
    const arrays = [];
    if (this.floatSize > 0) arrays.push(...cut(this.combines ? narrow(row, 1, 0, this.floatSize) : row, this.floats));
    if (this.combines)
      arrays.push(...cut(this.digits(this.isFlat ? greedy(narrow(row, 1, this.floatSize)) : row), this.discrete));
    return arrays[0][0].length === 0 ? arrays[0][1] : treeFrom(arrays);
  }

  /** An observation's `actionMask` as the algorithm obeys it. A combination is legal if each of its parts is. */
  mask(mask: Tensors, batch: readonly number[]): Tensors {
    if (!this.combines) return mask;
    const legal = this.discrete.flatMap(({ path, counts = [] }) => {
      const own = entryAt(mask, path);
      if (!(own instanceof tf.Tensor)) return counts.map((count) => tf.ones([product(batch), count], 'bool'));
      return tf.split(tf.reshape(own, [product(batch), -1]), [...counts], 1);
    });
    const both = (a: tf.Tensor, b: tf.Tensor): tf.Tensor =>
      tf.reshape(tf.logicalAnd(tf.expandDims(a, 2), tf.expandDims(b, 1)), [product(batch), -1]);
    return tf.reshape(legal.reduce(both), [...batch, -1]);
  }

  /** From int32 `[rows]` to `[rows, elements]`. The half keeps each quotient clear of a whole number, however it rounds. */
  private digits(choice: tf.Tensor): tf.Tensor {
    const middle = tf.add(tf.cast(tf.expandDims(choice, 1), 'float32'), 0.5);
    const quotients = (divisors: number[]): tf.Tensor => tf.floor(tf.div(middle, divisors));
    const higher = quotients(this.strides.map((stride, i) => stride * this.counts[i]));
    return tf.cast(tf.sub(quotients(this.strides), tf.mul(higher, [...this.counts])), 'int32');
  }

  private plainSpec(): Spec {
    const shape = [this.floatSize];
    if (this.kind === 'unbounded') return unbounded({ shape });
    const choice = categorical(product(this.counts));
    if (this.floatSize === 0) return this.kind === 'hybrid' ? composite({ choice }) : choice;
    const amounts = bounded({ shape, low: -1, high: 1 });
    return this.kind === 'hybrid' ? composite({ amounts, choice }) : amounts;
  }
}
