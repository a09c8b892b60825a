import { composite, KEYS, sameSpec, specFromState, specToState, UsageError, zeros } from '@rl/tensor';
import type { Fields, Infer, Outcome, Rng, Spec, State, Stateful, StepPosition, TypedArray } from '@rl/tensor';
import { isRecord, leavesOf, statefulArrays, statefulGroup, StateReader } from '@rl/tensor/internal';
import { AgentEndingWriter } from '../agents/ending-writer.js';
import { fitsObservation, groupsWithPresence } from '../agents/presence.js';
import { AgentRewardWriter } from '../agents/reward-writer.js';
import { isPromise, quietly, type Awaitable } from '../awaitable.js';
import { checkDifficulty, setNextDifficulty } from '../difficulty.js';
import type { AsyncEnv, EnvDefinition, StepResult } from '../env.js';
import type { ActionOf } from '../step-values.js';
import type { EpisodeInfo } from '../info.js';
import { unlessStuck } from '../pending-calls.js';
import { describeValue, ValueProblem } from '../value-problem.js';
import { rowReaders, type ActionReader } from './action-reader.js';
import type { AsyncBatchedEnv, BatchEnvOptions } from './batched-env.js';
import { awaitsReset, columnSpecs, withAllPresent, type Columns } from './columns.js';
import { EnvError, type Failure } from './env-error.js';
import { InfoTotals } from './info-totals.js';
import { observationWriter, type ObservationWriter } from './observation-writer.js';
import { RowCopier } from './row-copier.js';
import { refuse, type Status } from './status.js';

const ENV_METHODS = ['reset', 'step', 'saveState', 'restoreState', 'close'] as const;

/** Says what is wrong with a result that the quick test in `accept` has found wanting. */
export function refuseResult(result: unknown): never {
  if (!isRecord(result)) {
    throw new ValueProblem([], `step returned ${describeValue(result)}, not { observation, reward, terminated }`);
  }
  const { reward, terminated, truncated } = result;
  if (typeof reward !== 'number' || !Number.isFinite(Math.fround(reward))) {
    throw new ValueProblem([KEYS.reward], `is ${describeValue(reward)}; it must be a finite float32 number`);
  }
  const [key, flag] = typeof terminated === 'boolean' ? [KEYS.truncated, truncated] : [KEYS.terminated, terminated];
  throw new ValueProblem([key], `is ${describeValue(flag)}; it must be true or false`);
}

interface SerialOptions extends Required<BatchEnvOptions> {
  readonly mayWait: boolean;
  /** Zeroed arrays to work in. Default: its own. */
  readonly columns?: Columns;
}

/** Environments on this thread. A call returns a promise only if an environment has returned one. */
export class SerialBatch<O extends Spec = Spec, A extends Spec = Spec> implements AsyncBatchedEnv<O, A> {
  readonly size: number;
  readonly observation: Infer<O>;
  readonly position: StepPosition;
  readonly outcome: Outcome<Infer<O>>;
  /** The first resets, if they have to be waited for. If one fails, the batch is closed. */
  readonly ready: Promise<void> | undefined;
  /** Whether the caller can wait. If not, a promise from an environment is an error. */
  mayWait: boolean;

  private readonly firstStream: number;
  /** The data of the columns that every step writes. */
  private readonly scalars: Record<
    'rewards' | 'terminations' | 'truncations' | 'dones' | 'stepCounts' | 'firsts',
    TypedArray
  >;
  private readonly envs: AsyncEnv<O, A>[] = [];
  private readonly actions: ActionReader[];
  private readonly firstObservations: ObservationWriter;
  private readonly nextObservations: ObservationWriter;
  private readonly agentRewards: AgentRewardWriter | undefined;
  private readonly agentEndings: AgentEndingWriter | undefined;
  private info: InfoTotals;
  /** From `outcome.observation` to `observation`. */
  private readonly promotion: RowCopier;
  private readonly maxSteps: number;
  /** The number of calls of `step`, in an array so that it is saved with the columns. */
  private readonly steps = zeros([], 'float64');
  private readonly parts: Stateful;
  private status: Status = 'ready';
  private anyDone = false;
  /** What the present call waits for. A promise that settles when this is no longer its list has been given up. */
  private waits: Promise<void>[] | undefined;

