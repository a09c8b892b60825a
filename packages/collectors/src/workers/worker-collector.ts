import type { CompiledRuntimeName, Program } from '@rl/compiler';
import { graphOf } from '@rl/compiler/internal';
import type { ModuleExport } from '@rl/envs';
import {
  blockLayout,
  checkDifficulty,
  checkedLater,
  checkExport,
  fieldsIn,
  packEnv,
  WORKER_TIMEOUT,
  WorkerPool,
} from '@rl/envs/internal';
import type { Share, Transport } from '@rl/envs/internal';
import { composite, KEYS, schema, specToState, unbounded, UsageError } from '@rl/tensor';
import type { CompositeSpec, NdArray, Spec, TensorDict, TypedArray } from '@rl/tensor';
import { BatchFormat, stepSpec } from '../batch-format.js';
import { batchesOf, COLLECTING_OPTIONS } from '../collector.js';
import type { Collected, CollectingOptions, Collector } from '../collector.js';
import { EpisodeQueue, type Episode } from '../episode-log.js';
import { parseWithEnv, RUNTIME } from '../options.js';
import type { PolicyOutput } from '../policy.js';
import { outputOf } from '../program-policy.js';
import { pastPoliciesIn } from '../self-play/pooled-game.js';
import { SERVICE, type Order, type Receipt, type Setup } from './service.js';
import { Snapshots } from './snapshots.js';

/** The options of the collectors that use workers. The environment needs a `source`. */
export interface WorkerCollectorOptions<O extends Spec = Spec, A extends Spec = Spec> extends CollectingOptions<O, A> {
  /** How many worker threads. */
  readonly workers: number;
  /** The policy, as `programPolicy` takes it. Its weights are version 0. Default: random actions. */
  readonly program?: Program;
  /** Where the workers run the program. Default `auto`. */
  readonly runtime?: CompiledRuntimeName | 'auto';
  /** The seconds that a worker may take over one step before it counts as hung. Default 60. */
  readonly workerTimeout?: number;
}

/** The arrays of a batch from workers. `policyVersion` is `[1]`: the number of the weights that the worker had. */
export type Versioned<O extends Spec = Spec, A extends Spec = Spec, Out = PolicyOutput> = Collected<O, A, Out> & {
  readonly policyVersion: NdArray<'float64'>;
};

/** A collector whose environments and policy run on workers. If one fails, calls reject with a `WorkerError`. */
export interface WorkerCollector<F = Versioned> extends Collector<F> {
  /** The number of the latest weights. */
  readonly policyVersion: number;
  /**
   * Copies the named weights into a new snapshot, and returns its number. The snapshot travels with each worker's next
   * order, so every batch that is ordered from now on uses it, from its first step to its last.
   */
  setWeights(weights: Readonly<Record<string, NdArray>>): number;
  /** For an environment with a `successReturn`: the difficulty, from 0 to 1, of the episodes that begin in batches ordered later. */
  setDifficulty(difficulty: number): void;
  nextBatch(into?: TensorDict<F>): Promise<TensorDict<F>>;
  /**
   * Has each worker also write the batches that are ordered from now on to a buffer, before it hands them over.
   *
   * @param buffer - Gives each worker something with `extend(batch)`. `sharedWriter` of `@rl/buffers` makes one.
   */
  writeTo(buffer: ModuleExport): Promise<void>;
  /** Closes the environments and stops the workers. It always resolves, within a few seconds. */
  close(): Promise<void>;
}

/** The schemas of {@link WorkerCollectorOptions}. */
export const WORKER_OPTIONS = {
  ...COLLECTING_OPTIONS,
  workers: schema.count,
  program: checkedLater<Program | undefined>(),
  runtime: RUNTIME,
  workerTimeout: WORKER_TIMEOUT,
};

/** Room for one batch of one worker. */
export interface Slot {
  readonly worker: number;
  readonly index: number;
  readonly memory: ArrayBufferLike;
  /** In the order of the format's leaves. */
  readonly arrays: readonly TypedArray[];
}

/** How a collector arranges its workers. */
export interface Arrangement {
  readonly transport: Transport;
  readonly slotsEach: number;
  shares(envs: number, workers: number): Share[];
}

type Acting = Pick<WorkerCollectorOptions, 'env' | 'program' | 'runtime'>;

function outputFor(where: string, { env, program, runtime }: Acting): CompositeSpec {
  if (program === undefined) {
    if (runtime !== undefined) throw new UsageError(`${where}: runtime has no effect without a program.`);
    return composite({ action: env.action });
  }
  const output = outputOf(where, program, env.action);
  const [written] = graphOf(program).updates;
  if (written === undefined) return output;
  throw new UsageError(
    `${where}: the program changes its weight ${program.weights[written.variable].name}, which would then differ ` +
      'between workers. Count with the input policySteps, and remember with the input and output recurrentState.',
  );
}

/** The spec of one step from a worker. It refuses a program that cannot serve as the workers' policy. */
export function versionedSpec(where: string, acting: Acting): CompositeSpec {
  const version = { [KEYS.policyVersion]: unbounded({ shape: [1], dtype: 'float64' }) };
  return stepSpec(where, acting.env, outputFor(where, acting), version);
}

