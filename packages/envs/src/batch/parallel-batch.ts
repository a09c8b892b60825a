import { composite, KEYS } from '@rl/tensor';
import type { Fields, Infer, NdArray, Outcome, Path, Spec, State, StepPosition, TypedArray } from '@rl/tensor';
import { entryAt, leavesOf, StateReader } from '@rl/tensor/internal';
import { isPromise, quietly, type Awaitable } from '../awaitable.js';
import { checkDifficulty } from '../difficulty.js';
import type { EnvDefinition } from '../env.js';
import type { EpisodeInfo } from '../info.js';
import { packEnv, unpackEnv, type PackedEnv } from '../source.js';
import { blockLayout, fieldsIn, type BlockLayout } from '../workers/block.js';
import { WorkerPool } from '../workers/pool.js';
import type { Service } from '../workers/serve.js';
import { rngFrom, sharesOf, type Share } from '../workers/shares.js';
import type { Transport } from '../workers/transport.js';
import { actionReader, type ActionReader } from './action-reader.js';
import type { AsyncBatchedEnv, AsyncBatchEnvOptions } from './batched-env.js';
import { awaitsReset, columnSpecs, type Columns } from './columns.js';
import { SerialBatch } from './serial-batch.js';
import { refuse, type Status } from './status.js';

interface Setup {
  readonly env: PackedEnv;
  readonly rng: State;
  readonly firstStream: number;
  readonly share: Share;
  readonly memory: ArrayBufferLike;
  readonly layout: BlockLayout;
}

type Advance = 'step' | 'resetFinished';
/** The `info` of the episodes that a worker's latest step has ended, by their row in the whole batch. */
type EndedInfo = [row: number, info: EpisodeInfo][] | undefined;
type Shared<O extends Spec = Spec> = Columns<O> & { readonly action: Infer<Spec> };

const arraysOf = (fields: object): TypedArray[] => leavesOf(fields as Fields).map(([, { data }]) => data);
/** Posting a view would send all the memory behind it. */
const copiesOf = (arrays: readonly TypedArray[]): TypedArray[] => arrays.map((data) => data.slice());
const fill = (arrays: readonly TypedArray[], values: readonly TypedArray[]): void =>
  arrays.forEach((data, i) => data.set(values[i]));

/** The arrays of one worker's rows: those that the parent writes, and those that the worker does. */
function rowsOf({ memory, layout, share }: Setup): Record<'actions' | 'columns', TypedArray[]> {
  const { action, ...columns } = fieldsIn(memory, layout, share);
  return { actions: arraysOf({ action }), columns: arraysOf(columns) };
}

/** A worker's side: a serial batch whose columns are its rows of the shared ones, or of a copy of them. */
export async function openShare({ setup }: { setup: Setup }): Promise<Service> {
  const { share } = setup;
  const { action, ...columns } = fieldsIn(setup.memory, setup.layout, share) as Shared;
  const options = { size: share.size, firstStream: setup.firstStream + share.first, rng: rngFrom(setup.rng) };
  const batch = new SerialBatch(await unpackEnv(setup.env), { ...options, mayWait: true, columns });
  const rows = rowsOf(setup);
  const done = batch.outcome.done.data;
  function endedInfo(): EndedInfo {
    let ended: EndedInfo;
    for (let row = 0; row < done.length; row++) {
      const info = done[row] === 1 ? batch.episodeInfo(row) : undefined;
      if (info) (ended ??= []).push([share.first + row, info]);
    }
    return ended;
  }
  const service = {
    ready: () => batch.ready,
    step(): Awaitable<EndedInfo> {
      const waiting = batch.advance(action);
      return isPromise(waiting) ? waiting.then(endedInfo) : endedInfo();
    },
    endedInfo,
    resetFinished: () => batch.resetFinished(),
    /** Where memory is not shared: makes a call, if any, with the actions in its request and the columns in its reply. */
    async byCopy([method, actions]: [Advance?, TypedArray[]?]): Promise<[TypedArray[], EndedInfo]> {
      if (actions) fill(rows.actions, actions);
      if (method) await service[method]();
      return [copiesOf(rows.columns), endedInfo()];
    },
    setDifficulty: (difficulty: number) => batch.setDifficulty(difficulty),
    saveState: () => batch.saveState(),
    restoreState: (state: State) => batch.restoreState(state),
    close: () => batch.close(),
  };
  return service;
}

/** Environments on workers. These write to the shared columns only while a call is awaited. */
export class ParallelBatch<O extends Spec, A extends Spec> implements AsyncBatchedEnv<O, A> {
  readonly size: number;
  readonly observation: Infer<O>;
  readonly position: StepPosition;
  readonly outcome: Outcome<Infer<O>>;
  readonly ready: Promise<void>;

