import { UsageError, type NdArray, type Rng, type Spec, type State } from '@rl/tensor';
import { isRecord, messageOf, StateReader, wordsOfRng } from '@rl/tensor/internal';
import { isPromise, quietly, type Awaitable } from './awaitable.js';
import { drawingOf, type Drawing } from './drawing.js';
import type { AsyncEnv, StepResult } from './env.js';
import type { ActionOf, Feedback, ObservationOf } from './step-values.js';
import type { Info } from './info.js';
import { drawParameters } from './parameters.js';
import type { DefineEnvOptions, ObservationBuffer } from './rules.js';
import { actionWriter, EpisodeRecord, RecordReader } from './saving/episode-record.js';
import { fingerprint } from './saving/fingerprint.js';
import { NotPlainData, packUserState, unpackUserState } from './saving/user-state.js';
import { describeValue, ValueProblem } from './value-problem.js';

const FEEDBACK_KEYS = ['reward', 'terminated', 'truncated', 'info'];

/** A new {@link ObservationBuffer}. */
export function bufferFor(spec: Spec): unknown {
  if (spec.kind !== 'composite') return spec.zeros().data;
  return Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, bufferFor(entry)]));
}

/** Throws unless a step gave a record with no other keys than those of `Feedback` and `more`. */
export function checkFeedback(feedback: unknown, more: readonly string[] = []): void {
  const fix = `step must return { reward, terminated }, and may add ${['truncated', ...more].join(', ')} and info`;
  if (!isRecord(feedback)) {
    throw new ValueProblem([], `step returned ${describeValue(feedback)}; ${fix}`);
  }
  const extra = Object.keys(feedback).find((key) => !FEEDBACK_KEYS.includes(key) && !more.includes(key));
  if (extra !== undefined) throw new ValueProblem([extra], `is an unknown key; ${fix}`);
}

/** A class of its own, so that the engine can keep `reward` unboxed whatever other records a program makes. */
class ReusedResult<O extends Spec> implements StepResult<O> {
  declare observation: ObservationOf<O>;
  declare reward: number;
  declare terminated: boolean;
  declare truncated: boolean | undefined;
  declare info: Info | undefined;

  constructor(observation: ObservationOf<O>) {
    this.observation = observation;
    this.reward = NaN;
    this.terminated = this.truncated = false;
    this.info = undefined;
  }
}

/** How rules that record their own episodes replay one. */
export interface OwnReplay {
  readonly record: EpisodeRecord;
  /** Returns the state that the episode arrives at. */
  replay(reader: RecordReader): object;
}

interface Extras {
  /** Part of every result, for rules that fill it as they step. */
  readonly ofAgents?: Pick<StepResult, 'agentReward' | 'agentTruncated'>;
  /** For rules whose steps depend on more than the generator and the actions. */
  readonly ownReplay?: OwnReplay;
}

const NO_PARAMETERS = Object.freeze({});
const IS_ASYNC = 'an asynchronous environment cannot be replayed';
const OPTIONAL_ENTRIES = ['episode', 'outcome', 'difficulty'];
const DIFFICULTY = { min: 0, max: 1 };

/** An instance that follows the rules of `defineEnv`. */
export class DefinedEnv<O extends Spec, A extends Spec, S extends object, Saved> implements AsyncEnv<O, A> {
  readonly drawing: Drawing | undefined;
  readonly difficulty: { current: number; next: number } | undefined;
  private readonly out: ObservationBuffer<O>;
  private readonly result: ReusedResult<O>;
  private readonly ownReplay: OwnReplay | undefined;
  /** Absent if the rules save their state, or record their own episodes. */
  private readonly record: EpisodeRecord | undefined;
  private readonly recordAction: ((action: unknown) => void) | undefined;
  private state: Awaited<S> | undefined;
  private hasBegun = false;
  private hasStepped = false;

  constructor(
    private readonly rules: DefineEnvOptions<O, A, S, Saved, Awaitable<Feedback>, string>,
    private readonly rng: Rng,
    { ofAgents, ownReplay }: Extras = {},
  ) {
    this.drawing = rules.drawing && drawingOf(rules.drawing, () => this.state);
    this.difficulty = rules.successReturn === undefined ? undefined : { current: 1, next: 1 };
    this.out = bufferFor(rules.observation) as ObservationBuffer<O>;
    this.result = new ReusedResult(this.out as ObservationOf<O>);
    Object.assign(this.result, ofAgents);
    this.ownReplay = ownReplay;
    this.record = rules.save || ownReplay ? undefined : new EpisodeRecord();
    this.recordAction = this.record && actionWriter(rules.action, this.record);
  }

  reset(): Awaitable<ObservationOf<O>> {
    const { rules, rng, record, difficulty } = this;
    record?.begin();
    record?.writeRng(rng);
    if (difficulty) difficulty.current = difficulty.next;
    const parameters = rules.parameters && drawParameters(rules.parameters, difficulty?.current ?? 1, rng);
    const state = rules.reset(rng, parameters ?? NO_PARAMETERS) as Awaitable<Awaited<S>>;
    if (!isPromise(state)) return this.begin(state);
    if (record) record.gap = IS_ASYNC;
    return state.then((arrived) => this.begin(arrived));
  }

  step(action: ActionOf<A>): Awaitable<StepResult<O>> {
    const { state } = this;
    if (state === undefined) throw new UsageError('Call reset() before the first step().');
    if (typeof action === 'number') this.record?.write(action);
    else this.recordAction?.(action);
    const feedback = this.rules.step(state, action, this.rng);
    // Not `isPromise`, which meets so many kinds of value that the engine looks `then` up slowly there.
    if (typeof (feedback as Promise<Feedback>)?.then !== 'function') return this.conclude(state, feedback as Feedback);
    return this.concludeLater(state, feedback as Promise<Feedback>);
  }