/** What the collectors with workers share: all but when batches are ordered, and how they are handed out. */
export abstract class OnWorkers<F> implements WorkerCollector<F> {
  steps: number;
  readonly spec: CompositeSpec;
  readonly ready: Promise<void>;
  protected readonly settings: Required<CollectingOptions>;
  protected readonly batchSize: number;
  protected readonly shares: readonly Share[];
  /** Every worker's first slot, then every worker's second, and so on. */
  protected readonly slots: readonly Slot[];
  protected readonly pool: WorkerPool;
  protected readonly snapshots: Snapshots;
  protected readonly episodes: EpisodeQueue;
  protected hasBuffer = false;
  protected closed = false;
  private readonly format: BatchFormat;
  /** In self-play, by worker: the number of the first past policy that it has not been sent. */
  private readonly copiesSent: number[];
  private difficulty: number | undefined;
  private busy = false;

  constructor(where: string, options: WorkerCollectorOptions, { transport, slotsEach, shares }: Arrangement) {
    const settings = parseWithEnv(where, WORKER_OPTIONS, options);
    const { env, envs, stepsPerEnv, randomSteps, rng, program, runtime = 'auto' } = settings;
    this.settings = settings;
    this.steps = settings.earlierSteps;
    this.spec = versionedSpec(where, options);
    this.format = new BatchFormat(this.spec, [envs, stepsPerEnv]);
    this.batchSize = envs * stepsPerEnv;
    this.shares = shares(envs, settings.workers);
    this.snapshots = new Snapshots(program, this.shares.length);
    this.episodes = new EpisodeQueue(this.batchSize, env);

    const past = pastPoliciesIn(env);
    const pastPolicies = past && { settings: past.settings, copies: past.since(0) };
    this.copiesSent = this.shares.map(() => past?.added ?? 0);
    const common = { env: packEnv(where, env), rng: rng.saveState(), spec: specToState(this.spec), program, runtime };
    const setups = this.shares.map((share): Setup => {
      const layout = blockLayout(this.spec, [share.size, stepsPerEnv]);
      const slots = Array.from({ length: slotsEach }, () => transport.allocate(layout.bytes));
      return { ...common, pastPolicies, share, stepsPerEnv, randomSteps, stride: envs, slots, layout };
    });
    const slotsOf = ({ slots, layout }: Setup, worker: number): Slot[] =>
      slots.map((memory, index) => ({ worker, index, memory, arrays: this.format.arraysIn(fieldsIn(memory, layout)) }));
    this.slots = setups.flatMap(slotsOf).sort((a, b) => a.index - b.index);
    this.pool = new WorkerPool(transport, SERVICE, setups, settings.workerTimeout);
    this.ready = this.pool.ready;
  }

  get policyVersion(): number {
    return this.snapshots.version;
  }

  /** It grows for as long as any worker finishes steps, also in the middle of a batch. */
  get reports(): number {
    return this.pool.reports;
  }

  setWeights(weights: Readonly<Record<string, NdArray>>): number {
    this.snapshots.update(weights);
    return this.policyVersion;
  }

  setDifficulty(difficulty: number): void {
    this.difficulty = checkDifficulty('setDifficulty', this.settings.env, difficulty);
  }

  nextBatch(into?: TensorDict<F>): Promise<TensorDict<F>> {
    return this.exclusively('nextBatch', async () => {
      const [batch, arrays] = into === undefined ? this.format.allocate<F>() : [into, this.format.arraysOf(into)];
      await this.fill(arrays);
      this.steps += this.batchSize;
      return batch;
    });
  }

  [Symbol.asyncIterator](): AsyncIterator<TensorDict<F>> {
    return batchesOf(this, this.settings.totalSteps, () => this.closed);
  }

  takeEpisodes(): Episode[] {
    return this.episodes.take();
  }

  async writeTo(buffer: ModuleExport): Promise<void> {
    checkExport('writeTo', 'the buffer', buffer);
    await this.exclusively('writeTo', () => this.pool.all('writeTo', () => buffer, true));
    this.hasBuffer = true;
  }

  close(): Promise<void> {
    this.closed = true;
    return this.pool.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Gets the next batch's arrays and episodes from the workers. */
  protected abstract fill(arrays: readonly TypedArray[]): Promise<void>;

  /** Has a worker fill a slot, counting on from `steps`. */
  protected order(slot: Slot, steps: number, onFilled: (episodes: Episode[]) => void): void {
    this.sendCopies(slot.worker);
    const order: Order = [slot.index, steps, this.snapshots.dueTo(slot.worker), this.difficulty];
    this.pool.post(slot.worker, 'collect', order, ([episodes, memory]: Receipt) => {
      if (memory) new Uint8Array(slot.memory).set(new Uint8Array(memory));
      onFilled(episodes);
    });
  }

  /** In self-play: sends a worker the past policies that it lacks. It has them before it takes its next request. */
  protected sendCopies(worker: number): void {
    const past = pastPoliciesIn(this.settings.env);
    if (!past || past.added === this.copiesSent[worker]) return;
    this.pool.post(worker, 'addCopies', past.since(this.copiesSent[worker]), () => {});
    this.copiesSent[worker] = past.added;
  }

  protected async exclusively<T>(method: string, call: () => Promise<T>): Promise<T> {
    if (this.closed) throw new UsageError(`${method}: the collector is closed.`);
    if (this.busy) throw new UsageError(`${method}: await the collector's earlier call first.`);
    this.busy = true;
    try {
      return await call();
    } finally {
      this.busy = false;
    }
  }
}
