import { KEYS, sameSpec, specFromState, specToState, UsageError, zeros } from '@rl/tensor';
import type { Fields, Infer, NdArray, Outcome, Rng, Spec, State, Stateful, StepPosition } from '@rl/tensor';
import { checkCount, checkNumber, checkOptions, checkRng, copyRun, isRecord, leavesOf } from '@rl/tensor/internal';
import { statefulArrays, statefulGroup, StateReader } from '@rl/tensor/internal';
import { checkDefinition, type ActionOf, type Env, type EnvDefinition } from '../env.js';
import { describeValue, ValueProblem } from '../value-problem.js';
import { actionReader, type ActionReader } from './action-reader.js';
import { EnvError, type Failure } from './env-error.js';
import { observationWriter, type ObservationWriter } from './observation-writer.js';

/** Options of {@link batchEnv}. */
export interface BatchEnvOptions {
  /** How many environments. */
  readonly size: number;
  /** Environment number n draws from `rng.split('env', n)`. Nothing is drawn from `rng` itself. */
  readonly rng: Rng;
  /** The number of the first environment, so that several batches can act as the parts of one. Default 0. */
  readonly firstStream?: number;
}

/**
 * Environments that step together. Its arrays have one row for each, are allocated once, and are overwritten by every
 * call: copy what you keep.
 */
export interface BatchedEnv<O extends Spec = Spec, A extends Spec = Spec> extends Stateful, Disposable {
  readonly definition: EnvDefinition<O, A>;
  readonly size: number;
  /** What the next action answers: the latest observation, from a step or from a reset. */
  readonly observation: Infer<O>;
  /** Where the next step stands in each environment's history. */
  readonly position: StepPosition;
  /** What the latest step gave. A reset leaves it alone. */
  readonly outcome: Outcome<Infer<O>>;
  /** Steps every environment and returns `outcome`. Numbers outside a bounded action's limits are passed on. */
  step(action: Infer<A>): Outcome<Infer<O>>;
  /** Starts a new episode in the environments that are done, and only in those. Call it before the next `step`. */
  resetFinished(): void;
  /** Closes every environment. It may be called twice. */
  close(): void;
}

const ENV_METHODS = ['reset', 'step', 'saveState', 'restoreState', 'close'] as const;

/** Says what is wrong with a result that the quick test in `step` has found wanting. */
function refuseResult(result: unknown): never {
  if (!isRecord(result) || 'then' in result) {
    throw new ValueProblem([], `step returned ${describeValue(result)}, not { observation, reward, terminated }`);
  }
  const { reward, terminated, truncated } = result;
  if (typeof reward !== 'number' || !Number.isFinite(Math.fround(reward))) {
    throw new ValueProblem([KEYS.reward], `is ${describeValue(reward)}; it must be a finite float32 number`);
  }
  const [key, flag] = typeof terminated === 'boolean' ? [KEYS.truncated, truncated] : [KEYS.terminated, terminated];
  throw new ValueProblem([key], `is ${describeValue(flag)}; it must be true or false`);
}

class SerialBatch<O extends Spec, A extends Spec> implements BatchedEnv<O, A> {
  readonly observation: Infer<O>;
  readonly position: StepPosition;
  readonly outcome: Outcome<Infer<O>>;

  private readonly envs: Env<O, A>[] = [];
  private readonly actions: ActionReader;
  private readonly firstObservations: ObservationWriter;
  private readonly nextObservations: ObservationWriter;
  /** Each column of `outcome.observation` with the same one of `observation`. */
  private readonly promotions: { from: NdArray['data']; to: NdArray['data'] }[];
  private readonly maxSteps: number;
  /** The number of calls of `step`, in an array so that it is saved with the columns. */
  private readonly steps = zeros([], 'float64');
  private readonly parts: Stateful;
  private status: 'ready' | 'finished' | 'failed' | 'closed' = 'ready';

  constructor(
    readonly definition: EnvDefinition<O, A>,
    readonly size: number,
    private readonly firstStream: number,
    rng: Rng,
  ) {
    const flags = (): NdArray<'bool'> => zeros([size, 1], 'bool');
    const counters = (): NdArray<'float64'> => zeros([size, 1], 'float64');
    const [current, next] = [definition.observation.zeros([size]), definition.observation.zeros([size])];
    this.observation = current as Infer<O>;
    this.position = { streamId: counters(), episodeId: counters(), stepCount: counters(), isFirst: flags() };
    this.outcome = {
      observation: next as Infer<O>,
      reward: zeros([size, 1]),
      terminated: flags(),
      truncated: flags(),
      done: flags(),
    };
    this.actions = actionReader(definition.action, size, [KEYS.action]);
    this.firstObservations = observationWriter(definition.observation, current, [KEYS.observation]);
    this.nextObservations = observationWriter(definition.observation, next, [KEYS.observation]);
    const targets = leavesOf({ current });
    this.promotions = leavesOf({ next }).map(([, { data }], i) => ({ from: data, to: targets[i][1].data }));
    this.maxSteps = definition.maxSteps ?? Infinity;

    try {
      for (let row = 0; row < size; row++) {
        this.position.streamId.data[row] = firstStream + row;
        this.create(row, rng.split('env', firstStream + row));
        this.reset(row);
      }
    } catch (error) {
      this.closeAll();
      throw error;
    }
    const { observation, position, outcome, steps } = this;
    this.parts = statefulGroup('a batch of environments', {
      columns: statefulArrays('a batch of environments', { observation, position, outcome, steps } as Fields),
      envs: statefulGroup('a batch of environments', Object.fromEntries(this.envs.entries())),
    });
  }

