import * as tf from '@tensorflow/tfjs-core';
import { rescaleActions, RunningMoments, type Awaitable, type EnvDefinition } from '@rl/envs';
import { isPromise } from '@rl/envs/internal';
import { asNetwork, ensemble, mlp, observationEncoder, targetNetwork } from '@rl/nn';
import type {
  Activation,
  Ensemble,
  MlpOptions,
  Network,
  NetworkLike,
  ObservationEncoder,
  PolicyFunction,
  PolicyTensors,
} from '@rl/nn';
import { actionMaskOf } from '@rl/nn/internal';
import type { LossResult } from '@rl/objectives';
import type { Tensors } from '@rl/runtime';
import { KEYS, type LeafSpec, type NdArray, type Rng, type SaveOptions, type State, type Stateful } from '@rl/tensor';
import { entryAt, statefulGroup } from '@rl/tensor/internal';
import type { ResumableSource } from './loops/resumable-source.js';
import { maskSpecOf, onFeatures } from './masks.js';
import { inUnitActions, type Recorded } from './recorded.js';
import { learner, type Learner, type LearnerOptions } from './learner.js';
import { activation, callable, flag, orNull, widths, type SettingsOf } from './settings.js';

/** What an algorithm asks a {@link NetworkOptions.network} function for. */
export interface NetworkRequest {
  /** What the network is for, such as `actor` or `critic`. */
  readonly role: string;
  /** The length of an input row: the flattened observation, followed by the action for a critic of actions. */
  readonly inputs: number;
  readonly outputs: number;
  /** Draw the first weights from it, and the run stays reproducible. */
  readonly rng: Rng;
}

/** The options about networks that every algorithm has. `rl algorithms NAME` prints the defaults. */
export interface NetworkOptions {
  /** The width of each hidden layer. */
  readonly hidden?: readonly number[];
  readonly activation?: Activation;
  /** Standardise observations by running statistics, which become part of the policy. */
  readonly normalizeObservation?: boolean;
  /** Builds each network in place of the built-in MLP. What it returns is trained in place, and stays yours. */
  readonly network?: ((request: NetworkRequest) => NetworkLike) | null;
}

export const NETWORK_SETTINGS: SettingsOf<NetworkOptions> = {
  hidden: [[64, 64], widths],
  activation: ['relu', activation],
  normalizeObservation: [false, flag],
  network: [null, orNull(callable)],
};

/** What a run is made of, before an algorithm has added its own parts. */
export interface RunContext {
  readonly env: EnvDefinition;
  readonly steps: number;
  readonly rng: Rng;
  readonly dataset?: Recorded;
  readonly workers?: number;
  readonly workerTimeout?: number;
}

type NetworkShape = Pick<MlpOptions, 'outputs' | 'initializer' | 'noise' | 'normalization'> & { extraInputs?: number };
type Encodable = { observation: Tensors; action: tf.Tensor; next?: { observation: Tensors } };
type Part = Partial<Stateful> & { readonly compileSeconds?: number; close?(): Awaitable<void> };

/** The parts of one run. It makes those that all algorithms need, and saves and closes everything as one. */
export class Setup {
  /** The environment with its actions in [−1, 1]. */
  readonly env: EnvDefinition;
  readonly action: LeafSpec;
  readonly steps: number;
  readonly rng: Rng;
  readonly workers: number;
  readonly workerTimeout?: number;
  /** For an offline algorithm: what it learns from, with its actions in [−1, 1]. */
  readonly dataset?: Recorded;
  /** The length of a flat continuous action, or the number of choices. */
  readonly actionSize: number;
  readonly parts = new Map<string, Part>();
  /** Where the steps come from, unless the algorithm is offline. */
  source?: ResumableSource;
  private readonly encoder: ObservationEncoder;
  private readonly isMasked: boolean;
  private readonly moments: RunningMoments[];

  constructor(
    context: RunContext,
    private readonly options: Required<NetworkOptions>,
  ) {
    ({ steps: this.steps, rng: this.rng, workers: this.workers = 0, workerTimeout: this.workerTimeout } = context);
    this.dataset = context.dataset && inUnitActions(context.dataset, context.env);
    this.env = rescaleActions(context.env);
    this.action = this.env.action as LeafSpec;
    this.actionSize = this.action.kind === 'categorical' ? this.action.count : this.action.size;
    this.isMasked = maskSpecOf(this.env) !== undefined;
    this.encoder = this.own(
      'encoder',
      observationEncoder(this.env.observation, { normalize: options.normalizeObservation }),
    );
    this.moments = this.encoder.normalized.map(({ spec }, i) =>
      this.own(`moments${i}`, new RunningMoments(spec.shape)),
    );
  }

