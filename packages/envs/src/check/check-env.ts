import { decodeState, encodeState, option, parseOptions, schema, UsageError, type State } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { atDifficulty, DIFFICULTY_RISES } from '../difficulty.js';
import { checkDefinition, copyOfDefinition, gameRules, type EnvDefinition } from '../env.js';
import { checkMasks } from '../legal-actions.js';
import { checkEnvSize } from '../size-limits.js';
import { gameFindings, type GameFindings } from './games/game-findings.js';
import { precisionProblem } from './precision.js';
import { Survey } from './survey.js';
import { withTrial } from './trial.js';

/** Options of {@link checkEnv}. */
export interface CheckEnvOptions {
  /** The length of the random run, which is repeated a few times. Default 2,000. */
  readonly steps?: number;
  /** Default 0. */
  readonly seed?: number;
}

const OPTIONS = {
  steps: option(schema.count, 2000),
  seed: option(schema.number({ min: 0, below: 2 ** 53, integer: true }), 0),
};

/** What {@link checkEnv} found. Each finding is a sentence or two with the cause and the fix. */
export interface EnvReport {
  /** Breaches of the contract: training would fail, or give results that cannot be trusted. */
  readonly errors: readonly string[];
  /** What is allowed, but tends to make learning slow or a feature unavailable. */
  readonly warnings: readonly string[];
  /** The steps that the random run completed. */
  readonly steps: number;
  /** The episodes that ended in it. */
  readonly episodes: number;
  /** Their mean return, which is the score to beat; null if none ended. */
  readonly returnMean: number | null;
  /** Only for a game: why search cannot play it, such as a hidden card, or null if it can. */
  readonly searchObstacle?: string | null;
}

/** The first run, which the others must repeat. */
interface Baseline {
  readonly definition: EnvDefinition;
  readonly seed: number;
  readonly fingerprints: readonly number[];
}

/** The same environment, except that each action it receives is a copy that nothing overwrites. */
function withLastingActions(definition: EnvDefinition): EnvDefinition {
  const create: EnvDefinition['create'] = (rng) => {
    const env = definition.create(rng);
    return {
      reset: () => env.reset(),
      step: (lent) => env.step(structuredClone(lent)),
      saveState: () => env.saveState(),
      restoreState: (state) => env.restoreState(state),
      close: () => env.close(),
    };
  };
  return { ...copyOfDefinition(definition), create };
}

/** Only the first cause is reported, since each makes the later comparisons fail too. */
async function repeatabilityError({ definition, seed, fingerprints }: Baseline): Promise<string | undefined> {
  const departure = (variant: EnvDefinition, size: number): Promise<number | undefined> =>
    withTrial(variant, seed, size, (trial) => trial.firstDifference(fingerprints));

  let step = await departure(definition, 1);
  if (step !== undefined) {
    return (
      `Two runs with the same seed and actions differ at step ${step}. Draw random numbers only from the rng that ` +
      'you are given, not from Math.random or the clock, and keep everything that changes in the state.'
    );
  }
  step = await departure(definition, 2);
  if (step !== undefined) {
    return (
      `An instance behaves differently from step ${step} when another runs beside it, so they share something. ` +
      'Keep everything that changes in the state, and have reset make a new state each time.'
    );
  }
  step = await departure(withLastingActions(definition), 1);
  if (step === undefined) return undefined;
  return `The environment keeps an action's array, which is overwritten by step ${step}. Keep a copy: action.slice().`;
}

async function checkSaving(
  { definition, seed, fingerprints }: Baseline,
  errors: string[],
  warnings: string[],
): Promise<void> {
  // Just past the middle, which for round time limits would be the start of an episode, when there is least to save.
  const savedAt = Math.min(Math.floor(fingerprints.length / 2) + 3, fingerprints.length - 1);
  const snapshot = await withTrial(definition, seed, 1, async (trial): Promise<State | undefined> => {
    await trial.firstDifference(fingerprints.slice(0, savedAt));
    try {
      return decodeState(encodeState(await trial.envs.saveState()));
    } catch (error) {
      warnings.push(`A run on this environment cannot be resumed exactly. ${messageOf(error)}`);
      return undefined;
    }
  });
  if (snapshot === undefined) return;
  const step = await withTrial(definition, seed, 1, async (trial) => {
    await trial.envs.restoreState(snapshot);
    return trial.firstDifference(fingerprints, savedAt);
  });
  if (step === undefined) return;
  errors.push(
    `After saving at step ${savedAt} and restoring into a new instance, step ${step} differs. ` +
      'Something that changes is missing from the saved state.',
  );
}

