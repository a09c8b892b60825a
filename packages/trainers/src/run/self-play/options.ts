import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import type { RunRequest } from '../request.js';
import type { SelfPlayOptions } from '../summary.js';

const COPIES_IN_A_RUN = 50;

/** Settles the self-play of a run of `steps`. There is none unless it learns a game by playing it. */
export function planSelfPlay(
  { algorithm, env, selfPlay, remote }: RunRequest,
  steps: number,
): Required<SelfPlayOptions> | undefined {
  const { name, offline } = algorithm.factory.listing;
  if (!env.createAgainst || offline) {
    if (selfPlay === undefined) return undefined;
    const why = env.createAgainst
      ? `${name} learns from a dataset and plays no games`
      : `${env.id ?? 'this environment'} is not a game of defineGame()`;
    throw new UsageError(`train: selfPlay has no effect, since ${why}. Remove it.`);
  }
  if (remote) {
    throw new UsageError(
      `Self-play keeps its past policies on this machine, so ${env.id ?? 'a game'} cannot be played on other ` +
        'machines. Use workers instead.',
    );
  }
  const options = {
    poolSize: option(schema.count, 20),
    copyEvery: option(schema.count, Math.ceil(steps / COPIES_IN_A_RUN)),
    randomGames: option(schema.fraction, 0.2),
    randomMoves: option(schema.fraction, 0.2),
  };
  return parseOptions('train', { selfPlay: schema.record(options) }, { selfPlay: selfPlay ?? {} }).selfPlay;
}
