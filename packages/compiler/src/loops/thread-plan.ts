import { readsOf, writesOf, type Home, type Kernel, type Schedule, type Step } from '../schedule/kernel.js';
import type { Machine } from './form.js';
import { findRounds, type Chain } from './rounds.js';
import { totalWork, workOf } from './work.js';

/*
 * How a schedule uses threads. Either they divide one kernel, or each runs a branch: whole kernels that no other branch
 * depends on. A small network's data then stays in one core's cache. Neither way changes what an element is computed by.
 * Times count multiply-adds, as work does.
 */

/** Below this, about 100 µs on one core, a whole call is not worth waking threads for. */
const WORTH_THREADS = 4_000_000;
/** The parts of a divided kernel read what other threads have written. That pays from this much in a call or a loop's turn. */
const WORTH_DIVIDING = 20_000_000;
/** The least part of a divided kernel, and how much longer all parts take than the whole. */
const PART = { least: 100_000, slowdown: 1.25 };
/** Handing work to other threads and waiting for them. */
const HANDOVER = 40_000;
/** Fetching a buffer from another core's cache. */
const FETCH = { start: 10_000, element: 10 };

/** Branches that run at once, one for each thread. */
export type Fork = readonly Schedule[];

/** Steps, and the time that they are expected to take. */
interface Timed {
  readonly steps: Schedule;
  readonly time: number;
}

export class ThreadPlan {
  /** In a new order, in which the steps of a fork are neighbours, branch after branch. */
  readonly steps: Schedule;
  private readonly threads: number;
  private readonly places = new Map<Step, { readonly fork: Fork; readonly thread: number }>();
  private readonly divided = new Map<Step, number>();
  /** The thread whose branch has last written each buffer, or read each variable. */
  private readonly holders = new Map<Home, number>();

  constructor(steps: Schedule, machine: Machine) {
    // A machine may have to build its pool to answer, so small programs do not ask.
    this.threads = totalWork(steps) >= WORTH_THREADS ? (machine.threads ?? 1) : 1;
    this.steps = this.threads > 1 ? this.arrange(steps).steps : steps;
  }

  /** Undefined for a step that is in no fork, also one in the body of a loop that is. */
  placeOf(step: Step): { readonly fork: Fork; readonly thread: number } | undefined {
    return this.places.get(step);
  }

  /** The threads that divide a kernel outside any fork. */
  sharers(kernel: Kernel): number {
    return this.divided.get(kernel) ?? 1;
  }

  private arrange(steps: Schedule): Timed {
    const isLarge = totalWork(steps) >= WORTH_DIVIDING;
    const arranged: Step[] = [];
    let time = 0;
    for (const { first, chains } of findRounds(steps)) {
      const [ahead, inTurn] = [first, chains.flatMap((chain) => chain.steps)].map((part) => this.inTurn(part, isLarge));
      const { fork, longest } = this.distribute(chains);
      const forks = fork.length > 1 && longest + HANDOVER < inTurn.time;
      arranged.push(...ahead.steps, ...(forks ? fork.flat() : inTurn.steps));
      time += ahead.time + (forks ? longest + HANDOVER : inTurn.time);
      if (forks) fork.forEach((branch, thread) => branch.forEach((step) => this.assign(step, fork, thread)));
    }
    return { steps: arranged, time };
  }

  /** Steps that each have all the threads. */
  private inTurn(steps: Schedule, mayDivide: boolean): Timed {
    let time = 0;
    const arranged = steps.map((step): Step => {
      if (step.kind === 'loop') {
        const body = this.arrange(step.body);
        time += step.length * body.time;
        return { ...step, body: body.steps };
      }
      const work = workOf(step);
      const parts = mayDivide ? Math.min(Math.floor(work / PART.least), this.threads) : 1;
      if (parts > 1) this.divided.set(step, parts);
      time += parts > 1 ? (PART.slowdown * work) / parts + HANDOVER : work;
      return step;
    });
    return { steps: arranged, time };
  }

  /** Gives each chain, longest first, to the thread that would finish it soonest. */
  private distribute(chains: readonly Chain[]): { fork: Fork; longest: number } {
    const fork: Step[][] = [];
    const loads = new Array<number>(this.threads).fill(0);
    for (const { steps, work } of chains.toSorted((a, b) => b.work - a.work)) {
      const read = new Set(steps.flatMap((step) => readsOf(step).map(({ buffer }) => buffer)));
      const fetched = [...read].filter(({ home }) => this.holders.has(home));
      const ends = loads.map((load, thread) => {
        const foreign = fetched.filter(({ home }) => this.holders.get(home) !== thread);
        return load + work + foreign.reduce((sum, { size }) => sum + FETCH.start + FETCH.element * size, 0);
      });
      const thread = ends.indexOf(Math.min(...ends));
      loads[thread] += work;
      while (fork.length <= thread) fork.push([]);
      fork[thread].push(...steps);
    }
    return { fork, longest: Math.max(...loads) };
  }

  private assign(step: Step, fork: Fork, thread: number): void {
    this.places.set(step, { fork, thread });
    const variables = readsOf(step).flatMap(({ buffer }) => (buffer.home.kind === 'variable' ? buffer : []));
    for (const { home } of [...writesOf(step), ...variables]) this.holders.set(home, thread);
  }
}
