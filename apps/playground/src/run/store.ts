import { createStore, del, set, update, values } from 'idb-keyval';
import type { Run } from './run.js';

const STORE = createStore('rl-playground', 'runs');
const COUNTER = 'count';

/** The runs that the user keeps. They are in IndexedDB, so a reload finds them. */
export class RunStore {
  private readonly runs = new Map<number, Run>();

  /** `onRefusal` hears when the browser will not store a run, which then lasts as long as the page. */
  constructor(private readonly onRefusal: () => void) {}

  /** Newest first. */
  all(): Run[] {
    return [...this.runs.values()].sort((a, b) => b.number - a.number);
  }

  /** Reads the runs of earlier visits. */
  async load(): Promise<void> {
    await this.attempt(async () => {
      for (const run of await values<Run | number>(STORE)) if (typeof run !== 'number') this.runs.set(run.number, run);
    });
  }

  /** A number that no run has had. It is counted in the database, so that two tabs do not overwrite each other's runs. */
  async nextNumber(): Promise<number> {
    let number = Math.max(0, ...this.runs.keys()) + 1;
    await this.attempt(() => update<number>(COUNTER, (count = 0) => (number = Math.max(number, count + 1)), STORE));
    return number;
  }

  async keep(run: Run): Promise<void> {
    this.runs.set(run.number, run);
    await this.attempt(() => set(run.number, run, STORE));
  }

  async drop({ number }: Run): Promise<void> {
    this.runs.delete(number);
    await this.attempt(() => del(number, STORE));
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch {
      this.onRefusal();
    }
  }
}
