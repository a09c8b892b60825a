import type { EnvDefinition } from '@rl/envs';
import { checkGame, gameRules, hiddenInformation } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import type { Algorithm } from '../../algorithm/define.js';
import { findSymmetries } from '../../loops/search/symmetries.js';
import type { Inputs } from '../../model/inputs/settings.js';
import { allOptions } from '../plan.js';
import type { Choices, Reason } from './choices.js';
import { CAP_SECONDS, secondsPerPosition } from './work.js';

/** The answers of {@link searchObstacle}, which take some random play. They depend on `maxSteps` as well as on the rules. */
const obstacles = new WeakMap<EnvDefinition, string | undefined>();

function findObstacle(game: EnvDefinition): string | undefined {
  checkGame(game, { forSearch: false });
  try {
    checkGame(game, { forSearch: true });
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
  return hiddenInformation(game);
}

/** Why a game cannot be searched, if it cannot. It throws for a fault that spoils any run. */
export function searchObstacle(game: EnvDefinition): string | undefined {
  if (!obstacles.has(game)) obstacles.set(game, findObstacle(game));
  return obstacles.get(game);
}

/** Refuses a faulty game, and for an algorithm that searches one that it may not. Any other environment passes. */
export function checkPlayable(env: EnvDefinition, { name, factory }: Algorithm): void {
  if (!gameRules(env) || factory.listing.offline) return;
  if (!factory.listing.searches) return checkGame(env, { forSearch: false });
  const obstacle = searchObstacle(env);
  if (obstacle !== undefined) throw new UsageError(`${name} cannot search ${env.id ?? 'this game'}. ${obstacle}`);
}

/** The choices for a game that hides nothing, if the user has named no algorithm. */
export function searchSettings(game: EnvDefinition, algorithm: Algorithm, reasons: readonly Reason[]): Choices {
  const options = allOptions(algorithm.factory, algorithm.options);
  const preset = Object.entries(algorithm.factory.listing.presets).find(([id]) => id === game.id)?.[1];
  const steps = preset?.steps ?? Number((CAP_SECONDS / secondsPerPosition(game, options)).toPrecision(2));
  const length = `It trains for ${steps.toLocaleString('en-US')} moves${preset ? '' : ', which is about three minutes on two cores'}.`;
  const message = `The game hides nothing from its players, so ${algorithm.name} can look ahead by tree search.`;
  return {
    algorithm,
    steps,
    reasons: [{ settings: ['algorithm'], message }, ...reasons, { settings: ['steps'], message: length }],
  };
}

/** Tells of the symmetries that a run with search will use. */
export function symmetryReasons(game: EnvDefinition, { options }: Algorithm): Reason[] {
  const count = options.symmetries === false ? 0 : findSymmetries(game, options.inputs as Inputs).length;
  const forms = count === 1 ? 'one more form' : `${count} more forms`;
  const message = `The game plays the same when it is turned or mirrored, so each position is learned in ${forms}.`;
  return count > 0 ? [{ settings: ['symmetries'], message }] : [];
}
