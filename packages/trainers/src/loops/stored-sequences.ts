import type { Collected } from '@rl/collectors';
import type { AsArrays } from '@rl/runtime';
import { ndarray, TensorDict, type NdArray, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { StoredTransitions } from '../agents/rows.js';
import type { MemoryOptions } from '../model/memory.js';

/** A row of a buffer of sequences. Everything but `streamId` is under `steps`, where `slices` sees no episodes. */
export type SequenceRow = {
  readonly streamId: NdArray;
  readonly steps: AsArrays<StoredTransitions> &
    Record<'isFirst' | 'stepCount', NdArray> & { readonly returnToGo?: NdArray };
  readonly priorityWeight?: NdArray;
};

/** The steps of a sampled sequence: `burnIn`, and then `length` that are learned from. */
export interface SequenceShape {
  readonly burnIn: number;
  readonly length: number;
}

/** The sequences that a memory learns from. */
export function memorySequences({ burnIn = 4, sequenceLength = 16 }: MemoryOptions): SequenceShape {
  return { burnIn, length: sequenceLength };
}

/**
 * Lays steps out for `slices` so that sequences run on across the ends of episodes, where the memory is cleared. Within
 * episodes only, a short one would give no sequence, and every episode's first steps would be nothing but burn-in.
 */
export class StoredSequences implements Stateful {
  /** Whether some environment has given enough steps for a sequence. */
  hasWhole = false;
  /** Until then, the steps of each. */
  private counts = new Map<number, number>();

  constructor(private readonly shape: SequenceShape) {}

  toRows({
    fields,
    batchShape,
  }: TensorDict<Collected & { recurrentState?: NdArray; returnToGo?: NdArray }>): TensorDict<SequenceRow> {
    const { streamId, observation, action, next, isFirst, stepCount, recurrentState, returnToGo } = fields;
    if (!this.hasWhole) {
      for (const stream of streamId.data) this.counts.set(stream, (this.counts.get(stream) ?? 0) + 1);
      this.hasWhole = Math.max(...this.counts.values()) >= this.shape.burnIn + this.shape.length;
    }
    const steps = {
      observation,
      action,
      next,
      isFirst,
      stepCount,
      ...(recurrentState && { recurrentState }),
      ...(returnToGo && { returnToGo }),
    };
    return new TensorDict({ streamId, steps }, batchShape);
  }

  /** A sample as a learner takes it. Where steps were lost on their way from an actor, the next counts as a first. */
  toSteps({ steps, priorityWeight }: SequenceRow): AsArrays<StoredTransitions> {
    const { stepCount, ...others } = steps;
    const [, time] = stepCount.shape;
    const counts = stepCount.data;
    for (let i = 1; i < counts.length; i++)
      if (i % time > 0 && counts[i] !== counts[i - 1] + 1) others.isFirst.data[i] = 1;
    return { ...others, ...(others.returnToGo && { stepCount }), ...(priorityWeight && { priorityWeight }) };
  }

  saveState(): State {
    const column = (values: Iterable<number>): NdArray => ndarray(Float64Array.from(values));
    return { streams: column(this.counts.keys()), counts: column(this.counts.values()) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the stored sequences', state, ['streams', 'counts']);
    const streams = saved.array('streams', 'float64');
    const counts = saved.array('counts', 'float64', streams.shape).data;
    this.counts = new Map(Array.from(streams.data, (stream, i) => [stream, counts[i]]));
    this.hasWhole = Math.max(...counts) >= this.shape.burnIn + this.shape.length;
  }
}
