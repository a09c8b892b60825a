import { atDifficulty, type EnvDefinition } from '@rl/envs';
import { checkMasks, gameRules } from '@rl/envs/internal';
import { KEYS, Rng } from '@rl/tensor';
import { groupMembers } from '../../agents/group.js';
import type { Algorithm } from '../../algorithm/define.js';
import { alphazero } from '../../algorithms/alphazero.js';
import { ppo } from '../../algorithms/ppo.js';
import { ObservedArrays } from '../../model/inputs/arrays.js';
import type { Inputs } from '../../model/inputs/settings.js';
import type { RunRequest } from '../request.js';
import { checkEnv } from '../support.js';
import type { Choices, Reason } from './choices.js';
import { findInputs } from './inputs.js';
import { mayHaveLayout } from './layouts.js';
import { playAtRandom, type RandomPlay } from './random-play.js';
import { Sample, type Observer } from './sample.js';
import { searchObstacle, searchSettings, symmetryReasons } from './search.js';
import { generalSettings } from './settings.js';

/** What {@link chooseSettings} takes: what the user has decided. */
export interface ChoiceRequest extends Pick<RunRequest, 'env' | 'steps' | 'seed' | 'curriculum' | 'selfPlay'> {
  readonly algorithm?: Algorithm;
  /** With no `algorithm`: options for the one that is chosen, which is `ppo`, or `alphazero` for a game that hides nothing. */
  readonly options?: Algorithm['options'];
}

/** A short run gets a short look, but of at least so many steps. */
const LEAST_STEPS = 1024;

function observers(env: EnvDefinition): Observer[] {
  const state = env.agents && env.observation.kind === 'composite' && env.observation.entries[KEYS.state];
  return [...groupMembers(env), ...(state ? [{ name: KEYS.state, count: 1, observation: state }] : [])];
}

async function chooseInputs(
  env: EnvDefinition,
  { factory, options: { imageEncoder, network } }: Algorithm,
  look: () => Promise<RandomPlay>,
): Promise<{ inputs: Inputs; reasons: Reason[] }> {
  const readsImages = imageEncoder === null || Object.keys(imageEncoder ?? {}).length > 0;
  const structured = observers(env).filter(({ observation, name }) =>
    new ObservedArrays(observation, name).all.some((array) => mayHaveLayout(array, readsImages)),
  );
  // A network of the user's is promised the whole observation in its row.
  if (network || structured.length === 0) return { inputs: {}, reasons: [] };
  const play = await look();
  const isSearched = factory.listing.searches;
  const found = structured.flatMap((observer) => findInputs(new Sample(play, observer), { readsImages, isSearched }));
  return {
    inputs: Object.fromEntries(found.map(({ name, input }) => [name, input])),
    reasons: found.map(({ message }) => ({ settings: ['inputs'], message })),
  };
}

/** The first of some options that one algorithm has, and another lacks. */
const ownOption = (
  options: Algorithm['options'],
  own: Algorithm['factory'],
  other: Algorithm['factory'],
): string | undefined => Object.keys(options).find((key) => key in own.schemas && !(key in other.schemas));

/** For a game, search if the user has set what only search has, or else if neither the game nor a setting rules it out. */
export function likelyAlgorithm({ env, options = {}, selfPlay }: Pick<ChoiceRequest, 'env' | 'options' | 'selfPlay'>): {
  algorithm: Algorithm;
  reasons: Reason[];
} {
  checkEnv(env);
  if (!gameRules(env)) return { algorithm: ppo(options), reasons: [] };
  if (ownOption(options, alphazero, ppo)) return { algorithm: alphazero(options), reasons: [] };
  const setting = selfPlay === undefined ? ownOption(options, ppo, alphazero) : 'selfPlay';
  const obstacle = setting === undefined ? searchObstacle(env) : `Search has no use for ${setting}, which is set.`;
  if (obstacle === undefined) return { algorithm: alphazero(options), reasons: [] };
  const message = `The game is learned without search. ${obstacle}`;
  return { algorithm: ppo(options), reasons: [{ settings: ['algorithm'], message }] };
}

/**
 * Chooses what the user has left open, from the specs and a short look at random play: how each array of the observation
 * is read, and with no algorithm also that, its options and the length of the run. A seed always gives the same choices.
 */
export async function chooseSettings(request: ChoiceRequest, signal?: AbortSignal): Promise<Choices> {
  const { env, seed = 0, steps } = request;
  checkEnv(env);
  checkMasks(env);
  const likely = request.algorithm ? { algorithm: request.algorithm, reasons: [] } : likelyAlgorithm(request);
  const { factory, options: given } = likely.algorithm;
  const { searches, presets } = factory.listing;
  // An algorithm that fixes how arrays are read leaves nothing to choose.
  if (!factory.schemas.inputs) return likely;
  const configured = (chosen: Algorithm['options']): Algorithm => factory({ ...given, ...chosen });
  if (!searches && Object.keys(presets).includes(env.twinOf ?? env.id!)) {
    const preset = { settings: ['algorithm'], message: `ppo has a preset for ${env.id}, so the run takes that.` };
    return { algorithm: configured({ inputs: given.inputs ?? {} }), reasons: request.algorithm ? [] : [preset] };
  }
  const first = env.successReturn === undefined || request.curriculum === false ? env : atDifficulty(env, 0);
  let play: Promise<RandomPlay> | undefined;
  const mostSteps = request.algorithm && steps !== undefined ? Math.max(steps, LEAST_STEPS) : undefined;
  const look = (): Promise<RandomPlay> =>
    (play ??= playAtRandom(first, new Rng(seed).split('look'), signal, mostSteps));
  const { inputs, reasons } = given.inputs
    ? { inputs: given.inputs as Inputs, reasons: [] as Reason[] }
    : await chooseInputs(env, likely.algorithm, look);
  const algorithm = configured({ inputs });
  if (searches && !given.inputs) reasons.push(...symmetryReasons(env, algorithm));
  if (request.algorithm) return { algorithm, reasons };
  const {
    steps: cap,
    stopAtPlateau,
    ...general
  } = searches
    ? searchSettings(env, algorithm, reasons)
    : generalSettings(env, { ...given, inputs }, await look(), [...likely.reasons, ...reasons]);
  if (steps === undefined) return { ...general, steps: cap, ...(stopAtPlateau && { stopAtPlateau }) };
  return { ...general, reasons: general.reasons.filter(({ settings }) => !settings.includes('steps')) };
}
