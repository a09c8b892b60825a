import type { EnvDefinition } from '@rl/envs';
import { leafSpecs } from '@rl/tensor/internal';
import type { Algorithm } from '../../algorithm/define.js';
import { ppo } from '../../algorithms/ppo.js';
import { allOptions } from '../plan.js';
import type { Choices, Reason } from './choices.js';
import { hiddenState } from './hidden-state.js';
import type { RandomPlay } from './random-play.js';
import { RARE_REWARD_NOVELTY, rareRewards } from './rare-rewards.js';
import { CAP_SECONDS, observedNumbers, secondsPerStep } from './work.js';

type Options = Algorithm['options'];

/**
 * What all games start from. Each row below changes one thing of these settings with a `criticWeight` of 0.5, at about the
 * processor time of 150,000 steps of Mines, 400,000 of Forager and 250,000 of Asterix. They are single runs of seed 100
 * with 100 episodes, so 0.1 in a score, or 10 in Asterix's return, is noise. What gained nothing clear has no option.
 *
 *                                 Mines  Forager  Asterix
 *     No change                    0.47     0.81       57
 *     2 epochs                     0.50     0.82       55
 *     lambda 0.95                  0.36     0.68       44
 *     A learning rate of 0.001     0.42     0.67       48
 *     entropyWeight 0.03           0.49     0.87       52
 *     layerNorm                    0.59     0.80       51
 *     Muon in place of Adam        0.42     0.78       48
 *     Value targets as 31 classes  0.52     0.86       50
 *     An adapting entropy weight   0.44     0.75       51
 *     pqn with its defaults        0.45     0.69       65
 *     criticWeight 0.1             0.41     0.83       55
 */
const GENERAL = {
  envs: 64,
  stepsPerEnv: 32,
  epochs: 3,
  batchSize: 256,
  lambda: 0.8,
  learningRate: { from: 3e-3, to: 0 },
  entropyWeight: 0.01,
  // With more, the critic takes over the layers that it shares with the actor, and the policy goes blind to the board.
  criticWeight: 0.1,
  activation: 'relu',
};
/** Where an action pays off only many steps later. */
const FAR_SIGHTED = { envs: 16, stepsPerEnv: 128, lambda: 0.95 };
/** Plain numbers and continuous actions mostly come from physics, whose steps are small and whose control must be fine. */
const PHYSICS = { ...FAR_SIGHTED, learningRate: { from: 1e-3, to: 0 } };
/** For observations of more than `from` numbers, such as pictures: batches that fit in memory, and the smaller steps of a large network. */
const LARGE = {
  from: 2048,
  options: { envs: 16, stepsPerEnv: 32, batchSize: 128, learningRate: { from: 1e-3, to: 0 } },
};

/** What is chosen because of something that random play showed. */
interface Remedy {
  /** A user who sets the first of these has decided the matter. */
  readonly options: Options;
  readonly consequence: string;
  evidence(play: RandomPlay): string | undefined;
}

const REMEDIES: readonly Remedy[] = [
  { options: { memory: 'gru' }, consequence: 'So the policy gets a memory.', evidence: hiddenState },
  {
    options: { novelty: RARE_REWARD_NOVELTY, ...FAR_SIGHTED, learningRate: GENERAL.learningRate },
    consequence: 'So new states earn a bonus while it learns, and a reward is credited to more of the steps before it.',
    evidence: rareRewards,
  },
];

function generalOptions(env: EnvDefinition, given: Options, mustExplore: boolean): Options {
  const { activation, entropyWeight, ...others } = GENERAL;
  const isContinuous = leafSpecs(env.action).every(([, { dtype }]) => dtype.startsWith('float'));
  const isPlain = Object.keys(given.inputs!).length === 0;
  return {
    ...others,
    ...((isContinuous || isPlain) && PHYSICS),
    ...(!given.network && { activation }),
    // The bonus keeps widening a normal distribution, which pays only while rewards are still to be found.
    // Self-play needs far more, which ppo knows.
    ...((!isContinuous || mustExplore) && !env.createAgainst && { entropyWeight }),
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
  const remedies = REMEDIES.filter(({ options }) => !(Object.keys(options)[0] in given)).flatMap((remedy) => {
    const evidence = remedy.evidence(play);
    return evidence === undefined ? [] : [{ ...remedy, message: `${evidence} ${remedy.consequence}` }];
  });
  const chosen: Options = Object.assign({}, ...remedies.map(({ options }) => options));
  const general = generalOptions(env, given, 'novelty' in chosen);
  const large = observedNumbers(env) > LARGE.from ? LARGE.options : {};
  const algorithm = ppo().factory({ ...general, ...chosen, ...large, ...given });
  const open = (options: Options): string[] => Object.keys(options).filter((key) => !(key in given));
  const { reasons: budgetReasons, ...length } = budget(env, algorithm);
  const settings = ['algorithm', ...open(general).filter((key) => !(key in chosen))];
  const reasons = [
    { settings, message: 'ppo suits every kind of action, and these settings did best over a suite of games.' },
    ...inputReasons,
    ...remedies.map(({ options, message }) => ({ settings: open(options), message })),
    ...budgetReasons,
  ];
  return { algorithm, ...length, reasons };
}
