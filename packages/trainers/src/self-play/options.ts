import type { EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import type { Recipe } from '../algorithm.js';
import type { RunRequest } from '../plan.js';
import { count, record, share } from '../settings.js';

/** Whom the agent faces while it learns a game of two players. */
export interface SelfPlayOptions {
  /** How many of its latest copies are kept. Each game is against one of them. Default 20. */
  readonly poolSize?: number;
  /** The steps from one copy to the next. Default: a fiftieth of the run. */
  readonly copyEvery?: number;
  /** The share of games that are against a random player instead. Default 0.2. */
  readonly randomGames?: number;
  /** The share of a copy's moves that are random. Without any, it would play the same few games. Default 0.2. */
  readonly randomMoves?: number;
}

const COPIES_IN_A_RUN = 50;
const checkSelfPlay = record({ poolSize: count, copyEvery: count, randomGames: share, randomMoves: share });

/** Without this, a policy gradient settles on a line that beats weak copies before it has tried the moves that block. */
const ENTROPY_WEIGHT = 0.2;

/** What a game changes of an algorithm's defaults. */
export function gameDefaults({ settings }: Recipe, env: EnvDefinition): Record<string, number> {
  return env.createAgainst && 'entropyWeight' in settings ? { entropyWeight: ENTROPY_WEIGHT } : {};
}

/** Settles the self-play of a run of `steps`. There is none unless it learns a game by playing it. */
export function planSelfPlay(
  { name, offline }: Recipe,
  { env, selfPlay, workers, remote }: RunRequest,
  steps: number,
): Required<SelfPlayOptions> | undefined {
  if (!env.createAgainst || offline) {
    if (selfPlay === undefined) return undefined;
    const why = env.createAgainst
      ? `${name} learns from a dataset and plays no games`
      : `${env.id ?? 'this environment'} is not a game of defineGame()`;
    throw new UsageError(`train: selfPlay has no effect, since ${why}. Remove it.`);
  }
  if (workers || remote) {
    throw new UsageError(
      `Self-play keeps its past policies on the learner's thread, so ${env.id ?? 'a game'} cannot be played on ` +
        `${remote ? 'other machines' : 'workers'}. Train without ${remote ? 'them' : 'workers'}.`,
    );
  }
  if (selfPlay !== undefined) checkSelfPlay('train', 'selfPlay', selfPlay as never);
  const {
    poolSize = 20,
    copyEvery = Math.ceil(steps / COPIES_IN_A_RUN),
    randomGames = 0.2,
    randomMoves = 0.2,
  } = selfPlay ?? {};
  return { poolSize, copyEvery, randomGames, randomMoves };
}
