import type { Awaitable } from '@rl/envs';
import { RowCopier, SerialBatch } from '@rl/envs/internal';
import { KEYS, type CompositeSpec, type Fields, type Spec, type TensorDict, type TypedArray } from '@rl/tensor';
import { leavesOf } from '@rl/tensor/internal';
import type { Actor } from './actor.js';
import { BatchFormat } from './batch-format.js';
import { EpisodeLog } from './episode-log.js';
import type { Policy } from './policy.js';
import { continuePositions, type PositionData } from './positions.js';
import { randomPolicy } from './random-policy.js';

/** Options of {@link Stepper}. */
export interface StepperOptions {
  readonly spec: CompositeSpec;
  readonly stepsPerEnv: number;
  readonly randomSteps: number;
  /** What one step adds to the count: the number of environments that step together, on all threads. */
  readonly stride: number;
  /** More arrays to record, with a row for each environment. */
  readonly more?: Fields;
  /** Called after every step. */
  readonly pulse?: () => void;
}

/** When a live array is copied: ahead of a step that overwrites it, after a step, or only ahead of a batch's first. */
type Moment = 'before' | 'after' | 'first';

/** What copies the live arrays into one batch. */
interface Copiers extends Record<Moment, RowCopier> {
  /** If only the first step's are copied. */
  readonly positions?: PositionData;
}

/** The loop of every collector: act, step, record, reset. It stays synchronous until an environment is not. */
export class Stepper {
  steps = 0;
  readonly episodes: EpisodeLog;
  private readonly format: BatchFormat;
  private readonly warmUpPolicy: Policy<Spec, unknown>;
  /** The count at which the policy first acts. */
  private readonly warmUpEnd: number;
  private readonly extraOutputs: TypedArray[];
  private readonly live: TypedArray[];
  private readonly moments: Moment[];
  private readonly known = new WeakMap<object, Copiers>();

  constructor(
    private readonly actor: Actor,
    private readonly policy: Policy<Spec, unknown>,
    private readonly options: StepperOptions,
  ) {
    const { envs, input, output } = actor;
    const { spec, stepsPerEnv, randomSteps, stride, more } = options;
    this.format = new BatchFormat(spec, [envs.size, stepsPerEnv]);
    this.episodes = new EpisodeLog(envs, envs.size * stepsPerEnv);
    this.warmUpPolicy = randomPolicy(envs.definition.action);
    this.warmUpEnd = Math.ceil(randomSteps / stride) * stride;
    this.extraOutputs = leavesOf(output).flatMap(([[key], { data }]) => (key === KEYS.action ? [] : [data]));
    const { observation, recurrentState } = input;
    const before = { observation, ...envs.position, ...more, ...(recurrentState && { recurrentState }) };
    this.live = this.format.arraysIn({ ...output, [KEYS.next]: envs.outcome, ...before });
    // Any other batch of environments may count its steps in a way of its own.
    const once = envs instanceof SerialBatch && stepsPerEnv > 1 ? envs.position : {};
    this.moments = this.format.leaves.map(([[key]]) =>
      Object.hasOwn(once, key) ? 'first' : Object.hasOwn(before, key) ? 'before' : 'after',
    );
  }

  /** Collects into a batch, or else a new one. Returns a promise only if something has to be waited for. */
  collect<F>(into?: TensorDict<F>): Awaitable<TensorDict<F>> {
    if (into !== undefined) return this.fill(into, this.known.get(into) ?? this.learn(into));
    const [batch, arrays] = this.format.allocate<F>();
    return this.fill(batch, this.copiersTo(arrays));
  }

  private fill<B>(batch: B, copiers: Copiers): Awaitable<B> {
    if (this.steps < this.warmUpEnd) for (const data of this.extraOutputs) data.fill(0);
    copiers.first.copy(0);
    for (let step = 0; step < this.options.stepsPerEnv; step++) {
      const stepping = this.begin(copiers, step);
      if (stepping) return this.fillRest(batch, copiers, step, stepping);
      const resetting = this.end(copiers, step);
      if (resetting) return this.fillRest(batch, copiers, step + 1, undefined, resetting);
    }
    this.complete(copiers);
    return batch;
  }

  /** Goes on from a step that has begun, or from the resets ahead of one. */
  private async fillRest<B>(
    batch: B,
    copiers: Copiers,
    from: number,
    stepping?: Promise<unknown>,
    resetting?: Promise<void>,
  ): Promise<B> {
    await resetting;
    for (let step = from; step < this.options.stepsPerEnv; step++) {
      await (step === from && stepping ? stepping : this.begin(copiers, step));
      await this.end(copiers, step);
    }
    this.complete(copiers);
    return batch;
  }

  private begin({ before }: Copiers, step: number): Promise<unknown> | undefined {
    const policySteps = this.steps - this.warmUpEnd;
    before.copy(step);
    return this.actor.step(policySteps < 0 ? this.warmUpPolicy : this.policy, policySteps);
  }

  private end({ after }: Copiers, step: number): Awaitable<void> {
    after.copy(step);
    this.steps += this.options.stride;
    this.episodes.record(this.steps);
    this.options.pulse?.();
    return this.actor.envs.resetFinished();
  }

  private complete({ positions }: Copiers): void {
    if (positions) continuePositions(positions, this.options.stepsPerEnv);
  }

  private learn(batch: TensorDict<unknown>): Copiers {
    const copiers = this.copiersTo(this.format.arraysOf(batch));
    this.known.set(batch, copiers);
    return copiers;
  }

  private copiersTo(arrays: readonly TypedArray[]): Copiers {
    const pairs = arrays.map((to, i) => ({ from: this.live[i], to }));
    const [envs, time] = this.format.batchShape;
    const copierFor = (moment: Moment): RowCopier => {
      const chosen = pairs.filter((_, i) => this.moments[i] === moment);
      return new RowCopier(chosen, envs, time);
    };
    const positions = this.moments.includes('first') ? this.positionsIn(arrays) : undefined;
    return { before: copierFor('before'), after: copierFor('after'), first: copierFor('first'), positions };
  }

  private positionsIn(arrays: readonly TypedArray[]): PositionData {
    const { position, outcome } = this.actor.envs;
    const live = Object.entries({ ...position, done: outcome.done });
    return Object.fromEntries(live.map(([key, { data }]) => [key, arrays[this.live.indexOf(data)]])) as PositionData;
  }
}
