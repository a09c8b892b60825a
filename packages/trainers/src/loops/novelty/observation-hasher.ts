import { ndarray, type LeafSpec, type NdArray, type Path, type Spec, type State, type Stateful } from '@rl/tensor';
import { entryAt, leafSpecs, StateReader } from '@rl/tensor/internal';

/** The range that a number has had is cut into at most this many bins, and more than half as many. */
const BINS = 16;

/** Spreads each bit of an int32 over all 32, so that any few of them can index a table. */
export function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * Gives observations that are nearly the same one int32. Categories and flags must be equal, and numbers must fall into
 * the same bins. A bin's width is a power of two, so it changes only when the number's range has doubled.
 */
export class ObservationHasher implements Stateful {
  private readonly leaves: readonly { readonly path: Path; readonly spec: LeafSpec; readonly start: number }[];
  /* For each element of the observation. */
  private readonly factors: Int32Array;
  private readonly lowest: Float64Array;
  private readonly highest: Float64Array;
  private readonly binsPerUnit: Float64Array;

  constructor(observation: Spec) {
    let size = 0;
    this.leaves = leafSpecs(observation).map(([path, spec]) => ({
      path,
      spec,
      start: (size += spec.size) - spec.size,
    }));
    this.factors = Int32Array.from({ length: size }, (_, i) => scramble(i + 1) | 1);
    this.lowest = new Float64Array(size).fill(Infinity);
    this.highest = new Float64Array(size).fill(-Infinity);
    this.binsPerUnit = new Float64Array(size);
  }

  /**
   * The hashes of a batch of observations, whose numbers widen the ranges.
   *
   * @param isPresent - For each row: whether to read it. Default: all.
   */
  hash(observations: unknown, rows: number, isPresent?: ArrayLike<number>): Int32Array {
    const sums = new Int32Array(rows);
    for (const { path, spec, start } of this.leaves) {
      const { data } = entryAt(observations, path) as NdArray;
      const isNumeric = spec.kind === 'bounded' || spec.kind === 'unbounded';
      for (let row = 0; row < rows; row++) {
        if (isPresent?.[row] === 0) continue;
        sums[row] += isNumeric
          ? this.sumOfBins(data, row * spec.size, start, spec.size)
          : this.sumOfValues(data, row * spec.size, start, spec.size);
      }
    }
    return sums.map(scramble);
  }

  saveState(): State {
    return { lowest: ndarray(this.lowest.slice()), highest: ndarray(this.highest.slice()) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the ranges of the observation', state, ['lowest', 'highest']);
    const { length } = this.factors;
    this.lowest.set(saved.array('lowest', 'float64', [length]).data);
    this.highest.set(saved.array('highest', 'float64', [length]).data);
    for (let element = 0; element < length; element++) this.fitBins(element);
  }

  private sumOfValues(data: NdArray['data'], from: number, start: number, size: number): number {
    const { factors } = this;
    let sum = 0;
    for (let i = 0; i < size; i++) sum = (sum + Math.imul(data[from + i], factors[start + i])) | 0;
    return sum;
  }

  private sumOfBins(data: NdArray['data'], from: number, start: number, size: number): number {
    const { factors, lowest, highest, binsPerUnit } = this;
    let sum = 0;
    for (let element = start, at = from; element < start + size; element++, at++) {
      const value = data[at];
      if (value < lowest[element] || value > highest[element]) {
        lowest[element] = Math.min(lowest[element], value);
        highest[element] = Math.max(highest[element], value);
        this.fitBins(element);
      }
      sum = (sum + Math.imul(Math.floor(value * binsPerUnit[element]), factors[element])) | 0;
    }
    return sum;
  }

  private fitBins(element: number): void {
    const range = this.highest[element] - this.lowest[element];
    this.binsPerUnit[element] = range > 0 ? 2 ** Math.floor(Math.log2(BINS / range)) : 0;
  }
}
