import { ndarray, Rng, type Fields, type Infer, type NdArray, type Spec } from '@rl/tensor';
import { bytesOf, leavesOf } from '@rl/tensor/internal';
import { asyncBatchEnv, type AsyncBatchedEnv } from '../batch/batch-env.js';
import type { EnvDefinition } from '../env.js';
import { drawLegal, maskIn } from '../legal-actions.js';

/** Environments under random legal actions. What environment 0 is given does not depend on the others. */
export class Trial {
  private readonly columns: NdArray[];

  constructor(
    readonly envs: AsyncBatchedEnv,
    private readonly seed: number,
  ) {
    const { observation, outcome } = this.envs;
    this.columns = leavesOf({ observation, outcome } as Fields).map(([, array]) => array);
  }

  /** Takes step number `step`, counted from 0, and resets what has finished. */
  async advance(step: number): Promise<void> {
    await this.envs.step(this.actions(new Rng(this.seed).split('action', step)));
    await this.envs.resetFinished();
  }

  /** An FNV-1a hash of what environment 0 last gave, so that long runs of large observations compare cheaply. */
  fingerprint(): number {
    let hash = 0x811c9dc5;
    for (const { data } of this.columns) {
      const bytes = bytesOf(data);
      for (let i = 0; i < bytes.length / this.envs.size; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
    }
    return hash;
  }

  /** Runs from step `from`, and returns the first step, counted from 1, that departs from `expected`. */
  async firstDifference(expected: readonly number[], from = 0): Promise<number | undefined> {
    for (let step = from; step < expected.length; step++) {
      await this.advance(step);
      if (this.fingerprint() !== expected[step]) return step + 1;
    }
    return undefined;
  }

  private actions(rng: Rng): Infer<Spec> {
    const { definition, observation, size } = this.envs;
    const [{ action }, mask] = [definition, maskIn(observation)];
    if (!mask || action.kind !== 'categorical') return sampleRows(action, rng, size);
    return ndarray(new Int32Array(size).map((_, row) => drawLegal(mask, row, action.count, rng)));
  }
}

/** Gives each array a generator of its own, so that its first row is the same for any number of rows. */
function sampleRows(spec: Spec, rng: Rng, rows: number): Infer<Spec> {
  if (spec.kind !== 'composite') return spec.sample(rng, [rows]) as Infer<Spec>;
  const entries = Object.entries(spec.entries).map(([key, entry]) => [key, sampleRows(entry, rng.split(key), rows)]);
  return Object.fromEntries(entries) as Fields;
}

/** Runs `use` on a new trial, and closes it. */
export async function withTrial<T>(
  definition: EnvDefinition,
  seed: number,
  size: number,
  use: (trial: Trial) => Promise<T>,
): Promise<T> {
  const trial = new Trial(await asyncBatchEnv(definition, { size, rng: new Rng(seed) }), seed);
  try {
    return await use(trial);
  } finally {
    await trial.envs.close();
  }
}
