import type { Step } from './steps.js';

export interface Entry {
  readonly id: number;
  readonly step: Step;
  priority: number;
}

/** A replay buffer in its plainest form: a list, and a search wherever something has to be found. */
export class Model {
  slots: Entry[] = [];
  written = 0;
  highest = 1;
  readonly capacity: number;
  private readonly keepsBest: boolean;

  constructor(capacity: number, keepsBest: boolean) {
    this.capacity = capacity;
    this.keepsBest = keepsBest;
  }

  add(step: Step, priority = this.highest): void {
    let slot = this.written % this.capacity;
    if (this.keepsBest && this.written >= this.capacity) {
      const scores = this.slots.map((entry) => entry.step.score);
      if (step.score <= Math.min(...scores)) return;
      slot = scores.indexOf(Math.min(...scores));
    }
    this.slots[slot] = { id: this.slots[slot] ? this.slots[slot].id + this.capacity : slot, step, priority };
    this.highest = Math.max(this.highest, priority);
    this.written++;
  }

  find(id: number): Entry | undefined {
    return this.slots.find((entry) => entry.id === id);
  }

  /** Returns how many updates were dropped. */
  update(ids: readonly number[], priorities: readonly number[]): number {
    ids.forEach((id, i) => {
      const entry = this.find(id);
      if (!entry) return;
      entry.priority = priorities[i];
      this.highest = Math.max(this.highest, priorities[i]);
    });
    return ids.filter((id) => !this.find(id)).length;
  }

  /** The stored steps from one on, if there are `length` of them in a row. */
  slice({ step: first }: Entry, length: number): Entry[] | undefined {
    const entries = Array.from({ length }, (_, i) =>
      this.slots.find(
        ({ step }) => step.stream === first.stream && step.episode === first.episode && step.step === first.step + i,
      ),
    );
    return entries.every((entry) => entry !== undefined) ? entries : undefined;
  }

  /** (priority + ε)^α for each slot, or 0 where no slice of this length starts. */
  masses(alpha: number, epsilon: number, length: number): number[] {
    return this.slots.map((entry) => (this.slice(entry, length) ? (entry.priority + epsilon) ** alpha : 0));
  }
}
