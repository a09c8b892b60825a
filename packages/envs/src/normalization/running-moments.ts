import {
  isNdArray,
  UsageError,
  zeros,
  type NdArray,
  type Shape,
  type State,
  type Stateful,
  type TypedArray,
} from '@rl/tensor';
import { checkShape, cloneArray, formatShape, sameShape, StateReader } from '@rl/tensor/internal';
import { describeValue } from '../value-problem.js';

/** Adds each row's difference from `centre`, or its square, to `sums`: in the order of the rows, but four in one turn. */
function addDifferences(data: TypedArray, centre: Float64Array, sums: Float64Array, squared: boolean): void {
  const size = sums.length;
  const { length } = data;
  let row = 0;
  for (; row + 4 * size <= length; row += 4 * size) {
    for (let i = 0, at = row; i < size; i++, at++) {
      const middle = centre[i];
      const a = data[at] - middle;
      const b = data[at + size] - middle;
      const c = data[at + 2 * size] - middle;
      const d = data[at + 3 * size] - middle;
      sums[i] = squared ? sums[i] + a * a + b * b + c * c + d * d : sums[i] + a + b + c + d;
    }
  }
  for (; row < length; row += size) {
    for (let i = 0; i < size; i++) {
      const a = data[row + i] - centre[i];
      sums[i] += squared ? a * a : a;
    }
  }
}

/**
 * The mean and variance of every value seen so far, element by element, in float64. Batches are combined by the
 * pairwise formula of Chan, Golub and LeVeque 1979, which stays accurate when the mean dwarfs the deviation.
 */
export class RunningMoments implements Stateful {
  /** The shape of one value. */
  readonly shape: Shape;
  /** 0 before any data. Updated in place. */
  readonly mean: NdArray<'float64'>;
  /** The mean squared deviation (divided by `count`): 1 before any data, and 0 after one value. Updated in place. */
  readonly variance: NdArray<'float64'>;
  private seen = 0;

  constructor(shape: Shape) {
    this.shape = [...checkShape('RunningMoments', shape)];
    this.mean = zeros(shape, 'float64');
    this.variance = zeros(shape, 'float64');
    this.variance.data.fill(1);
  }

  /** How many values have been seen. */
  get count(): number {
    return this.seen;
  }

  /** Adds values of this shape, after any batch axes. If one is not finite, nothing is added. */
  update(values: NdArray): void {
    const { shape } = this;
    if (!isNdArray(values) || !sameShape(values.shape.slice(Math.max(values.shape.length - shape.length, 0)), shape)) {
      throw new UsageError(
        `RunningMoments.update: got ${describeValue(values)}; give an NdArray that ends in ${formatShape(shape)}.`,
      );
    }
    const { data } = values;
    if (data.length === 0) return;
    const size = this.mean.data.length;
    const rows = data.length / size;
    const mean = new Float64Array(size);
    const variance = new Float64Array(size);
    // Summed as differences from the first row, so that a constant has exactly its own mean, and a variance of 0.
    addDifferences(data, Float64Array.from(data.subarray(0, size)), mean, false);
    for (let i = 0; i < size; i++) mean[i] = data[i] + mean[i] / rows;
    addDifferences(data, mean, variance, true);
    for (let i = 0; i < size; i++) {
      variance[i] /= rows;
      if (!Number.isFinite(variance[i])) throw new UsageError(`RunningMoments.update: element ${i} is not finite.`);
    }
    this.combine(mean, variance, rows);
  }

  /** Adds one value, given as a flat array. Unlike `update`, it allocates nothing. */
  add(value: TypedArray): void {
    const size = this.mean.data.length;
    let fits = value?.length === size;
    for (let i = 0; fits && i < size; i++) fits = Number.isFinite(value[i]);
    if (!fits) throw new UsageError(`RunningMoments.add: give ${size} finite numbers.`);
    this.combine(value, undefined, 1);
  }

  /** Adds everything that `other` has seen. */
  merge(other: RunningMoments): void {
    if (!sameShape(other.shape, this.shape)) {
      throw new UsageError(`RunningMoments.merge: ${formatShape(other.shape)} is not ${formatShape(this.shape)}.`);
    }
    if (other.count > 0) this.combine(other.mean.data, other.variance.data, other.count);
  }

  saveState(): State {
    return { mean: cloneArray(this.mean), variance: cloneArray(this.variance), count: this.seen };
  }

  restoreState(state: State): void {
    const saved = new StateReader('RunningMoments', state, ['mean', 'variance', 'count']);
    const [mean, variance] = ['mean', 'variance'].map((key) => saved.array(key, 'float64', this.shape).data);
    if (!mean.every(Number.isFinite) || !variance.every((value) => value >= 0 && value < Infinity)) {
      throw new UsageError('Saved state of RunningMoments has a mean or a variance that no data can give.');
    }
    this.seen = saved.counter('count');
    this.mean.data.set(mean);
    this.variance.data.set(variance);
  }

  private combine(otherMean: TypedArray, otherVariance: Float64Array | undefined, otherCount: number): void {
    const mean = this.mean.data;
    const variance = this.variance.data;
    const total = this.seen + otherCount;
    const oldShare = this.seen / total;
    const newShare = otherCount / total;
    for (let i = 0; i < mean.length; i++) {
      const gap = otherMean[i] - mean[i];
      const added = otherVariance === undefined ? 0 : otherVariance[i];
      variance[i] = oldShare * variance[i] + newShare * added + oldShare * newShare * gap * gap;
      mean[i] += newShare * gap;
    }
    this.seen = total;
  }
}
