import { namedWeights, type PolicyPool } from '@rl/collectors/internal';
import { checkProgram, type Program } from '@rl/compiler';
import { withVarianceFloor } from '@rl/nn/internal';
import type { NdArray, State, Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** The statistics that a policy did not have in a checkpoint of version 1. */
const ADDED_STATISTICS = /\.(gain|meanRemainder|low|high)$/;

type Weights = Readonly<Record<string, NdArray>>;

/** Version 1 stored a list, in the program's order. What it lacks comes from the restored policy. */
function upgraded(stored: readonly NdArray[], program: Program): Weights {
  let next = 0;
  const weights = program.weights.map(({ name, value }) => {
    if (!name.startsWith('encoder.')) return [name, stored[next++]];
    return [name, ADDED_STATISTICS.test(name) ? value : withVarianceFloor(name, stored[next++])];
  });
  return Object.fromEntries(weights);
}

function withWeights(program: Program, stored: Weights | NdArray[]): Program {
  const named = Array.isArray(stored) ? upgraded(stored, program) : stored;
  return checkProgram({ ...program, weights: program.weights.map(({ name }) => ({ name, value: named[name] })) });
}

/** A pool as a part of a run. A checkpoint holds each copy's weights, by place. */
export class StoredPool implements Stateful {
  /** @param policyNow - Gives the program that restored weights go into. */
  constructor(
    private readonly pool: PolicyPool,
    private readonly policyNow: () => Program,
  ) {}

  saveState(): State {
    const { added, copies } = this.pool;
    return { added, weights: copies.map(({ program }) => namedWeights(program)) };
  }

  restoreState(state: State): void {
    const { poolSize } = this.pool.settings;
    const saved = new StateReader('the pool of past policies', state, ['added', 'weights']);
    const added = saved.counter('added');
    const stored = saved.list('weights', Math.min(added, poolSize)) as (Weights | NdArray[])[];
    const program = this.policyNow();
    const copies = stored.map((weights, place) => ({
      number: place + poolSize * Math.floor((added - 1 - place) / poolSize),
      program: withWeights(program, weights),
    }));
    this.pool.clear();
    this.pool.put(copies);
  }

  close(): void {
    this.pool.close();
  }
}
