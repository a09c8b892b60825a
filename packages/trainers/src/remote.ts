import type { WorkerCollector } from '@rl/collectors';
import type { Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { UsageError, type Rng, type Stateful } from '@rl/tensor';
import type { Recipe } from './algorithm.js';
import { RECIPES } from './catalog.js';
import type { RunRequest } from './plan.js';

/** What a run asks its {@link Remote} for. They are options of `redisCollector` in `@rl/distributed`. */
export interface RemoteRequest {
  readonly env: EnvDefinition;
  /** The program acts in [−1, 1], so actors must run `rescaleActions(env)`. */
  readonly unitActions: true;
  readonly program: Program;
  /** The environments of each actor. Actor n must have the stream ids from n × `envs`. */
  readonly envs: number;
  readonly stepsPerEnv: number;
  readonly randomSteps?: number;
  readonly earlierSteps: number;
  readonly rng: Rng;
}

/** What a run uses of a collector whose actors are elsewhere. */
export type RemoteCollector = Stateful &
  Pick<WorkerCollector, 'steps' | 'setWeights' | 'nextBatch' | 'takeEpisodes' | 'close'>;

/**
 * Makes the collector of a run whose actors run free on other machines. The run closes it, perhaps twice. A
 * batch that is awaited then must never come, and `saveState` must still work.
 */
export type Remote = (request: RemoteRequest) => RemoteCollector;

/** Each batch is a message and a snapshot of the weights, which single steps would not be worth. */
const LEAST_STEPS_PER_ENV = 32;

const replays = ({ offline, settings }: Recipe): boolean => !offline && 'bufferSize' in settings;
const allowsOldWeights = (recipe: Recipe): boolean => recipe.freeRunning || replays(recipe);

/** Throws unless the run can learn from remote actors. */
export function checkRemote(recipe: Recipe, { remote, workers, workerTimeout }: RunRequest): void {
  if (typeof remote !== 'function') throw new UsageError('train: remote must be a function that makes a collector.');
  if (!allowsOldWeights(recipe)) {
    const why = recipe.offline
      ? 'it collects no steps'
      : 'it needs steps from its present weights, and theirs are always a few updates old';
    const able = RECIPES.filter(allowsOldWeights).map(({ name }) => name);
    throw new UsageError(`${recipe.name} cannot use remote workers: ${why}. These can: ${able.join(', ')}.`);
  }
  if (workers)
    throw new UsageError('A run with remote workers has no threads of its own to collect on. Remove workers.');
  if (workerTimeout !== undefined) throw new UsageError('train: give workerTimeout to the remote collector instead.');
}

/** What a run with remote actors changes of its preset and its algorithm's defaults. */
export function remoteDefaults(recipe: Recipe, usual: Readonly<Record<string, unknown>>): Record<string, number> {
  return replays(recipe) ? { stepsPerEnv: Math.max(usual.stepsPerEnv as number, LEAST_STEPS_PER_ENV) } : {};
}
