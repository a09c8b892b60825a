import type { Awaitable } from '@rl/envs';
import { isPromise, quietly, SerialBatch } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import type { CompositeSpec, Spec, State, Stateful, TensorDict } from '@rl/tensor';
import { statefulGroup, StateReader } from '@rl/tensor/internal';
import { Actor, checkPolicy } from './actor.js';
import { stepSpec } from './batch-format.js';
import { batchesOf, COLLECTING_OPTIONS } from './collector.js';
import type { Collected, CollectingOptions, Collector } from './collector.js';
import type { Episode } from './episode-log.js';
import { parseWithEnv, POLICY } from './options.js';
import type { Policy, PolicyOutput } from './policy.js';
import { Stepper, type StepperOptions } from './stepper.js';

/** Options of {@link collector}. */
export interface CollectorOptions<O extends Spec, A extends Spec, Out> extends CollectingOptions<O, A> {
  readonly policy: Policy<NoInfer<O>, Out>;
}

const OPTIONS = { ...COLLECTING_OPTIONS, policy: POLICY };

/** A collector on this thread. Its saved state holds the environments, generators and counters, but not the policy. */
export interface LocalCollector<F = Collected> extends Collector<F>, Stateful, Disposable {
  /** `nextBatch` for environments that return no promise. Given `into`, only the end of an episode allocates. */
  collect(into?: TensorDict<F>): TensorDict<F>;
  /** For an environment with a `successReturn`: the difficulty, from 0 to 1, of the episodes that begin in later batches. */
  setDifficulty(difficulty: number): void;
}

export class SerialCollector<F> implements LocalCollector<F> {
  readonly spec: CompositeSpec;
  readonly ready: Promise<void>;
  readonly stepper: Stepper;
  private readonly parts: Stateful;
  private starting: boolean;
  private filling = false;
  private closed = false;

  constructor(
    private readonly envs: SerialBatch,
    actor: Actor,
    policy: Policy<Spec, unknown>,
    private readonly options: StepperOptions & { readonly totalSteps: number },
  ) {
    this.spec = options.spec;
    this.stepper = new Stepper(actor, policy, options);
    this.parts = statefulGroup('collector', { actor: actor.state, episodes: this.stepper.episodes });
    this.starting = envs.ready !== undefined;
    this.ready = quietly(Promise.resolve(envs.ready).then(() => void (this.starting = false)));
  }

  get steps(): number {
    return this.stepper.steps;
  }

  collect(into?: TensorDict<F>): TensorDict<F> {
    if (this.starting) throw new UsageError('collect: reset returned a promise; use nextBatch() or for await.');
    return this.fill(into, false) as TensorDict<F>;
  }

  nextBatch(into?: TensorDict<F>): Awaitable<TensorDict<F>> {
    return this.starting ? this.onceReady(into) : this.fill(into, true);
  }

  [Symbol.asyncIterator](): AsyncIterator<TensorDict<F>> {
    return batchesOf(this, this.options.totalSteps, () => this.closed);
  }

  takeEpisodes(): Episode[] {
    return this.stepper.episodes.finished.take();
  }

  setDifficulty(difficulty: number): void {
    this.envs.setDifficulty(difficulty);
  }

  saveState(): State {
    const { stepsPerEnv, randomSteps } = this.options;
    return { steps: this.steps, stepsPerEnv, randomSteps, envs: this.envs.saveState(), ...this.parts.saveState() };
  }

  restoreState(state: State): void {
    const keys = ['steps', 'stepsPerEnv', 'randomSteps', 'envs', 'actor', 'episodes'];
    const saved = new StateReader('collector', state, keys);
    saved.expect('stepsPerEnv', this.options.stepsPerEnv);
    saved.expect('randomSteps', this.options.randomSteps);
    new StateReader('collector', saved.record('envs')).expect('size', this.envs.size);
    const steps = saved.counter('steps');
    const before = this.parts.saveState();
    this.parts.restoreState({ actor: saved.record('actor'), episodes: saved.record('episodes') });
    // The environments stay outside the group, which would first save them: after a failure they cannot be saved.
    try {
      this.envs.restoreState(saved.record('envs'));
    } catch (error) {
      this.parts.restoreState(before);
      throw error;
    }
    this.stepper.steps = steps;
  }

  close(): Awaitable<void> {
    this.closed = true;
    return this.envs.close();
  }

  [Symbol.dispose](): void {
    void this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  private fill(into: TensorDict<F> | undefined, mayWait: boolean): Awaitable<TensorDict<F>> {
    if (this.closed) throw new UsageError('collect: the collector is closed.');
    if (this.filling) throw new UsageError('nextBatch: await the earlier batch first.');
    this.envs.mayWait = mayWait;
    const batch = this.stepper.collect(into);
    return isPromise(batch) ? this.exclusively(batch) : batch;
  }

  private exclusively<T>(filling: Promise<T>): Promise<T> {
    this.filling = true;
    return filling.finally(() => (this.filling = false));
  }

  private async onceReady(into?: TensorDict<F>): Promise<TensorDict<F>> {
    await this.ready;
    return this.fill(into, true);
  }
}

/**
 * Runs a policy in a batch of environments on this thread. Finished environments are reset between steps, so a reset
 * is never a transition, and `next.observation` is always what the environment produced.
 *
 * @example
 * using batches = collector({ env, envs: 4, policy, stepsPerEnv: 128, totalSteps: 10_240, rng: new Rng(0) });
 * for await (const batch of batches) console.log(batch.fields.next.reward.shape); // [4, 128, 1]
 */
export function collector<O extends Spec, A extends Spec, Out = PolicyOutput>(
  options: CollectorOptions<O, A, Out>,
): LocalCollector<Collected<O, A, Out>> {
  const where = 'collector';
  const { env, envs: size, rng, earlierSteps, policy, ...settings } = parseWithEnv(where, OPTIONS, options);
  checkPolicy(where, policy, env.action);
  const spec = stepSpec(where, env, policy.output);
  const envs = new SerialBatch(env, { size, rng, firstStream: 0, mayWait: true });
  const actor = new Actor(envs, policy.output, rng);
  const made = new SerialCollector<Collected<O, A, Out>>(envs, actor, policy, { ...settings, spec, stride: size });
  made.stepper.steps = earlierSteps;
  return made;
}