/** Training passes through all the lower difficulties. This stops at the first that has a fault. */
async function checkLowerDifficulties(
  { definition, seed, fingerprints }: Baseline,
  errors: string[],
  warnings: string[],
): Promise<void> {
  for (let rises = 0; rises < DIFFICULTY_RISES && errors.length === 0; rises++) {
    const difficulty = rises / DIFFICULTY_RISES;
    const steps = rises === 0 ? fingerprints.length : fingerprints.length / DIFFICULTY_RISES;
    const located = (finding: string): string => `At difficulty ${difficulty}: ${finding}`;
    await withTrial(atDifficulty(definition, difficulty), seed, 1, async (trial) => {
      const survey = new Survey(trial.envs);
      for (let step = 0; step < steps; step++) {
        await trial.advance(step);
        survey.record();
      }
      errors.push(...survey.errors().map(located));
      if (rises === 0) warnings.push(...survey.rewardWarnings().map(located));
    }).catch((error) => errors.push(located(messageOf(error))));
  }
}

/**
 * Runs an environment under random actions, and reports what breaks the contract or would hinder learning: throws,
 * values outside the specs, randomness outside the seed, state shared between instances or missing from a snapshot,
 * episodes that never end, and values that float32 cannot tell apart. Of a game it also says whether it can be searched.
 * A faulty environment gives a report, not an exception.
 */
export async function checkEnv(definition: EnvDefinition, options: CheckEnvOptions = {}): Promise<EnvReport> {
  const { steps, seed } = parseOptions('checkEnv', OPTIONS, options);
  const errors: string[] = [];
  const warnings: string[] = [];
  const fingerprints: number[] = [];
  let survey: Survey | undefined;
  let game: GameFindings | undefined;
  try {
    checkDefinition('checkEnv', definition);
    checkEnvSize(definition);
    checkMasks(definition);
    // First, while nothing has yet been left behind outside the state.
    game = gameRules(definition) && gameFindings(definition);
    const fault = game?.fault;
    if (fault?.kind === 'broken') throw new UsageError(fault.message);
    if (fault?.kind === 'unsearchable') warnings.push(fault.message);
    await withTrial(definition, seed, 1, async (trial) => {
      survey = new Survey(trial.envs);
      for (let step = 0; step < steps; step++) {
        await trial.advance(step);
        survey.record();
        fingerprints.push(trial.fingerprint());
      }
      warnings.push(...survey.warnings());
      if (definition.successReturn === undefined) warnings.push(...survey.rewardWarnings());
    });
    const imprecise = await precisionProblem(definition, seed);
    if (imprecise !== undefined) errors.push(imprecise);
    const baseline = { definition, seed, fingerprints };
    // The checks of a game name the cause of what the comparisons would find.
    const mistake = fault && fault.kind !== 'unsearchable' ? fault.message : await repeatabilityError(baseline);
    if (mistake === undefined) await checkSaving(baseline, errors, warnings);
    else errors.push(mistake);
    if (definition.successReturn !== undefined) await checkLowerDifficulties(baseline, errors, warnings);
  } catch (error) {
    errors.push(messageOf(error));
  }
  const returns = survey?.returns ?? [];
  return {
    errors: [...(survey?.errors() ?? []), ...errors],
    warnings,
    steps: fingerprints.length,
    episodes: returns.length,
    returnMean: returns.length === 0 ? null : returns.reduce((sum, value) => sum + value) / returns.length,
    ...(game && { searchObstacle: game.obstacle ?? null }),
  };
}
