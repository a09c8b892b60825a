import type { CompiledRuntimeName, Program } from '@rl/compiler';
import type { Spec } from '@rl/tensor';
import type { Policy } from '../policy.js';
import { programPolicy, type ProgramPolicy } from '../program-policy.js';

/** A policy as it once was. A run numbers its copies from 0, and they differ only in their weights. */
export interface PolicyCopy {
  readonly number: number;
  readonly program: Program;
}

/** What a pool is made from, on any thread. */
export interface PoolSettings {
  readonly poolSize: number;
  /** The share of opponents that are random players. */
  readonly randomGames: number;
  /** The share of a copy's moves that are random. */
  readonly randomMoves: number;
  readonly runtime: CompiledRuntimeName;
}

/** A program's weights, by name. */
export const namedWeights = ({ weights }: Program): Record<string, Program['weights'][number]['value']> =>
  Object.fromEntries(weights.map(({ name, value }) => [name, value]));

/** The latest copies of a policy. Copy number n has the place n modulo `poolSize`. */
export class PolicyPool {
  /** The number of the next copy. */
  added = 0;
  /** By place. */
  readonly copies: PolicyCopy[] = [];
  /** By place. A copy is loaded when it first moves, so a learner whose workers play loads none. */
  private readonly loaded: { copy: PolicyCopy; readonly policy: ProgramPolicy }[] = [];

  constructor(
    readonly settings: PoolSettings,
    private readonly action: Spec,
  ) {}

  get size(): number {
    return this.copies.length;
  }

  at(place: number): Policy {
    const { action, settings } = this;
    const copy = this.copies[place];
    this.loaded[place] ??= { copy, policy: programPolicy(copy.program, { action, runtime: settings.runtime }) };
    const loaded = this.loaded[place];
    if (loaded.copy !== copy) {
      loaded.policy.setWeights(namedWeights(copy.program));
      loaded.copy = copy;
    }
    return loaded.policy;
  }

  /** Puts each copy in its place, over any older one. */
  put(copies: readonly PolicyCopy[]): void {
    for (const copy of copies) {
      this.copies[copy.number % this.settings.poolSize] = copy;
      this.added = Math.max(this.added, copy.number + 1);
    }
  }

  /** What a pool that has had `added` copies lacks of this one. */
  since(added: number): PolicyCopy[] {
    return this.copies.filter(({ number }) => number >= added);
  }

  clear(): void {
    this.added = 0;
    this.copies.length = 0;
  }

  close(): void {
    this.loaded.splice(0).forEach(({ policy }) => policy.close());
  }
}
