import type { EnvDefinition } from '@rl/envs';
import type { Algorithm } from '../../algorithm/define.js';
import { ppo } from '../../algorithms/ppo.js';
import { allOptions } from '../plan.js';
import type { Choices, Reason } from './choices.js';
import { hiddenState } from './hidden-state.js';
import type { RandomPlay } from './random-play.js';
import { RARE_REWARD_NOVELTY, rareRewards } from './rare-rewards.js';
import { observedNumbers, secondsPerStep } from './work.js';

type Options = Algorithm['options'];

/** One set for all games. docs/games.md has the sweep that it comes from. */
const GENERAL = {
  envs: 64,
  stepsPerEnv: 32,
  epochs: 3,
  batchSize: 256,
  lambda: 0.8,
  learningRate: { from: 3e-3, to: 0 },
  entropyWeight: 0.01,
  activation: 'relu',
};
/** For observations of more than `from` numbers, such as pictures: batches that fit in memory, and the smaller steps of a large network. */
const LARGE = { from: 2048, options: { envs: 16, batchSize: 128, learningRate: { from: 1e-3, to: 0 } } };
/** The cap is the work of about so long on two cores. */
const CAP_SECONDS = 170;

/** What is chosen because of something that random play showed. */
interface Remedy {
  readonly option: string;
  readonly value: unknown;
  readonly consequence: string;
  evidence(play: RandomPlay): string | undefined;
}

const REMEDIES: readonly Remedy[] = [
  { option: 'memory', value: 'gru', consequence: 'So the policy gets a memory.', evidence: hiddenState },
  {
    option: 'novelty',
    value: RARE_REWARD_NOVELTY,
    consequence: 'So new states earn a bonus while it learns.',
    evidence: rareRewards,
  },
];

function generalOptions(env: EnvDefinition, given: Options): Options {
  const { activation, entropyWeight, ...others } = GENERAL;
  return {
    ...others,
    ...(!given.network && { activation }),
    // Self-play needs far more, which ppo knows.
    ...(!env.createAgainst && { entropyWeight }),
    ...(observedNumbers(env) > LARGE.from && LARGE.options),
  };
}

function budget(env: EnvDefinition, { factory, options }: Algorithm): Omit<Choices, 'algorithm'> {
  const steps = Number((CAP_SECONDS / secondsPerStep(env, allOptions(factory, options))).toPrecision(2));
  const length = `${steps.toLocaleString('en-US')} steps, which is about three minutes on two cores`;
  // Against its own copies an agent's return stays flat, however much it improves.
  if (env.createAgainst) return { steps, reasons: [{ settings: ['steps'], message: `It trains for ${length}.` }] };
  const message = `It trains while it improves, for at most ${length}.`;
  return { steps, stopAtPlateau: true, reasons: [{ settings: ['steps', 'stopAtPlateau'], message }] };
}

/**
 * The algorithm, its options and the budget of a run that names none.
 *
 * @param given - The user's options, and `inputs`.
 * @param inputReasons - The reasons for `inputs`, which are told after that for the algorithm.
 */
export function generalSettings(
  env: EnvDefinition,
  given: Options,
  play: RandomPlay,
  inputReasons: readonly Reason[],
): Choices {
  const general = generalOptions(env, given);
  const remedies = REMEDIES.filter(({ option }) => !(option in given)).flatMap((remedy) => {
    const evidence = remedy.evidence(play);
    return evidence === undefined ? [] : [{ ...remedy, message: `${evidence} ${remedy.consequence}` }];
  });
  const chosen = Object.fromEntries(remedies.map(({ option, value }) => [option, value]));
  const algorithm = ppo().factory({ ...general, ...chosen, ...given });
  const { reasons: budgetReasons, ...length } = budget(env, algorithm);
  const settings = ['algorithm', ...Object.keys(general).filter((key) => !(key in given))];
  const reasons = [
    { settings, message: 'ppo takes any action, and these settings did best over a suite of games.' },
    ...inputReasons,
    ...remedies.map(({ option, message }) => ({ settings: [option], message })),
    ...budgetReasons,
  ];
  return { algorithm, ...length, reasons };
}