  constructor(
    readonly definition: EnvDefinition<O, A>,
    { size, firstStream, rng, mayWait, columns }: SerialOptions,
  ) {
    const own = columns ?? composite(columnSpecs(definition)).zeros([size]);
    const { observation, position, outcome } = own as Columns<O>;
    this.size = size;
    this.firstStream = firstStream;
    this.mayWait = mayWait;
    this.observation = observation;
    this.position = position;
    this.outcome = outcome;
    this.scalars = {
      rewards: outcome.reward.data,
      terminations: outcome.terminated.data,
      truncations: outcome.truncated.data,
      dones: outcome.done.data,
      stepCounts: position.stepCount.data,
      firsts: position.isFirst.data,
    };
    const current = observation as Fields;
    const next = outcome.observation as Fields;
    this.actions = rowReaders(definition.action, size, [KEYS.action]);
    this.firstObservations = observationWriter(definition.observation, current, [KEYS.observation]);
    this.nextObservations = observationWriter(definition.observation, next, [KEYS.observation]);
    this.agentRewards = definition.agents && new AgentRewardWriter(definition.agents, outcome.agentReward!);
    const leaving = groupsWithPresence(definition);
    if (leaving.length > 0) this.agentEndings = new AgentEndingWriter(definition.agents!, leaving, own as Columns);
    const targets = leavesOf({ current });
    const pairs = leavesOf({ next }).map(([, { data }], i) => ({ from: data, to: targets[i][1].data }));
    this.promotion = new RowCopier(pairs, 1, 1);
    this.maxSteps = definition.maxSteps ?? Infinity;
    this.info = new InfoTotals(size);

    try {
      for (let row = 0; row < size; row++) {
        position.streamId.data[row] = firstStream + row;
        this.create(row, rng.split('env', firstStream + row));
        this.reset(row);
      }
    } catch (error) {
      this.closeAll();
      throw error;
    }
    const closeAndThrow = (error: unknown): never => {
      this.closeAll();
      throw error;
    };
    this.ready = this.waits && quietly(this.settle(this.waits, 'reset').catch(closeAndThrow));
    this.parts = statefulGroup('a batch of environments', {
      columns: statefulArrays('a batch of environments', { ...own, steps: this.steps } as Fields),
      envs: statefulGroup('a batch of environments', Object.fromEntries(this.envs.entries())),
    });
  }

  step(action: Infer<A>): Awaitable<Outcome<Infer<O>>> {
    this.actions[0].check(action);
    const waiting = this.advance(action);
    return waiting ? this.outcomeAfter(waiting) : this.outcome;
  }

  /** `step`, for a caller that knows its action's arrays to have the right types and shapes. */
  advance(action: Infer<A>): Promise<void> | undefined {
    if (this.status !== 'ready') refuse('step', this.status);
    const { envs, actions } = this;
    const stepCount = this.position.stepCount.data;
    let row = 0;
    this.steps.data[0]++;
    this.anyDone = false;
    try {
      for (; row < envs.length; row++) {
        stepCount[row]++;
        const result = envs[row].step(actions[row].read(action, row) as ActionOf<A>);
        // Not `isPromise`, which meets so many kinds of value that the engine looks `then` up slowly there.
        if (typeof (result as Promise<unknown>)?.then !== 'function') this.accept(row, result as StepResult<O>);
        else this.waitFor(row, 'step', result as Promise<unknown>);
      }
    } catch (error) {
      throw this.fail(row, 'step', error);
    }
    if (this.waits) return this.settle(this.waits, 'step');
    this.concludeStep();
    return undefined;
  }

  /** On this thread it also gives the totals so far of an episode that is still running. */
  episodeInfo(row: number): EpisodeInfo | undefined {
    return this.info.read(row);
  }

  resetFinished(): Promise<void> | undefined {
    if (this.status === 'ready') return undefined;
    if (this.status !== 'finished') refuse('resetFinished', this.status);
    for (let row = 0; row < this.size; row++) {
      if (this.outcome.done.data[row] === 0) continue;
      this.position.episodeId.data[row]++;
      this.info.clear(row);
      this.reset(row);
    }
    this.status = 'ready';
    return this.waits && this.settle(this.waits, 'reset');
  }

  setDifficulty(difficulty: number): void {
    checkDifficulty('setDifficulty', this.definition, difficulty);
    for (const env of this.envs) setNextDifficulty(env, difficulty);
  }

  /** That at which a row's episode began, if the environment has a difficulty. */
  episodeDifficulty(row: number): number | undefined {
    return this.envs[row].difficulty?.current;
  }

  saveState(): State {
    if (this.status !== 'ready' && this.status !== 'finished') refuse('saveState', this.status);
    const { observation, action } = this.definition;
    const specs = { observation: specToState(observation), action: specToState(action) };
    const info = !this.info.isEmpty && { info: this.info.saveState() };
    return { ...this.settings(), ...specs, ...this.parts.saveState(), ...info };
  }

  restoreState(state: State): void {
    if (this.status === 'closed' || this.status === 'waiting') refuse('restoreState', this.status);
    const settings = this.settings();
    const hasInfo = state?.info !== undefined;
    const keys = [...Object.keys(settings), 'observation', 'action', 'columns', 'envs', ...(hasInfo ? ['info'] : [])];
    const saved = new StateReader('a batch of environments', state, keys);
    for (const [key, value] of Object.entries(settings)) saved.expect(key, value);
    const { definition, size } = this;
    let columns = saved.record('columns');
    for (const key of ['observation', 'action'] as const) {
      const spec = specFromState(saved.record(key));
      const own = definition[key];
      if (sameSpec(spec, own)) continue;
      if (key === 'action' || !fitsObservation(spec, definition)) {
        throw new UsageError(`Saved state of a batch of environments is for the ${key} ${spec}, not ${own}.`);
      }
      columns = withAllPresent(columns, definition, size);
    }
    const info = new InfoTotals(size);
    if (hasInfo) info.restoreState(saved.record('info'));
    this.parts.restoreState({ columns, envs: saved.record('envs') });
    this.info = info;
    this.status = awaitsReset(this) ? 'finished' : 'ready';
  }