  /** Adds a part to what is saved and closed. */
  own<T extends object>(name: string, part: T): T {
    this.parts.set(name, part);
    return part;
  }

  /** Adds the collector, whose state may be on other threads. */
  ownSource(source: ResumableSource): ResumableSource {
    return (this.source = source);
  }

  /** A network on the encoded observation and `extraInputs` more values: the user's, or else an MLP. */
  network(role: string, { extraInputs = 0, outputs, ...layers }: NetworkShape, number = 0): Network {
    const { hidden, activation, network: custom } = this.options;
    const request = { inputs: this.encoder.size + extraInputs, outputs, rng: this.rng.split(role, number) };
    const network = custom
      ? { ...asNetwork(custom({ role, ...request })), close() {} }
      : mlp({ ...request, ...layers, hidden, activation });
    return this.own(`${role}${number}`, this.isMasked ? onFeatures(network) : network);
  }

  /** Critics of continuous actions, or for discrete ones critics with one output for each. */
  critics(count: number, layers: Omit<NetworkShape, 'outputs'> = {}): Ensemble {
    const shape =
      this.action.kind === 'categorical' ? { outputs: this.actionSize } : { extraInputs: this.actionSize, outputs: 1 };
    return ensemble(Array.from({ length: count }, (_, i) => this.network('critic', { ...shape, ...layers }, i)));
  }

  /** A target network of `online`. */
  target<N extends Network<unknown>>(name: string, online: N): N {
    return this.own(`${name}Target`, targetNetwork(online) as N);
  }

  /** An observation as the run's networks, losses and policies take it: flat, and beside its action mask if it has one. */
  encoded(observation: Tensors): Tensors {
    const features = this.encoder.apply(observation);
    return this.isMasked ? { features, [KEYS.actionMask]: actionMaskOf(observation)! } : features;
  }

  /** A batch as the losses take it: with encoded observations, and flat continuous actions. */
  private encode<B extends Encodable>(batch: B): B {
    const { observation, action, next } = batch;
    const flat = this.action.kind === 'categorical' ? action : tf.reshape(action, [action.shape[0], this.actionSize]);
    const encodedNext = next && { next: { ...next, observation: this.encoded(next.observation) } };
    return { ...batch, observation: this.encoded(observation), action: flat, ...encodedNext };
  }

  /** A learner whose loss gets encoded batches. Its optimizers and updates become parts of the run. */
  learner<Batch extends Encodable>(
    options: Omit<LearnerOptions<Batch, LossResult>, 'rng'>,
  ): Learner<never, LossResult> {
    const stages = [options, options.delayed].flatMap((stage) => [
      ...(stage?.optimizers ?? []),
      ...(stage?.after ?? []),
    ]);
    stages.forEach((part, i) => this.own(`update${i}`, part));
    const loss: typeof options.loss = (batch, ...rest) => options.loss(this.encode(batch), ...rest);
    return this.own('learner', learner({ ...options, loss, rng: this.rng.split('learner') }));
  }

  /** A policy on encoded observations and flat actions, as one on the environment's. */
  decode(policy: PolicyFunction): PolicyFunction {
    return (input: PolicyTensors) => {
      const output = policy({ ...input, observation: this.encoded(input.observation) });
      return { ...output, action: tf.reshape(output.action, [-1, ...this.action.shape]) };
    };
  }

  /** Merges a batch's observations into the statistics. Call it once the batch has been used. */
  observe(observation: unknown): void {
    this.encoder.normalized.forEach(({ path }, i) => {
      this.moments[i].update(entryAt(observation, path) as NdArray);
      this.encoder.setMoments(path, this.moments[i]);
    });
  }

  get compileSeconds(): number {
    return [...this.parts.values()].reduce((sum, part) => sum + (part.compileSeconds ?? 0), 0);
  }

  /** It returns a promise only if the run has workers. */
  saveState(options?: SaveOptions): Awaitable<State> {
    const state = this.group().saveState(options);
    const saved = this.source?.saveState() ?? null;
    return isPromise(saved) ? saved.then((source) => ({ ...state, source })) : { ...state, source: saved };
  }

  /** It returns a promise only if the run has workers, or its episodes have to start again. */
  restoreState({ source, ...own }: State): Awaitable<void> {
    this.group().restoreState(own);
    return this.source?.restoreState(source as State);
  }

  /** Everything on this thread is freed at once. The promise is for workers, and environments that close slowly. */
  async close(): Promise<void> {
    await Promise.all([this.source, ...[...this.parts.values()].reverse()].map((part) => part?.close?.()));
  }

  private group(): Stateful {
    return statefulGroup(
      'a run',
      Object.fromEntries([...this.parts].filter(([, part]) => part.saveState)) as Record<string, Stateful>,
    );
  }
}
