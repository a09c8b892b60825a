import { ScheduleClock } from '@rl/nn/internal';
import type { Annealed, Schedule } from '@rl/tensor';
import { scheduleOver } from '../algorithm/task.js';
import type { PartRegistry } from '../model/registry.js';

/** A whole run, on its clock. A tick writes a variable, which would be too slow after every step. */
const TICKS = 10_000;
export const CLOCK = 'runClock';

/** How much of a run is over, for one whose last step is not known beforehand. It has no state of its own to save. */
export class RunClock {
  readonly ticks = new ScheduleClock();
  readonly variables = { ticks: this.ticks.tensor };

  /** @param share - 0 at the start of the run, and 1 at its end. */
  set(share: number): void {
    this.ticks.set(Math.floor(TICKS * Math.min(Math.max(share, 0), 1)));
  }

  close(): void {
    this.ticks.close();
  }
}

/** An annealed option as a schedule: on the run's clock if it has one, or else for a counter that ends at `total`. */
export function runSchedule(parts: PartRegistry, value: Annealed, total: number): number | Schedule {
  const clock = parts.find<RunClock>(CLOCK);
  const schedule = scheduleOver(value, clock ? TICKS : total);
  return clock && typeof schedule === 'object' ? { ...schedule, clock: clock.ticks } : schedule;
}
