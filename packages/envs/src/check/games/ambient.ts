import { mix, type GameProbe, type RuleName } from './game-probe.js';

/** What a game can read, besides its state and its `rng`, that differs from run to run. */
export type AmbientSource = 'Math.random' | 'Date';

const SOME_TIME = 1.7e12;

/**
 * Stands in for `Math.random` and `Date` during a check. The same call in the same game gets the same numbers, until a
 * source is varied. That tells a game that depends on them from one that only keeps a timestamp.
 */
export class Ambient {
  /** The functions that have read each source. */
  readonly readers: Record<AmbientSource, Set<RuleName>> = { 'Math.random': new Set(), Date: new Set() };
  /** The source that now gives other numbers. */
  varied: AmbientSource | undefined;
  private call = 0;
  private reads = 0;

  constructor(private readonly probe: GameProbe) {}

  /** Runs a synchronous function with the stand-ins in place. */
  during<T>(run: () => T): T {
    const real = { random: Reflect.get(Math, 'random'), Date };
    const now = (): number => SOME_TIME + (this.read('Date') >>> 8) + this.reads;
    const clock = new Proxy(Date, {
      get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
      construct: (target, values, kind) => Reflect.construct(target, values.length > 0 ? values : [now()], kind),
    });
    Reflect.set(Math, 'random', () => (mix(mix(this.read('Math.random'), this.reads), 0) >>> 0) / 2 ** 32);
    Reflect.set(globalThis, 'Date', clock);
    try {
      return run();
    } finally {
      Reflect.set(Math, 'random', real.random);
      Reflect.set(globalThis, 'Date', real.Date);
    }
  }

  /** Counts a read, and returns a hash that is the same throughout one call of a rule. */
  private read(source: AmbientSource): number {
    const { probe } = this;
    this.readers[source].add(probe.running);
    this.reads = this.call === probe.calls ? this.reads + 1 : 0;
    this.call = probe.calls;
    return mix(probe.moment, source === this.varied ? 1 : 0);
  }
}
