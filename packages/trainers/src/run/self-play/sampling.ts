import type { GameRules } from '@rl/envs';
import { hiddenInformation } from '@rl/envs/internal';
import type { Reason } from '../choose/choices.js';
import type { RunRequest } from '../request.js';

/** The options that weigh an entropy bonus. An algorithm without one samples only to explore. */
const ENTROPY_OPTIONS = ['entropyWeight', 'temperature'];

/** Whether each game hides something. It takes some random play to find out. */
const secretive = new WeakMap<GameRules, boolean>();

/**
 * Why a run that leaves `actions` open should ship its sampling policy, if it should. A trial cannot show this: against
 * a random player, as against any that does not adapt, a greedy policy does best.
 */
export function reasonToSample({ algorithm, env, actions = 'auto' }: RunRequest): Reason | undefined {
  const { defaults, offline } = algorithm.factory.listing;
  const learnsOdds = !offline && ENTROPY_OPTIONS.some((key) => key in defaults);
  if (actions !== 'auto' || !learnsOdds || !env.createAgainst || !env.rules) return undefined;
  if (!secretive.has(env.rules)) secretive.set(env.rules, hiddenInformation(env) !== undefined);
  if (!secretive.get(env.rules)) return undefined;
  const message =
    'The players do not see the whole game, so the trained policy samples its moves. One that always made its ' +
    'likeliest move would give away what it holds.';
  return { settings: ['actions'], message };
}