  close(): Awaitable<void> {
    const { errors, closings } = this.closeAll();
    if (errors.length > 0) throw errors[0];
    return closings.length > 0 ? Promise.all(closings).then(() => {}) : undefined;
  }

  [Symbol.dispose](): void {
    void this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  private settings(): Record<string, number> {
    return { size: this.size, firstStream: this.firstStream, maxSteps: this.maxSteps };
  }

  private create(row: number, rng: Rng): void {
    try {
      const env = this.definition.create(rng);
      const missing = ENV_METHODS.find((name) => typeof env?.[name] !== 'function');
      if (missing !== undefined) {
        throw new ValueProblem([], `create returned ${describeValue(env)} without the method ${missing}`);
      }
      this.envs.push(env);
    } catch (error) {
      throw this.fail(row, 'create', error);
    }
  }

  private reset(row: number): void {
    try {
      const observation = this.envs[row].reset();
      if (isPromise(observation)) this.waitFor(row, 'reset', observation);
      else this.firstObservations.write(observation, row);
    } catch (error) {
      throw this.fail(row, 'reset', error);
    }
    this.position.stepCount.data[row] = 0;
    this.position.isFirst.data[row] = 1;
  }

  /** Checks what a step gave, and writes it into its row. */
  private accept(row: number, result: StepResult<O>): void {
    const terminated = result?.terminated;
    const cutOff = result?.truncated ?? false;
    if (typeof terminated !== 'boolean' || typeof cutOff !== 'boolean' || typeof result.reward !== 'number') {
      refuseResult(result);
    }
    const { rewards, terminations, truncations, dones, stepCounts, firsts } = this.scalars;
    const reward = Math.fround(result.reward);
    const truncated = cutOff || stepCounts[row] >= this.maxSteps;
    this.nextObservations.write(result.observation, row);
    rewards[row] = reward;
    if (reward - reward !== 0) refuseResult(result);
    this.agentRewards?.write(result, row);
    if (result.info) this.info.add(row, result.info, result.infoSums);
    terminations[row] = terminated ? 1 : 0;
    truncations[row] = truncated ? 1 : 0;
    dones[row] = terminated || truncated ? 1 : 0;
    this.agentEndings?.write(result, row);
    firsts[row] = 0;
    if (terminated || truncated) this.anyDone = true;
  }

  private concludeStep(): void {
    this.promotion.copy(0);
    if (this.anyDone) this.status = 'finished';
  }

  private waitFor(row: number, during: 'step' | 'reset', promise: Promise<unknown>): void {
    if (!this.mayWait) {
      void quietly(promise);
      const fix = 'use asyncBatchEnv in place of batchEnv, and nextBatch() or for await in place of collect()';
      throw new ValueProblem([], `${during} returned a promise; ${fix}`);
    }
    const waits = (this.waits ??= []);
    const arrive = async (): Promise<void> => {
      try {
        const value = await unlessStuck(promise, during, this.firstStream + row);
        if (this.waits !== waits) return;
        if (during === 'step') this.accept(row, value as StepResult<O>);
        else this.firstObservations.write(value, row);
      } catch (error) {
        if (this.waits === waits) throw this.fail(row, during, error);
      }
    };
    waits.push(quietly(arrive()));
  }

  private async settle(waits: Promise<void>[], during: 'step' | 'reset'): Promise<void> {
    this.status = 'waiting';
    await Promise.all(waits);
    if (this.waits !== waits) refuse(during, 'closed');
    this.waits = undefined;
    this.status = 'ready';
    if (during === 'step') this.concludeStep();
  }

  private async outcomeAfter(waiting: Promise<void>): Promise<Outcome<Infer<O>>> {
    await waiting;
    return this.outcome;
  }

  /** Closes every environment, even if some throw. Returns what they threw, and the promises that they gave. */
  private closeAll(): { errors: unknown[]; closings: Promise<void>[] } {
    this.status = 'closed';
    this.waits = undefined;
    const errors: unknown[] = [];
    const closings: Promise<void>[] = [];
    for (const env of this.envs.splice(0)) {
      try {
        const closing = env.close();
        if (isPromise(closing)) closings.push(quietly(unlessStuck(closing, "An environment's close")));
      } catch (error) {
        errors.push(error);
      }
    }
    return { errors, closings };
  }

  private fail(row: number, during: Failure['during'], cause: unknown): EnvError {
    this.status = 'failed';
    this.waits = undefined;
    const step = this.steps.data[0];
    const episodeStep = this.position.stepCount.data[row];
    return new EnvError({ id: this.definition.id, streamId: this.firstStream + row, during, step, episodeStep }, cause);
  }
}
