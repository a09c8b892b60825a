import { atDifficulty, isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { checkEnvSize, checkMasks } from '@rl/envs/internal';
import { KEYS, Rng, UsageError } from '@rl/tensor';
import { groupMembers } from '../../agents/group.js';
import type { Algorithm } from '../../algorithm/define.js';
import { ppo } from '../../algorithms/ppo.js';
import { ObservedArrays } from '../../model/inputs/arrays.js';
import type { Inputs } from '../../model/inputs/settings.js';
import type { RunRequest } from '../request.js';
import type { Choices, Reason } from './choices.js';
import { findInputs } from './inputs.js';
import { mayHaveLayout } from './layouts.js';
import { playAtRandom, type RandomPlay } from './random-play.js';
import { Sample, type Observer } from './sample.js';
import { generalSettings } from './settings.js';

/** What {@link chooseSettings} takes: what the user has decided. */
export interface ChoiceRequest extends Pick<RunRequest, 'env' | 'steps' | 'seed' | 'curriculum'> {
  readonly algorithm?: Algorithm;
  /** With no `algorithm`: options for the one that is chosen, which is `ppo`. */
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
  { imageEncoder, network }: Algorithm['options'],
  look: () => Promise<RandomPlay>,
): Promise<{ inputs: Inputs; reasons: Reason[] }> {
  const readsImages = imageEncoder === null || Object.keys(imageEncoder ?? {}).length > 0;
  const structured = observers(env).filter(({ observation, name }) =>
    new ObservedArrays(observation, name).all.some((array) => mayHaveLayout(array, readsImages)),
  );
  // A network of the user's is promised the whole observation in its row.
  if (network || structured.length === 0) return { inputs: {}, reasons: [] };
  const play = await look();
  const found = structured.flatMap((observer) => findInputs(new Sample(play, observer), readsImages));
  return {
    inputs: Object.fromEntries(found.map(({ name, input }) => [name, input])),
    reasons: found.map(({ message }) => ({ settings: ['inputs'], message })),
  };
}

/**
 * Chooses what the user has left open, from the specs and a short look at random play: how each array of the observation
 * is read, and with no algorithm also that, its options and the length of the run. A seed always gives the same choices.
 */
export async function chooseSettings(request: ChoiceRequest, signal?: AbortSignal): Promise<Choices> {
  const { env, seed = 0, steps } = request;
  if (!isEnvDefinition(env)) throw new UsageError('train: env must come from defineEnv() or builtInEnv().');
  checkEnvSize(env);
  checkMasks(env);
  const { factory, options: given } = request.algorithm ?? ppo(request.options);
  const configured = (chosen: Algorithm['options']): Algorithm => factory({ ...given, ...chosen });
  if (Object.keys(factory.listing.presets).includes(env.id!)) {
    const preset = { settings: ['algorithm'], message: `ppo has a preset for ${env.id}, so the run takes that.` };
    return { algorithm: configured({ inputs: given.inputs ?? {} }), reasons: request.algorithm ? [] : [preset] };
  }
  const first = env.successReturn === undefined || request.curriculum === false ? env : atDifficulty(env, 0);
  let play: Promise<RandomPlay> | undefined;
  const mostSteps = request.algorithm && steps !== undefined ? Math.max(steps, LEAST_STEPS) : undefined;
  const look = (): Promise<RandomPlay> =>
    (play ??= playAtRandom(first, new Rng(seed).split('look'), signal, mostSteps));
  const { inputs, reasons } = given.inputs
    ? { inputs: given.inputs as Inputs, reasons: [] }
    : await chooseInputs(env, given, look);
  if (request.algorithm) return { algorithm: configured({ inputs }), reasons };
  const { steps: cap, stopAtPlateau, ...general } = generalSettings(env, { ...given, inputs }, await look(), reasons);
  if (steps === undefined) return { ...general, steps: cap, ...(stopAtPlateau && { stopAtPlateau }) };
  return { ...general, reasons: general.reasons.filter(({ settings }) => !settings.includes('steps')) };
}