  private readonly pool: WorkerPool;
  private readonly workers: number;
  private readonly reader: ActionReader;
  private readonly actions: [Path, NdArray][];
  /** Each worker's rows, if it has only a copy of the memory. */
  private readonly copied: ReturnType<typeof rowsOf>[] | undefined;
  private readonly endedInfo = new Map<number, EpisodeInfo>();
  private status: Status = 'ready';

  constructor(
    readonly definition: EnvDefinition<O, A>,
    { size, rng, firstStream, workers, workerTimeout }: Required<AsyncBatchEnvOptions>,
    transport: Transport,
  ) {
    const env = packEnv('asyncBatchEnv', definition);
    const shares = sharesOf('asyncBatchEnv', size, workers);
    const layout = blockLayout(composite({ ...columnSpecs(definition), action: definition.action }), [size]);
    const memory = transport.allocate(layout.bytes);
    const shared = fieldsIn(memory, layout) as Shared<O>;
    ({ observation: this.observation, position: this.position, outcome: this.outcome } = shared);
    this.size = size;
    this.workers = workers;
    this.reader = actionReader(definition.action, size, [KEYS.action]);
    this.actions = leavesOf({ action: shared.action } as Fields).map(([path, array]) => [path.slice(1), array]);
    const setups = shares.map((share): Setup => ({ env, rng: rng.saveState(), firstStream, share, memory, layout }));
    this.pool = new WorkerPool(transport, { module: import.meta.url, export: 'openShare' }, setups, workerTimeout);
    this.copied = memory instanceof ArrayBuffer ? setups.map(rowsOf) : undefined;
    this.ready = this.copied ? quietly(this.pool.ready.then(() => this.exchange())) : this.pool.ready;
  }

  async step(action: Infer<A>): Promise<Outcome<Infer<O>>> {
    if (this.status !== 'ready') refuse('step', this.status);
    this.reader.check(action);
    for (const [path, { data }] of this.actions) data.set((entryAt(action, path) as NdArray).data);
    await this.exclusively('step', () => this.advance('step'));
    return this.outcome;
  }

  episodeInfo(row: number): EpisodeInfo | undefined {
    return this.endedInfo.get(row);
  }

  resetFinished(): Awaitable<void> {
    if (this.status === 'ready') return undefined;
    return this.exclusively('resetFinished', () => this.advance('resetFinished'));
  }

  async setDifficulty(difficulty: number): Promise<void> {
    checkDifficulty('setDifficulty', this.definition, difficulty);
    await this.exclusively('setDifficulty', () => this.pool.all('setDifficulty', () => difficulty, true));
  }

  async saveState(): Promise<State> {
    return { workers: this.workers, shares: await this.exclusively('saveState', () => this.pool.saveStates()) };
  }

  async restoreState(state: State): Promise<void> {
    const saved = new StateReader('a parallel batch of environments', state, ['workers', 'shares']);
    saved.expect('workers', this.workers);
    await this.exclusively('restoreState', async () => {
      await this.pool.restoreStates(saved.list('shares', this.workers));
      if (this.copied) await this.exchange();
      else this.keepInfo(await this.pool.all<EndedInfo>('endedInfo'));
    });
  }

  close(): Promise<void> {
    this.status = 'closed';
    return this.pool.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async advance(method: Advance): Promise<void> {
    if (this.copied) await this.exchange(method);
    else this.keepInfo(await this.pool.all<EndedInfo>(method));
  }

  private keepInfo(replies: readonly EndedInfo[]): void {
    if (this.endedInfo.size > 0) this.endedInfo.clear();
    for (const ended of replies) ended?.forEach(([row, info]) => this.endedInfo.set(row, info));
  }

  private async exchange(method?: Advance): Promise<void> {
    const copied = this.copied!;
    const requestFor = (worker: number): unknown => [
      method,
      method === 'step' ? copiesOf(copied[worker].actions) : undefined,
    ];
    const replies = await this.pool.all<[TypedArray[], EndedInfo]>('byCopy', requestFor);
    replies.forEach(([columns], worker) => fill(copied[worker].columns, columns));
    this.keepInfo(replies.map(([, ended]) => ended));
  }

  private async exclusively<T>(method: string, call: () => Promise<T>): Promise<T> {
    if (this.status === 'waiting' || this.status === 'closed') refuse(method, this.status);
    this.status = 'waiting';
    try {
      return await call();
    } finally {
      if (this.status === 'waiting') this.status = awaitsReset(this) ? 'finished' : 'ready';
    }
  }
}
