import type { EnvDefinition } from '@rl/envs';
import { KEYS, UsageError } from '@rl/tensor';
import type { Fields, Infer, NdArray, Rng, Spec, State, Stateful } from '@rl/tensor';
import type { StepPosition, TensorDict, Transition } from '@rl/tensor';
import { checkCount, checkNumber, checkOptions, leavesOf, statefulGroup, StateReader } from '@rl/tensor/internal';
import { Actor } from './actor.js';
import { BatchRecorder } from './batch-recorder.js';
import { EpisodeLog, type Episode } from './episode-log.js';
import type { Policy, PolicyOutput } from './policy.js';
import { randomPolicy } from './random-policy.js';

/** Options of {@link collector}. Steps are counted over all environments. */
export interface CollectorOptions<O extends Spec, A extends Spec, Out> {
  readonly env: EnvDefinition<O, A>;
  /** How many instances step together. Default 1. */
  readonly envs?: number;
  readonly policy: Policy<NoInfer<O>, Out>;
  /** The length of a batch's time axis. */
  readonly stepsPerEnv: number;
  /** Environment n draws from `rng.split('env', n)`, and its policy keys come from `rng.split('policy', n)`. */
  readonly rng: Rng;
  /** Iteration ends with the batch that reaches this many steps. Default: never. */
  readonly totalSteps?: number;
  /**
   * Until this many steps are collected, actions come from {@link randomPolicy}, the policy is not called, and its
   * other outputs are recorded as zeros. Default 0.
   */
  readonly randomSteps?: number;
}

/** The arrays of a collected batch: the transition, where it stands, and the policy's outputs besides the action. */
export type Collected<O extends Spec = Spec, A extends Spec = Spec, Out = PolicyOutput> = Transition<
  Infer<O>,
  Infer<A>
> &
  StepPosition &
  Omit<Out, 'action'>;

/**
 * A source of `[env, time]` batches, each of which continues where the one before stopped. Its saved state holds the
 * environments, generators and counters, but not the policy.
 *
 * @typeParam F - The arrays of a batch.
 */
export interface Collector<F = Collected> extends AsyncIterable<TensorDict<F>>, Stateful, Disposable {
  /** The steps collected so far, over all environments. */
  readonly steps: number;
  /**
   * Collects one batch, whatever `totalSteps` is. The batch belongs to the caller.
   *
   * @param into - An earlier batch to overwrite and return. Then only the end of an episode allocates.
   */
  collect(into?: TensorDict<F>): TensorDict<F>;
  /** The episodes that have ended since the last call, oldest first: the latest 10,000, or a batch's worth if more. */
  takeEpisodes(): Episode[];
  /** Closes the environments and ends iteration. It may be called twice. */
  close(): void;
}

const RESERVED_KEYS = [KEYS.observation, KEYS.next, KEYS.streamId, KEYS.episodeId, KEYS.stepCount, KEYS.isFirst];
const KEPT_EPISODES = 10_000;
/** Awaiting alone never lets timers, signals or a page's events run, so iteration pauses this often. */
const PAUSE_EVERY_MS = 100;

class SerialCollector<F> implements Collector<F> {
  steps = 0;
  private readonly warmUpPolicy: Policy<Spec, unknown>;
  private readonly extraOutputs: NdArray[];
  private readonly recorder: BatchRecorder;
  private readonly episodes: EpisodeLog;
  private readonly parts: Stateful;
  private closed = false;

  constructor(
    private readonly actor: Actor,
    private readonly policy: Policy<Spec, unknown>,
    private readonly stepsPerEnv: number,
    private readonly totalSteps: number,
    private readonly randomSteps: number,
  ) {
    const { envs, output, generators } = actor;
    const { observation, position, outcome, size } = envs;
    this.warmUpPolicy = randomPolicy(envs.definition.action);
    this.extraOutputs = leavesOf(output).flatMap(([path, array]) => (path[0] === KEYS.action ? [] : array));
    const after = { ...output, [KEYS.next]: outcome } as Fields;
    this.recorder = new BatchRecorder({ observation, ...position }, after, size, stepsPerEnv);
    this.episodes = new EpisodeLog(envs, Math.max(KEPT_EPISODES, size * stepsPerEnv));
    this.parts = statefulGroup('collector', { generators, episodes: this.episodes });
  }

