import type { Program } from '@rl/compiler';
import { isNdArray, UsageError, type NdArray } from '@rl/tensor';
import { cloneArray, describeArray, isRecord, sameShape, unknownName } from '@rl/tensor/internal';
import type { Snapshot } from './service.js';

/** A policy's latest weights, and which workers have yet to be sent them. */
export class Snapshots {
  private latest: Snapshot;
  private readonly layout: Program['weights'];
  private readonly isStale: boolean[];

  constructor(program: Program | undefined, workers: number) {
    this.layout = program?.weights ?? [];
    this.latest = { version: 0, weights: this.layout.map(({ value }) => cloneArray(value).data) };
    this.isStale = new Array<boolean>(workers).fill(false);
  }

  get version(): number {
    return this.latest.version;
  }

  /** Makes the next snapshot from the last one and these weights. If one does not fit, nothing changes. */
  update(named: Readonly<Record<string, NdArray>>): void {
    if (!isRecord(named)) throw new UsageError('setWeights: give a record of arrays, by the names in the program.');
    const names = this.layout.map(({ name }) => name);
    const weights = [...this.latest.weights];
    for (const [name, array] of Object.entries(named)) {
      const i = names.indexOf(name);
      if (i < 0) throw new UsageError(`setWeights: ${unknownName('weight', name, names)}`);
      const { dtype, shape, data } = this.layout[i].value;
      const fits = isNdArray(array) && array.dtype === dtype && sameShape(array.shape, shape);
      if (!fits || array.data.length !== data.length) {
        throw new UsageError(`setWeights: ${name} must be an NdArray of ${describeArray({ dtype, shape })}.`);
      }
      weights[i] = cloneArray(array).data;
    }
    this.latest = { version: this.version + 1, weights };
    this.isStale.fill(true);
  }

  /** Gives the present weights another number. */
  renumber(version: number): void {
    this.latest = { ...this.latest, version };
    this.isStale.fill(true);
  }

  /** What must go with a worker's next order, if anything. */
  dueTo(worker: number): Snapshot | undefined {
    if (!this.isStale[worker]) return undefined;
    this.isStale[worker] = false;
    return this.latest;
  }
}
