import { againstPool, PolicyPool } from '@rl/collectors/internal';
import type { CompiledRuntimeName, Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { processorRuntime } from '@rl/runtime';
import type { Loop } from '../../loops/loop.js';
import type { PartRegistry } from '../../model/registry.js';
import type { SelfPlayOptions } from '../summary.js';
import { StoredPool } from './stored-pool.js';

/** Makes a run's opponents out of its own past. The algorithm sees an ordinary environment with masks. */
export class SelfPlay {
  /** The game, with opponents from the pool. */
  readonly env: EnvDefinition;
  private readonly pool: PolicyPool;
  private readonly copyEvery: number;

  constructor(game: EnvDefinition, { copyEvery, ...options }: Required<SelfPlayOptions>) {
    const { name, compiled } = processorRuntime();
    // A copy is a program, which no eager runtime can run. WebAssembly is there wherever they are.
    const runtime = compiled ? (name as CompiledRuntimeName) : 'wasm';
    this.pool = new PolicyPool({ ...options, runtime }, game.action);
    this.env = againstPool(game, this.pool);
    this.copyEvery = copyEvery;
  }

  /** Makes the pool a part of the run, and returns its loop with a copy taken after each round in which one is due. */
  join(parts: PartRegistry, loop: Loop, policyNow: () => Program): Loop {
    const { pool, copyEvery } = this;
    parts.keep('pastPolicies', new StoredPool(pool, policyNow));
    let due = 0;
    const copyIfDue = (): void => {
      if (loop.steps() >= due) pool.put([{ number: pool.added, program: policyNow() }]);
    };
    const round: Loop['round'] = () => {
      due = (Math.floor(loop.steps() / copyEvery) + 1) * copyEvery;
      const waiting = loop.round();
      return waiting ? waiting.then(copyIfDue) : copyIfDue();
    };
    return { ...loop, round };
  }
}
