import { sharesOf, transport, type Transport } from '@rl/envs/internal';
import type { Spec, State, TypedArray } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { EpisodeQueue, type Episode } from '../episode-log.js';
import type { PolicyOutput } from '../policy.js';
import { OnWorkers } from './worker-collector.js';
import type { Versioned, WorkerCollector, WorkerCollectorOptions } from './worker-collector.js';

const WHERE = 'inStepCollector';

/** Made by {@link inStepCollector}. */
export interface InStepCollector<F = Versioned> extends WorkerCollector<F> {
  /** The environments, generators and counters, but not the weights. */
  saveState(): Promise<State>;
  /**
   * Continues exactly from a snapshot of a collector with the same options, and refuses any other. The present weights
   * take the saved `policyVersion`, so set them first.
   */
  restoreState(state: State): Promise<void>;
}

export class InStep<F> extends OnWorkers<F> implements InStepCollector<F> {
  constructor(options: WorkerCollectorOptions, transport: Transport) {
    super(WHERE, options, { transport, slotsEach: 1, shares: (envs, workers) => sharesOf(WHERE, envs, workers) });
  }

  saveState(): Promise<State> {
    const { steps, policyVersion } = this;
    const own = { workers: this.shares.length, steps, policyVersion, episodes: this.episodes.saveState() };
    return this.exclusively('saveState', async () => ({ ...own, shares: await this.pool.saveStates() }));
  }

  async restoreState(state: State): Promise<void> {
    const saved = new StateReader(WHERE, state, ['workers', 'steps', 'policyVersion', 'episodes', 'shares']);
    saved.expect('workers', this.shares.length);
    const steps = saved.counter('steps');
    const version = saved.counter('policyVersion');
    // A trial, so that a refusal comes before the workers have changed.
    new EpisodeQueue(this.batchSize, this.settings.env).restoreState(saved.record('episodes'));
    // A saved opponent may be in the middle of a game as one of the copies.
    this.shares.forEach((_, worker) => this.sendCopies(worker));
    await this.exclusively('restoreState', () => this.pool.restoreStates(saved.list('shares', this.shares.length)));
    this.episodes.restoreState(saved.record('episodes'));
    this.snapshots.renumber(version);
    this.steps = steps;
  }

  protected async fill(arrays: readonly TypedArray[]): Promise<void> {
    const { slots, shares } = this;
    const ended: Episode[][] = [];
    for (const slot of slots) {
      this.order(slot, this.steps, (episodes) => {
        const { first, size } = shares[slot.worker];
        slot.arrays.forEach((data, i) => arrays[i].set(data, (first * data.length) / size));
        ended.push(episodes);
      });
    }
    await this.pool.until(() => ended.length === slots.length);
    const inOrder = ended.flat().sort((a, b) => a.endStep - b.endStep || a.streamId - b.streamId);
    for (const episode of inOrder) this.episodes.add(episode);
  }
}

/**
 * Spreads `envs` environments over workers, which each collect their rows of a batch when it is asked for. The batches
 * are those that `collector` gives with the same options and weights, bit for bit, for any number of workers.
 *
 * @example
 * await using batches = inStepCollector({ env, envs: 8, workers: 2, program, stepsPerEnv: 128, rng });
 * for await (const batch of batches) batches.setWeights(learnFrom(batch));
 */
export function inStepCollector<O extends Spec, A extends Spec, Out = PolicyOutput>(
  options: WorkerCollectorOptions<O, A>,
): InStepCollector<Versioned<O, A, Out>> {
  return new InStep(options, transport);
}
