import { sha256 } from '@noble/hashes/sha2.js';
import { evaluate, programPolicy, type Policy } from '@rl/collectors';
import type { CompiledRuntimeName, Program } from '@rl/compiler';
import { graphOf } from '@rl/compiler/internal';
import type { EnvDefinition } from '@rl/envs';
import { fitsObservation } from '@rl/envs/internal';
import { Rng, sameSpec, UsageError } from '@rl/tensor';
import { bytesOf, checkOptions } from '@rl/tensor/internal';
import { blameEmptyMask } from './failures.js';
import { canBeWon, GameTally } from './game-tally.js';
import type { TrainedPolicy } from './trained-policy.js';

/** How a trained policy acts: `greedy` takes the likeliest or most valued action, and `sample` draws one as in training. */
export type ActionMode = 'greedy' | 'sample';

/** How well a policy does, and which policy that is. */
export interface Score {
  readonly returnMean: number;
  readonly returnStd: number;
  /** The mean number of steps in an episode. Runs of release 0.1.0 have none. */
  readonly lengthMean?: number;
  /** With many agents: the mean return of each group's agents. `returnMean` is that of all agents. */
  readonly groupReturns?: Readonly<Record<string, number>>;
  /**
   * For a game: how the episodes ended, against random players and from each seat in turn. A shared first place is a
   * draw. One player who plays for a score has only its return.
   */
  readonly games?: {
    readonly wins: number;
    readonly draws: number;
    readonly losses: number;
    /** Only if there are any: the games that were cut off before they ended. */
    readonly unfinished?: number;
  };
  /** The means of the episodes' `info`, as `NAME.sum` and `NAME.last`, if the environment reports any. */
  readonly info?: Readonly<Record<string, number>>;
  readonly episodes: number;
  readonly actions: ActionMode;
  /** Only if the environment has no `maxSteps` and an episode reached a million steps, which ended the evaluation. */
  readonly cutOff?: true;
  /** SHA-256 of the policy's weights: their little-endian bytes, in the order of their names. */
  readonly weightsSha256: string;
  readonly runtime: string;
}

/** Options of {@link scorePolicy}. */
export interface ScoreOptions {
  /** Default 100. */
  readonly episodes?: number;
  /** Default 0. A run's own seed repeats its final evaluation. */
  readonly seed?: number;
  /** Default `auto`. */
  readonly runtime?: CompiledRuntimeName | 'auto';
  /** Stops the evaluation, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Not by `crypto.subtle`, which a page that is served over plain HTTP does not have. */
export function hashWeights({ weights }: Program): string {
  const ordered = weights.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const digest = ordered.reduce((hash, { value }) => hash.update(bytesOf(value.data)), sha256.create()).digest();
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function scoreWith(
  acting: Policy & { readonly runtime: string },
  program: Program,
  env: EnvDefinition,
  { episodes = 100, seed = 0, signal }: ScoreOptions,
): Promise<Score> {
  const rng = new Rng(seed).split('evaluation');
  const tally = canBeWon(env) ? new GameTally(env) : undefined;
  const evaluating = evaluate({ env: tally?.env ?? env, policy: acting, episodes, rng, signal });
  const evaluation = await evaluating.catch((error: unknown) => {
    blameEmptyMask(error);
    throw error;
  });
  const { returnMean, returnStd, groupReturns, cutOff, info } = evaluation;
  return {
    returnMean,
    returnStd,
    lengthMean: evaluation.lengthMean,
    ...(groupReturns && { groupReturns }),
    ...(tally && { games: tally.read(evaluation.episodes) }),
    ...(info && { info }),
    episodes: evaluation.episodes,
    actions: graphOf(program).nodes.some(({ op }) => op === 'uniform' || op === 'normal') ? 'sample' : 'greedy',
    ...(cutOff && { cutOff }),
    weightsSha256: hashWeights(program),
    runtime: acting.runtime,
  };
}

/** Refuses an environment that a policy with these specs cannot play. A `subject` takes the place of the usual fix. */
export function checkSpecs(
  policy: Pick<TrainedPolicy, 'observation' | 'action'>,
  env: EnvDefinition,
  subject?: string,
): void {
  for (const key of ['observation', 'action'] as const) {
    if (key === 'action' ? sameSpec(policy.action, env.action) : fitsObservation(policy.observation, env)) continue;
    const mismatch = `with the ${key} ${policy[key]}, but the environment's is ${env[key]}.`;
    const fix = 'Use the environment as it was in training, or train a new policy for this one.';
    throw new UsageError(subject ? `${subject} ${mismatch}` : `The policy was trained ${mismatch} ${fix}`);
  }
}

/** Plays whole episodes with a trained policy. An environment with other specs than the policy's is refused. */
export async function scorePolicy(
  policy: TrainedPolicy,
  env: EnvDefinition,
  options: ScoreOptions = {},
): Promise<Score> {
  checkOptions('scorePolicy', options, ['episodes', 'seed', 'runtime', 'signal']);
  checkSpecs(policy, env);
  using acting = programPolicy(policy.program, { action: policy.action, runtime: options.runtime });
  return await scoreWith(acting, policy.program, env, options);
}
