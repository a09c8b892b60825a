import { inMemory, nStepWindow, prioritized, replayBuffer, uniform } from '@rl/buffers';
import type { NStepWindow, ReplayBuffer, Sample } from '@rl/buffers';
import type { LossResult } from '@rl/objectives';
import { KEYS, type TensorDict } from '@rl/tensor';
import type { Learner } from '../learner.js';
import { annealed, count, orNull, record, scheduleOver, share, type Annealed, type SettingsOf } from '../settings.js';
import type { Setup } from '../setup.js';
import { UpdateCount, type Loop } from './loop.js';

/** The options of every algorithm that learns action values from stored steps. */
export interface ReplayOptions {
  readonly batchSize?: number;
  /** The discount. About 1/(1 − γ) steps ahead count. */
  readonly gamma?: number;
  /** How many real rewards a target sums before it trusts the critic. More spreads rewards faster, with more bias. */
  readonly nSteps?: number;
  /**
   * Draws steps with large errors more often, or null to draw uniformly. `alpha` (default 0.6) is how much errors
   * count, and `beta` (default from 0.4 to 1) how much of the resulting bias is undone.
   */
  readonly prioritized?: { readonly alpha?: number; readonly beta?: Annealed } | null;
}

export const REPLAY_SETTINGS: SettingsOf<ReplayOptions> = {
  batchSize: [256, count],
  gamma: [0.99, share],
  nSteps: [1, count],
  prioritized: [null, orNull(record({ alpha: share, beta: annealed({ min: 0, max: 1 }) }))],
};

/** What learns from the stored steps. */
export interface Learning {
  readonly learner: Learner<never, LossResult>;
  /** Whether the loss's `tdError` is a square. A priority is then its root. */
  readonly squaredError?: boolean;
}

/** Stores steps, and updates from samples of them: sample, learn, then write the priorities back. */
export class Replay {
  latest: Loop['latest'];
  readonly updates: UpdateCount;
  private readonly buffer: ReplayBuffer;
  private readonly window?: NStepWindow;
  private sample?: Sample;
  private kept?: { readonly from: TensorDict; readonly rows: TensorDict };

  constructor(
    setup: Setup,
    private readonly options: Required<ReplayOptions>,
    private readonly learning: Learning,
    size: { readonly capacity: number; readonly updates: number },
  ) {
    const { batchSize, gamma, nSteps, prioritized: priorities } = options;
    const beta = scheduleOver(priorities?.beta ?? { from: 0.4, to: 1 }, size.updates);
    const sampler = priorities ? prioritized({ alpha: priorities.alpha, beta }) : uniform();
    const storage = inMemory({ capacity: size.capacity });
    this.buffer = setup.own('buffer', replayBuffer({ storage, sampler, batchSize, rng: setup.rng.split('buffer') }));
    this.window = nSteps > 1 ? setup.own('window', nStepWindow({ steps: nSteps, gamma })) : undefined;
    this.updates = setup.own('updates', new UpdateCount());
  }

  get isEmpty(): boolean {
    return this.buffer.size === 0;
  }

  store(batch: TensorDict): void {
    this.write(this.window ? this.window.push(batch) : batch);
  }

  /** Stores the steps that are still waiting for their later rewards. */
  flush(): void {
    if (this.window) this.write(this.window.flush());
  }

  update(): void {
    this.sample = this.buffer.sample({ into: this.sample });
    this.latest = this.learning.learner.update(this.sample.batch as never, this.latest);
    if (this.options.prioritized) {
      const { data } = this.latest.tdError!;
      if (this.learning.squaredError) for (let row = 0; row < data.length; row++) data[row] = Math.sqrt(data[row]);
      this.buffer.updatePriorities(this.sample.ids, data);
    }
    this.updates.value++;
  }

  private write(batch: TensorDict): void {
    if (batch.size === 0) return;
    // A collector refills one batch, so the selection is usually made once.
    if (this.kept?.from !== batch) {
      const keys = [KEYS.observation, KEYS.action, KEYS.next, ...(this.window ? [KEYS.stepsToNextObs] : [])];
      this.kept = { from: batch, rows: batch.select(...keys) };
    }
    this.buffer.extend(this.kept.rows);
  }
}
