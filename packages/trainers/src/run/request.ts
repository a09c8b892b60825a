import type { EnvDefinition } from '@rl/envs';
import type { Algorithm } from '../algorithm/define.js';
import type { Recorded } from '../loops/recorded.js';
import type { Remote } from '../loops/remote.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import type { RunConfig, SelfPlayOptions } from './summary.js';

/** A run to start from. An `Agent` is one, and so is what `loadRun` gives. */
export interface EarlierRun {
  readonly config: RunConfig;
  readonly policy: TrainedPolicy;
}

/** What decides a run. */
export interface RunRequest {
  readonly algorithm: Algorithm;
  readonly env: EnvDefinition;
  /** What an offline algorithm learns from. `env` then gives the specs and serves the evaluation. */
  readonly dataset?: Recorded;
  /**
   * Steps over all environments, in whole batches; offline, updates. Default: the preset's, or else the algorithm's. With
   * `minutes`, the default is no limit.
   */
  readonly steps?: number;
  /** The time to train for, counted across resumes. The schedules follow it, so a seed does not repeat the run. */
  readonly minutes?: number;
  /**
   * Ends the run at the first log entry whose `evaluation.returnMean` reaches this. Without `evaluation`, that is the mean
   * return of the last 20 training episodes.
   */
  readonly stopAtReturn?: number;
  /**
   * Once the training return has risen and then stopped rising, the schedules run to their ends over a fifth more steps,
   * and the run ends. `steps` is then a cap. Default: on if the run chooses its algorithm and is given no other budget.
   */
  readonly stopAtPlateau?: boolean;
  /**
   * Starts from an earlier run's weights and observation statistics, and takes over its network settings unless they are
   * given. With the same algorithm, that goes for its critics and all its options too. The specs must be the same.
   *
   * With no `algorithm`, it takes over the earlier one and its budget, unless that was offline. A continuous policy of
   * another algorithm starts with a standard deviation of at least a tenth of the action's range.
   */
  readonly from?: EarlierRun;
  /** Only for an environment with a `successReturn`: false trains at full difficulty from the start. Default true. */
  readonly curriculum?: boolean;
  /** Every random draw of the run derives from it. Default 0. */
  readonly seed?: number;
  /** The episodes of the final evaluation. Default 100. */
  readonly episodes?: number;
  /**
   * Whether the trained policy takes its likeliest action (`greedy`) or draws one as it did in training (`sample`).
   * Default `auto`: the run lets both play, and samples only if that is better by half a standard error. Each scheduled
   * evaluation and each checkpoint compares them again. `td3-bc` and `discrete-cql` never sample, `decision-transformer`
   * samples only discrete actions, and `alphazero` only if it is asked to.
   */
  readonly actions?: RunConfig['actions'];
  /**
   * The threads that step the environments, which then need a `source`. Each takes whole environments, so at most the
   * option `envs` are used, and the weights do not depend on their number. Default 0: this thread does it, and on-policy
   * a tensor environment then draws other random numbers. IMPALA's workers are instead asynchronous, with `envs` each, and
   * default to 2 for an ordinary environment that has a `source`, where there are workers. Those of `alphazero` play
   * while this thread learns, and default to one for each thread, with at least 8 of the `envs` each.
   */
  readonly workers?: number;
  /** The seconds that a worker may take over one step before it counts as hung. Default 60. */
  readonly workerTimeout?: number;
  /**
   * Collects on other machines, for IMPALA and the off-policy algorithms. Each actor is asynchronous, and has `envs` environments.
   *
   * @example
   * remote: (request) => redisCollector({ ...request, url, envName: 'CartPole-v1' })
   */
  readonly remote?: Remote;
  /** Only for a game of `defineGame`, which is always learned by self-play: what to change of its defaults. */
  readonly selfPlay?: SelfPlayOptions;
  /**
   * The threads that each take a shard of every minibatch, on `native` or `wasm`. It pays for large batches and networks,
   * and changes the weights only by rounding. Default 1.
   */
  readonly shards?: number;
}
