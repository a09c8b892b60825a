import type * as tf from '@tensorflow/tfjs-core';
import type { Collected, Episode } from '@rl/collectors';
import type { ResumableSource } from '@rl/collectors/internal';
import type { Awaitable, EnvDefinition } from '@rl/envs';
import { isPromise } from '@rl/envs/internal';
import type { LossResult } from '@rl/objectives';
import type { AsArrays } from '@rl/runtime';
import type { NdArray, Rng, State, Stateful, TensorDict } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Acting } from '../agents/acting.js';
import type { Agents } from '../agents/agents.js';
import type { Group } from '../agents/group.js';
import type { Predictor } from '../agents/predictions.js';
import type { PartRegistry } from '../model/registry.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import type { Recorded } from './recorded.js';
import type { RemoteCollector, RemoteRequest } from './remote.js';
import type { RatingPoint } from './search/rating.js';

type Result = AsArrays<LossResult>;

/** What a run gives its loop. */
export interface LoopContext {
  readonly agents: Agents;
  readonly parts: PartRegistry;
  readonly rng: Rng;
  readonly steps: number;
  readonly shards?: number;
  readonly workers: number;
  readonly workerTimeout?: number;
  /** For a run whose actors are on other machines: makes their collector. */
  readonly openRemote?: (request: Omit<RemoteRequest, 'env' | 'unitActions'>) => RemoteCollector;
  /** For a run that raises the environment's difficulty. Its source follows it, and shows it the episodes. */
  readonly curriculum?: { readonly difficulty: number; add(episodes: readonly Episode[], streams: number): void };
  /** Only if each iteration is to be one compiled call: the tensor environment, with its actions in its own units. */
  readonly tensorEnv?: EnvDefinition;
  /** What the offline loop learns from, with its actions in [−1, 1]. */
  readonly dataset?: Recorded;
}

/** What a checkpoint needs of the part that collects. */
export type StepSource = Pick<
  ResumableSource,
  'ready' | 'activity' | 'inexact' | 'abandon' | 'saveState' | 'restoreState'
>;

/** A run's recent return and `info` are those of so many episodes. */
export const RECENT_EPISODES = 20;

/** The episodes that ended in one batch of tensor environments. */
export type EndedEpisodes = {
  /** `[time, envs]`: the return of each where it ends, and NaN elsewhere. */
  readonly returns: tf.Tensor;
  /** Each total of the `info` of the last {@link RECENT_EPISODES}, latest first. It is NaN if there was none. */
  readonly info: Readonly<Record<string, tf.Tensor>>;
};

/** What comes back from a round that is one compiled call. */
export interface IterationResult {
  /** What the last update returned. */
  readonly last: LossResult;
  readonly episodes: EndedEpisodes;
}

/** The parts of a round that is one compiled call. */
export interface Iteration {
  /** What is compiled. All that depends on the seed is in variables. */
  body(): IterationResult;
  /**
   * Makes the call, and counts its steps, updates and episodes. It keeps the result until the next one. If the call throws,
   * this throws what the run should: the environment's fault, or which update failed.
   */
  finish(call: () => AsArrays<IterationResult>): void;
}

/** A training loop, one round at a time. Its state is in the run's parts, and in its source. */
export interface Loop {
  /** Steps so far, over all environments. */
  steps(): number;
  /** Optimizer steps so far. */
  updates(): number;
  /** What the last update returned. */
  latest(): Result | undefined;
  /** What must be done once, before the first round. */
  start?(signal?: AbortSignal): Promise<void>;
  /** Collects one batch and learns from it. It returns a promise only if it has to wait for the batch. */
  round(): Awaitable<void>;
  /** Only if a round is one compiled call. */
  readonly iteration?: Iteration;
  /** What is left to do after the last round. It changes no weight, and may be called twice. */
  finish?(): Awaitable<void>;
  takeEpisodes(): Episode[];
  /** Where the steps come from, unless it is offline. */
  readonly source?: StepSource;
  /** The policy that takes its likeliest or most valued action. Like the next, it has its actions in [−1, 1]. */
  readonly greedy: Acting;
  /** The policy that draws its actions, as it does in training at this moment. Absent if it never does. */
  readonly sampling?: Acting;
  readonly predictors: readonly Predictor[];
  /** Only if `greedy` also gives what a search reads. */
  search?(): TrainedPolicy['search'];
  /** Only where several players search: the run's strength so far. */
  ratings?(): readonly RatingPoint[];
}

/** What the last update of each group returned, as one result. Among several groups, names start with the group's. */
export function joinResults(groups: readonly Group[], trainers: readonly { latest?: Result }[]): Result | undefined {
  const results = trainers.map(({ latest }) => latest);
  if (groups.length === 1 || !results.some(Boolean)) return results[0];
  const joined = (key: 'losses' | 'metrics'): Record<string, NdArray> =>
    Object.fromEntries(
      results.flatMap((result, i) =>
        Object.entries(result?.[key] ?? {}).map(([name, x]) => [`${groups[i].name}.${name}`, x]),
      ),
    );
  return { losses: joined('losses'), metrics: joined('metrics') };
}

/** The part of a loop that collects: each round refills one batch, and gives it to `learn`. */
export function collectingRounds(
  source: ResumableSource,
  learn: (batch: TensorDict<Collected>) => void,
): Pick<Loop, 'source' | 'steps' | 'round' | 'takeEpisodes'> {
  let batch: TensorDict<Collected> | undefined;
  const keepAndLearn = (filled: TensorDict<Collected>): void => learn((batch = filled));
  return {
    source,
    steps: () => source.steps,
    takeEpisodes: () => source.takeEpisodes(),
    round() {
      const next = source.nextBatch(batch);
      return isPromise(next) ? next.then(keepAndLearn) : keepAndLearn(next);
    },
  };
}

/** The steps that a run really takes: whole rounds, until there are at least `steps`. */
export function stepsInRounds(steps: number, { envs, stepsPerEnv }: { envs: number; stepsPerEnv: number }): number {
  return Math.ceil(steps / (envs * stepsPerEnv)) * envs * stepsPerEnv;
}

/** How many updates a loop has made. */
export class UpdateCount implements Stateful {
  value = 0;

  saveState(): State {
    return { value: this.value };
  }

  restoreState(state: State): void {
    this.value = new StateReader('the update count', state, ['value']).counter('value');
  }
}
