import { adam, hybridActor, softUpdate, tanhNormalActor, type Actor, type Ensemble, type Optimizer } from '@rl/nn';
import { fixedTemperature, learnedTemperature, sacLoss, type SacLossOptions, type Temperature } from '@rl/objectives';
import { option, schema, UsageError, type OptionValues, type Schedule } from '@rl/tensor';
import { defineAlgorithm, type OfflineParts, type Task } from '../algorithm/index.js';
import { checkGsde, gsdeActor, gsdeOption } from './gsde.js';

const { optional, positive } = schema;
const limits = schema.record({
  initial: optional(positive),
  min: optional(schema.nonNegative),
  max: optional(positive),
});
const learned = schema.refined(
  limits,
  ({ min = 0, max = Infinity }) => min <= max,
  'a range whose min is below its max',
);

const options = {
  learningRate: option(schema.annealed({ min: 0 }), 1e-3, "The optimizers' step size."),
  tau: option(schema.number({ above: 0, max: 1 }), 0.005, 'How far the target networks move on each update.'),
  temperature: option(
    schema.either(positive, learned),
    { initial: 1 },
    'α, the weight of the entropy bonus: fixed, or learned as { initial, min, max }.',
  ),
  targetEntropy: option(schema.orNull(schema.number()), null, 'What a learned α steers towards. Higher explores more.'),
};
type Options = OptionValues<typeof options>;

/** What the maximum-entropy algorithms have in common. */
export const MAXIMUM_ENTROPY = {
  loop: 'off-policy',
  supports: { actions: ['bounded', 'hybrid'], memory: true },
  options,
  // A fixed α or a limit is in units of reward, so it keeps its meaning only if the rewards are not rescaled.
  implied({ temperature = {} }: Partial<Options>): { normalizeReward?: false } {
    const isPinned = typeof temperature === 'number' || (temperature.min ?? temperature.max) !== undefined;
    return isPinned ? { normalizeReward: false } : {};
  },
  check({ temperature, targetEntropy }: Omit<Options, 'tau'>): void {
    if (typeof temperature !== 'number' || targetEntropy === null) return;
    throw new UsageError(
      'targetEntropy steers a learned temperature, but the temperature is fixed. Remove one of them.',
    );
  },
} as const;

/** The temperature α, and its optimizer if it is learned. */
export function entropyTemperature(
  given: Options['temperature'],
  learningRate: number | Schedule,
): [Temperature, Record<string, Optimizer>] {
  if (typeof given === 'number') return [fixedTemperature(given), {}];
  const temperature = learnedTemperature(given);
  // Momentum would build up while α rests at a limit, and hold it there after the gradient has turned.
  return [temperature, { temperature: adam({ temperature }, { learningRate, beta1: 0 }) }];
}

/** A normal distribution, squashed into the action's bounds by tanh. A hybrid action has a choice beside it. */
export function squashedActor(task: Task): Actor {
  const { actionSize, choices } = task;
  const body = task.network('actor', { outputs: 2 * actionSize - choices });
  return choices > 0 ? hybridActor(body, { choices }) : tanhNormalActor(body);
}

/** For an actor: the critics, their targets and the temperature, as a loss takes them, and what updates them all. */
export function softActorCritic<A extends Actor>(
  task: Task,
  { gamma, tau, targetEntropy, ...options }: Options & { readonly gamma: number },
  actor: A,
  critics: Ensemble = task.critics(2),
): [SacLossOptions & { actor: A }, Omit<OfflineParts, 'loss'>] {
  const learningRate = task.updateSchedule(options.learningRate);
  const [temperature, temperatureOptimizer] = entropyTemperature(options.temperature, learningRate);
  const targetCritics = task.target('critics', critics);
  const optimizers = { networks: adam({ actor, critics }, { learningRate }), ...temperatureOptimizer };
  const after = { temperature, critics: softUpdate(critics, targetCritics, { tau }) };
  return [
    { actor, critics, targetCritics, temperature, gamma, targetEntropy: targetEntropy ?? undefined },
    { actor, critic: critics, optimizers, after },
  ];
}

/** What the presets for MuJoCo's tasks share. */
export const MUJOCO = { hidden: [128, 128], warmupSteps: 10_000, stepsPerEnv: 32 };

/** Soft actor-critic, for bounded continuous actions. Haarnoja et al. 2018. */
export const sac = defineAlgorithm({
  ...MAXIMUM_ENTROPY,
  name: 'sac',
  description: 'Soft actor-critic: continuous control from few steps',
  steps: 200_000,
  options: { ...options, gsde: gsdeOption },
  check(options, env) {
    MAXIMUM_ENTROPY.check(options);
    checkGsde(options, env);
  },
  // A preset's gsde must not shut out what it does not combine with.
  implied: (given) => ({ ...MAXIMUM_ENTROPY.implied(given), ...((given.network || given.memory) && { gsde: null }) }),
  // Late rewards spread sooner, and the last policy does not swing with a high rate.
  defaults: { nSteps: 3, learningRate: { from: 1e-3, to: 0 } },
  presets: {
    'Pendulum-v1': { steps: 20_000, options: { nSteps: 1, learningRate: 1e-3, warmupSteps: 100 } },
    'PendulumNoVel-v1': {
      steps: 30_000,
      options: { memory: 'gru', gamma: 0.98, stepsPerEnv: 4, updatesPerStep: 0.25 },
    },
    // With a learned α, the noise fades before the goal is found.
    'MountainCarContinuous-v0': {
      steps: 50_000,
      options: {
        gsde: 64,
        temperature: 0.1,
        normalizeReward: false,
        warmupSteps: 0,
        batchSize: 128,
        stepsPerEnv: 32,
        updatesPerStep: 0.5,
      },
    },
    'PointReach-v0': {
      steps: 10_000,
      options: { hindsight: 4, hidden: [64, 64], gamma: 0.95, batchSize: 128, nSteps: 1 },
    },
    'HalfCheetah-v5': { steps: 1_000_000, options: { ...MUJOCO, nSteps: 1 } },
    // With a gamma of 0.99 it learns to sprint and fall, for a return of about 1,500.
    'Hopper-v5': { steps: 1_000_000, options: { ...MUJOCO, gamma: 0.996, updatesPerStep: 0.5 } },
  },

  build(task, options) {
    const actor = gsdeActor(task, options, { squash: true, learnFeatures: true }) ?? squashedActor(task);
    const [terms, parts] = softActorCritic(task, options, actor);
    return { ...parts, loss: sacLoss(terms) };
  },
});
