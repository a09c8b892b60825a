import type { LoopModule } from './loops/form.js';

/** One kernel's part in a call. */
export interface KernelTime {
  /** Its kind, its sizes and what is fused into it. */
  readonly name: string;
  readonly calls: number;
  /** Of all those calls together, as is `flops`. */
  readonly seconds: number;
  /** The floating-point operations of a matrix product; 0 for other kernels. */
  readonly flops: number;
}

/** Collects what timed code measures. */
export class KernelClock {
  private readonly tallies = new Map<LoopModule, Float64Array>();

  /** Where a module's code adds up each kernel's calls and nanoseconds, in pairs. */
  tallyOf(module: LoopModule): Float64Array {
    // On a buffer of its own, since the engine may move a small array.
    if (!this.tallies.has(module))
      this.tallies.set(module, new Float64Array(new ArrayBuffer(16 * module.kernels.length + 8)));
    return this.tallies.get(module)!;
  }

  get threads(): number {
    return Math.max(...[...this.tallies.keys()].map(({ threads }) => threads));
  }

  reset(): void {
    this.tallies.forEach((tally) => tally.fill(0));
  }

  /** The means over this many runs. */
  read(runs: number): KernelTime[] {
    return [...this.tallies].flatMap(([{ kernels }, tally]) =>
      kernels.flatMap(({ name, flops }, k) => {
        const calls = tally[2 * k] / runs;
        return name === undefined ? [] : { name, calls, seconds: tally[2 * k + 1] / 1e9 / runs, flops: calls * flops };
      }),
    );
  }
}

/** While it has a `running` clock, native programs run a timed build of their code. */
export const kernelClock = {
  running: undefined as KernelClock | undefined,
  start(): KernelClock {
    return (this.running = new KernelClock());
  },
  stop(): void {
    this.running = undefined;
  },
};