  step(action: Infer<A>): Outcome<Infer<O>> {
    if (this.status !== 'ready') this.refuse('step');
    const { envs, actions, outcome, maxSteps, promotions } = this;
    actions.check(action);
    const rewards = outcome.reward.data;
    const stepCount = this.position.stepCount.data;
    let finished = false;
    let row = 0;
    this.steps.data[0]++;
    try {
      for (; row < envs.length; row++) {
        stepCount[row]++;
        const result = envs[row].step(actions.read(action, row) as ActionOf<A>);
        const terminated = result?.terminated;
        const cutOff = result?.truncated ?? false;
        if (typeof terminated !== 'boolean' || typeof cutOff !== 'boolean' || typeof result.reward !== 'number') {
          refuseResult(result);
        }
        this.nextObservations.write(result.observation, row);
        rewards[row] = result.reward;
        if (rewards[row] - rewards[row] !== 0) refuseResult(result);
        const truncated = cutOff || stepCount[row] >= maxSteps;
        outcome.terminated.data[row] = terminated ? 1 : 0;
        outcome.truncated.data[row] = truncated ? 1 : 0;
        outcome.done.data[row] = terminated || truncated ? 1 : 0;
        this.position.isFirst.data[row] = 0;
        finished ||= terminated || truncated;
      }
    } catch (error) {
      throw this.fail(row, 'step', error);
    }
    for (let i = 0; i < promotions.length; i++) {
      const { from, to } = promotions[i];
      // A whole-array `set` needs no view, but costs more than a loop over a few numbers.
      if (from.length > 16) to.set(from);
      else copyRun(from, 0, to, 0, from.length);
    }
    if (finished) this.status = 'finished';
    return outcome;
  }

  resetFinished(): void {
    if (this.status === 'ready') return;
    if (this.status !== 'finished') this.refuse('resetFinished');
    for (let row = 0; row < this.size; row++) {
      if (this.outcome.done.data[row] === 0) continue;
      this.position.episodeId.data[row]++;
      this.reset(row);
    }
    this.status = 'ready';
  }

  saveState(): State {
    if (this.status === 'failed' || this.status === 'closed') this.refuse('saveState');
    const { observation, action } = this.definition;
    const specs = { observation: specToState(observation), action: specToState(action) };
    return { ...this.settings(), ...specs, ...this.parts.saveState() };
  }

  restoreState(state: State): void {
    if (this.status === 'closed') this.refuse('restoreState');
    const settings = this.settings();
    const keys = [...Object.keys(settings), 'observation', 'action', 'columns', 'envs'];
    const saved = new StateReader('a batch of environments', state, keys);
    for (const [key, value] of Object.entries(settings)) saved.expect(key, value);
    for (const key of ['observation', 'action'] as const) {
      const [spec, own] = [specFromState(saved.record(key)), this.definition[key]];
      if (sameSpec(spec, own)) continue;
      throw new UsageError(`Saved state of a batch of environments is for the ${key} ${spec}, not ${own}.`);
    }
    this.parts.restoreState({ columns: saved.record('columns'), envs: saved.record('envs') });
    const waiting = this.outcome.done.data.some((done, row) => done === 1 && this.position.isFirst.data[row] === 0);
    this.status = waiting ? 'finished' : 'ready';
  }

  close(): void {
    const errors = this.closeAll();
    if (errors.length > 0) throw errors[0];
  }

  [Symbol.dispose](): void {
    this.close();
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
      this.firstObservations.write(this.envs[row].reset(), row);
    } catch (error) {
      throw this.fail(row, 'reset', error);
    }
    this.position.stepCount.data[row] = 0;
    this.position.isFirst.data[row] = 1;
  }

  /** Closes every environment, even if some throw, and returns what they threw. */
  private closeAll(): unknown[] {
    this.status = 'closed';
    const errors: unknown[] = [];
    for (const env of this.envs.splice(0)) {
      try {
        env.close();
      } catch (error) {
        errors.push(error);
      }
    }
    return errors;
  }

  private fail(row: number, during: Failure['during'], cause: unknown): EnvError {
    this.status = 'failed';
    const [step, episodeStep] = [this.steps.data[0], this.position.stepCount.data[row]];
    return new EnvError({ id: this.definition.id, streamId: this.firstStream + row, during, step, episodeStep }, cause);
  }

  private refuse(method: string): never {
    const why = {
      finished: 'an episode has ended; call resetFinished() first',
      failed: 'an environment failed part of the way through a step; restore a saved state or make new environments',
      closed: 'the environments are closed',
    };
    throw new UsageError(`${method}: ${why[this.status as keyof typeof why]}.`);
  }
}

/**
 * Makes `size` instances of an environment and starts an episode in each. It applies the time limit, and copies and
 * checks whatever an instance returns: a throw, NaN, an infinity or a wrong shape is an {@link EnvError}. Observations
 * are not held to their bounds; `checkEnv` does that.
 *
 * @example
 * using envs = batchEnv(builtInEnv('CartPole-v1'), { size: 8, rng });
 * const { reward, done } = envs.step(envs.definition.action.sample(rng, [8]));
 * envs.resetFinished();
 */
export function batchEnv<O extends Spec, A extends Spec>(
  definition: EnvDefinition<O, A>,
  options: BatchEnvOptions,
): BatchedEnv<O, A> {
  checkDefinition('batchEnv', definition);
  checkOptions('batchEnv', options, ['size', 'rng', 'firstStream']);
  const size = checkCount('batchEnv', 'size', options.size);
  const firstStream = checkNumber('batchEnv', 'firstStream', options.firstStream ?? 0, { min: 0, integer: true });
  return new SerialBatch(definition, size, firstStream, checkRng('batchEnv', options.rng));
}