  collect(into?: TensorDict<F>): TensorDict<F> {
    if (this.closed) throw new UsageError('collect: the collector is closed.');
    const { actor, recorder, episodes } = this;
    const batch = into ?? (recorder.allocate() as TensorDict<F>);
    const { before, after } = recorder.tracksOf(batch);
    if (this.steps < this.randomSteps) for (const { data } of this.extraOutputs) data.fill(0);
    for (let step = 0; step < this.stepsPerEnv; step++) {
      recorder.record(before, step);
      actor.step(this.steps < this.randomSteps ? this.warmUpPolicy : this.policy);
      recorder.record(after, step);
      this.steps += actor.envs.size;
      episodes.record(this.steps);
      actor.envs.resetFinished();
    }
    return batch;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<TensorDict<F>> {
    let pausedAt = performance.now();
    while (!this.closed && this.steps < this.totalSteps) {
      yield this.collect();
      if (performance.now() - pausedAt < PAUSE_EVERY_MS) continue;
      await new Promise((resume) => setTimeout(resume));
      pausedAt = performance.now();
    }
  }

  takeEpisodes(): Episode[] {
    return this.episodes.take();
  }

  saveState(): State {
    const { steps, stepsPerEnv, randomSteps } = this;
    return { steps, stepsPerEnv, randomSteps, envs: this.actor.envs.saveState(), ...this.parts.saveState() };
  }

  restoreState(state: State): void {
    const keys = ['steps', 'stepsPerEnv', 'randomSteps', 'envs', 'generators', 'episodes'];
    const saved = new StateReader('collector', state, keys);
    saved.expect('stepsPerEnv', this.stepsPerEnv);
    saved.expect('randomSteps', this.randomSteps);
    new StateReader('collector', saved.record('envs')).expect('size', this.actor.envs.size);
    const steps = saved.counter('steps');
    const before = this.parts.saveState();
    this.parts.restoreState({ generators: saved.record('generators'), episodes: saved.record('episodes') });
    // The environments stay outside the group, which would first save them: after a failure they cannot be saved.
    try {
      this.actor.envs.restoreState(saved.record('envs'));
    } catch (error) {
      this.parts.restoreState(before);
      throw error;
    }
    this.steps = steps;
  }

  close(): void {
    this.closed = true;
    this.actor.envs.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

/**
 * Runs a policy in a batch of environments on this thread. Finished environments are reset between steps, so a reset
 * never appears as a transition, and `next.observation` is always what the environment produced.
 *
 * @example
 * const env = builtInEnv('CartPole-v1');
 * const policy = randomPolicy(env.action);
 * using batches = collector({ env, envs: 4, policy, stepsPerEnv: 128, totalSteps: 10_240, rng: new Rng(0) });
 * for await (const batch of batches) console.log(batch.fields.next.reward.shape); // [4, 128, 1]
 */
export function collector<O extends Spec, A extends Spec, Out = PolicyOutput>(
  options: CollectorOptions<O, A, Out>,
): Collector<Collected<O, A, Out>> {
  checkOptions('collector', options, ['env', 'envs', 'policy', 'stepsPerEnv', 'rng', 'totalSteps', 'randomSteps']);
  const { env, policy, rng, totalSteps = Infinity } = options;
  const envs = checkCount('collector', 'envs', options.envs ?? 1);
  const stepsPerEnv = checkCount('collector', 'stepsPerEnv', options.stepsPerEnv);
  const randomSteps = checkNumber('collector', 'randomSteps', options.randomSteps ?? 0, { min: 0, integer: true });
  if (totalSteps !== Infinity) checkNumber('collector', 'totalSteps', totalSteps, { min: 0, integer: true });
  const reserved = RESERVED_KEYS.find((key) => policy?.output?.entries?.[key] !== undefined);
  if (reserved !== undefined) {
    throw new UsageError(`collector: the policy's output "${reserved}" is a key that the collector writes; rename it.`);
  }
  const actor = new Actor('collector', env, policy, envs, rng);
  return new SerialCollector(actor, policy, stepsPerEnv, totalSteps, randomSteps);
}