  peek(): { readonly state?: object } {
    return { state: this.state };
  }

  close(): void {
    this.state = undefined;
  }

  saveState(): State {
    const { rules, state, rng, difficulty } = this;
    const always = { id: rules.id ?? null, rng: rng.saveState(), ...(difficulty && { difficulty: { ...difficulty } }) };
    if (state === undefined) return { ...always, state: null };
    const record = this.ownReplay?.record ?? this.record;
    // Also for a state that is plain now, since it may hold a class instance by the time that it is saved again.
    const episode = record && record.gap === undefined && { episode: record.save() };
    try {
      return { ...always, ...episode, state: packUserState(rules.save ? rules.save(state) : state, rng) };
    } catch (error) {
      if (!(error instanceof NotPlainData)) throw error;
      if (episode) return { ...always, ...episode, state: null, outcome: this.outcome() };
      const advice = record
        ? `, and ${record.gap}. Keep its state as plain data, or give it the functions save and restore.`
        : '. Have save return plain data.';
      throw new UsageError(`The environment cannot be saved, because ${error.message}${advice}`);
    }
  }

  restoreState(snapshot: State): void {
    const { rules, rng, difficulty } = this;
    const name = rules.id ?? 'an environment';
    const optional = OPTIONAL_ENTRIES.filter((key) => snapshot?.[key] !== undefined);
    const saved = new StateReader(name, snapshot, ['id', 'rng', 'state', ...optional]);
    if (saved.value('id') !== (rules.id ?? null)) {
      throw new UsageError(`Saved state of ${name} belongs to ${saved.value('id') ?? 'an environment without an id'}.`);
    }
    const levels = difficulty && new StateReader(name, saved.record('difficulty'), ['current', 'next']);
    const current = levels?.number('current', DIFFICULTY) ?? 1;
    const next = levels?.number('next', DIFFICULTY) ?? 1;
    const episode = optional.includes('episode') ? saved.array('episode', 'float64') : undefined;
    let state: Awaited<S> | undefined;
    if (optional.includes('outcome')) {
      if (difficulty) difficulty.next = current;
      state = this.replay(saved.array('episode', 'float64'), saved.number('outcome'));
    } else if (saved.value('state') !== null) {
      const unpacked = unpackUserState(saved.value('state'), rng);
      state = rules.restore ? rules.restore(unpacked as Saved) : (unpacked as Awaited<S>);
    }
    rng.restoreState(saved.record('rng'));
    (this.ownReplay?.record ?? this.record)?.load(episode);
    if (difficulty) Object.assign(difficulty, { current, next });
    this.state = state;
  }

  /** A hash of where the episode stands, for a replay to be checked against. */
  private outcome(): number | null {
    if (this.ownReplay) return this.ownReplay.record.outcome();
    return this.record ? fingerprint(wordsOfRng(this.rng), this.record.outcome()) : null;
  }

  /** Plays a saved episode again, and returns its state. If that fails, the instance is left without an episode. */
  private replay(episode: NdArray<'float64'>, outcome: number): Awaited<S> {
    const reader = new RecordReader(episode);
    let problem: string;
    try {
      const state = this.ownReplay ? this.ownReplay.replay(reader) : this.replayActions(reader);
      if (this.outcome() === outcome) return state as Awaited<S>;
      problem = 'It went differently this time.';
    } catch (error) {
      problem = `That failed: ${messageOf(error).replace(/\.?$/, '.')}`;
    }
    this.state = undefined;
    throw new UsageError(
      `The environment's state is not plain data, so its episode was replayed. ${problem} Unless the rules have ` +
        'changed, it depends on more than its rng and its actions, such as Math.random, the clock or an earlier episode.',
    );
  }

  private replayActions(reader: RecordReader): Awaited<S> | undefined {
    const refusePromise = (result: unknown): void => {
      if (!isPromise(result)) return;
      void quietly(result);
      throw new UsageError(IS_ASYNC);
    };
    reader.readRng(this.rng);
    refusePromise(this.reset());
    while (!reader.isAtEnd) refusePromise(this.step(reader.readAction(this.rules.action) as ActionOf<A>));
    return this.state;
  }

  private begin(state: Awaited<S>): ObservationOf<O> {
    if (typeof state !== 'object' || state === null) {
      throw new ValueProblem([], `reset returned ${describeValue(state)}; it must return an object for step to change`);
    }
    this.state = state;
    const observation = this.rules.observe(state, this.out);
    if (!this.hasBegun) this.record?.checkSharing(observation, state, this.rng);
    this.hasBegun = true;
    this.record?.see(observation);
    return observation;
  }

  private conclude(state: Awaited<S>, feedback: Feedback): StepResult<O> {
    const { result } = this;
    // Listing keys allocates, so it is done on the first step and on any that is already wrong.
    if (!this.hasStepped || typeof feedback?.terminated !== 'boolean') checkFeedback(feedback);
    this.hasStepped = true;
    result.reward = feedback.reward;
    result.terminated = feedback.terminated;
    result.truncated = feedback.truncated ?? false;
    result.info = feedback.info;
    result.observation = this.rules.observe(state, this.out);
    // A late answer belongs to an episode that a restore or a reset has replaced.
    if (state !== this.state) return result;
    this.record?.addReward(result.reward);
    this.record?.see(result.observation);
    return result;
  }

  /** Apart from `step`, where a closure would cost every call an allocation. */
  private async concludeLater(state: Awaited<S>, feedback: Promise<Feedback>): Promise<StepResult<O>> {
    if (this.record) this.record.gap = IS_ASYNC;
    return this.conclude(state, await feedback);
  }
}
