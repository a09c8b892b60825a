import { UsageError, valueAt, type Rng, type Schedule, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { consecutive } from '../columns/table.js';
import { ifItFits } from '../storages/capacity.js';
import type { Contents } from '../storages/storage.js';
import { raise } from './power.js';
import type { Priorities, PriorityReport } from './sampler.js';
import { SegmentTree } from './segment-tree.js';

/** The options of `prioritized`, with their defaults filled in. */
export interface PrioritySettings {
  readonly alpha: number;
  readonly beta: number | Schedule;
  readonly epsilon: number;
}

const BYTES_PER_ITEM = 19;

/**
 * Proportional prioritization (Schaul et al. 2016, sections 3.3 and 3.4). An item's mass is (priority + ε)^α, its
 * probability is its share of the total mass, and its weight is (mass / least mass)^−β. The raw priorities are the
 * only state; the tree is derived from them.
 */
export class PriorityTable implements Priorities, Stateful {
  private readonly contents: Contents;
  private readonly settings: PrioritySettings;
  private readonly eligible?: Uint8Array;
  private readonly raw: Float64Array;
  private readonly tree: SegmentTree;
  /** Above this, a buffer full of such priorities would overflow the total. */
  private readonly ceiling: number;
  private highest = 1;
  private draws = 0;
  private masses = new Float64Array(0);
  private scratch = { targets: new Float64Array(0), slots: new Int32Array(0), weights: new Float32Array(0) };

  /** @param eligible - If given, only slots that are 1 here have mass. Call `refresh` after changing it. */
  constructor(contents: Contents, settings: PrioritySettings, eligible?: Uint8Array) {
    const { capacity } = contents;
    this.contents = contents;
    this.settings = settings;
    this.eligible = eligible;
    this.ceiling = Math.min((Number.MAX_VALUE / 2 / capacity) ** (1 / settings.alpha), Number.MAX_VALUE);
    const what = `The priorities of ${capacity} items need`;
    [this.raw, this.tree] = ifItFits(what, capacity * BYTES_PER_ITEM, 'Lower the capacity.', () => {
      return [new Float64Array(capacity), new SegmentTree(capacity)] as const;
    });
  }

  /** Whether any item can be drawn. */
  get hasMass(): boolean {
    return this.tree.total > 0;
  }

  /** Gives new items the highest priority so far, so that each is likely to be drawn at least once. */
  written(slot: number, count: number): void {
    const { eligible, tree } = this;
    this.raw.fill(this.highest, slot, slot + count);
    const [mass] = raise(Float64Array.of(this.highest + this.settings.epsilon), this.settings.alpha);
    tree.leaves.fill(mass, slot, slot + count);
    if (eligible) for (let i = slot; i < slot + count; i++) tree.leaves[i] *= eligible[i];
    tree.refreshRange(slot, count);
  }

  check(where: string, priorities: ArrayLike<number>): void {
    for (let i = 0; i < priorities.length; i++) {
      const priority = priorities[i];
      if (typeof priority === 'number' && priority >= 0 && priority <= this.ceiling) continue;
      const why =
        Number.isFinite(priority) && priority > 0
          ? 'which is too large to sum'
          : 'but must be a finite number, at least 0';
      const advice = priority < 0 ? ' Give the absolute value of an error.' : '';
      throw new UsageError(`${where}: priority ${i} is ${String(priority)}, ${why}.${advice}`);
    }
  }

  set(slots: Int32Array, priorities: ArrayLike<number>): void {
    this.store(slots, priorities);
    this.refresh(slots);
  }

  /** Derives the masses of these slots again. */
  refresh(slots: Int32Array): void {
    if (this.masses.length !== slots.length) this.masses = new Float64Array(slots.length);
    this.tree.set(slots, this.derive(slots, this.masses));
  }

  /** Derives every mass again. */
  refreshAll(): void {
    const { size, capacity } = this.contents;
    this.tree.leaves.fill(0, size);
    this.derive(consecutive(0, size), this.tree.leaves.subarray(0, size));
    this.tree.refreshRange(0, capacity);
  }

  /** Independent draws, with replacement. The arrays are reused by the next call. */
  draw(count: number, rng: Rng): { readonly slots: Int32Array; readonly weights: Float32Array } {
    const { total } = this.tree;
    if (total === 0) {
      throw new UsageError('sample: every priority is 0, so nothing can be drawn. Raise one, or set epsilon above 0.');
    }
    if (this.scratch.slots.length !== count) {
      this.scratch = {
        targets: new Float64Array(count),
        slots: new Int32Array(count),
        weights: new Float32Array(count),
      };
    }
    const { targets, slots, weights } = this.scratch;
    for (let i = 0; i < count; i++) targets[i] = rng.uniform() * total;
    this.tree.find(targets, slots);
    weights.set(this.weigh(slots, targets));
    this.draws++;
    return this.scratch;
  }

  report(slots: Int32Array): PriorityReport {
    const { total, leaves } = this.tree;
    const masses = Float64Array.from(slots, (slot) => leaves[slot]);
    return {
      priority: Float64Array.from(slots, (slot) => this.raw[slot]),
      probability: masses.map((mass) => mass && mass / total),
      weight: this.weigh(slots, new Float64Array(slots.length)).map((weight, i) => masses[i] && weight),
    };
  }

  saveState(): State {
    const { size } = this.contents;
    const { highest, draws } = this;
    return { priorities: { shape: [size], dtype: 'float64', data: this.raw.slice(0, size) }, highest, draws };
  }

  restoreState(state: State): void {
    const saved = new StateReader('prioritized', state, ['priorities', 'highest', 'draws']);
    const priorities = saved.array('priorities', 'float64', [this.contents.size]).data;
    this.check('Saved state of prioritized', priorities);
    [this.highest, this.draws] = [saved.number('highest', { min: 1, max: this.ceiling }), saved.counter('draws')];
    this.raw.set(priorities);
    this.refreshAll();
  }

  /** The one way in for priorities. */
  private store(slots: Int32Array, priorities: ArrayLike<number>): void {
    for (let i = 0; i < slots.length; i++) {
      const priority = (this.raw[slots[i]] = priorities[i]);
      if (priority > this.highest) this.highest = priority;
    }
  }

  /** The masses of these slots, from their raw priorities. */
  private derive(slots: Int32Array, masses: Float64Array): Float64Array {
    const { raw, eligible } = this;
    const { alpha, epsilon } = this.settings;
    for (let i = 0; i < slots.length; i++) masses[i] = raw[slots[i]] + epsilon;
    raise(masses, alpha);
    if (eligible) for (let i = 0; i < slots.length; i++) masses[i] *= eligible[slots[i]];
    return masses;
  }

  /** Writes the importance weights of these slots for the next sample. */
  private weigh(slots: Int32Array, weights: Float64Array): Float64Array {
    const { minimum, leaves } = this.tree;
    for (let i = 0; i < slots.length; i++) weights[i] = minimum / leaves[slots[i]];
    return raise(weights, valueAt(this.settings.beta, this.draws));
  }
}
