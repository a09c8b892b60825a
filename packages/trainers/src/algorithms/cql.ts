import { adam, greedyActor } from '@rl/nn';
import { cqlLoss, discreteCqlLoss, learnedTemperature } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { DOUBLE, Q_NETWORK_OPTIONS, qNetwork } from './q-learning.js';
import { MAXIMUM_ENTROPY, softActorCritic, squashedActor } from './sac.js';

/* The presets are tuned on datasets that are half random play and half expert. */

const penaltyWeight = option(
  schema.nonNegative,
  1,
  "The weight of the penalty. Higher stays closer to the dataset's actions.",
);

/** Conservative Q-learning, for bounded continuous actions. It needs a dataset. Kumar et al. 2020. */
export const cql = defineAlgorithm({
  ...MAXIMUM_ENTROPY,
  name: 'cql',
  description: 'Conservative Q-learning: SAC that distrusts actions which its dataset lacks',
  loop: 'offline',
  supports: { actions: ['bounded'], memory: true },
  steps: 30_000,
  options: {
    ...MAXIMUM_ENTROPY.options,
    penaltyWeight,
    samples: option(schema.count, 10, "The actions that each of the penalty's three sources samples for each row."),
    targetGap: option(schema.orNull(schema.number()), null, 'Tunes a factor on the penalty to keep the gap near this.'),
  },
  defaults: { batchSize: 64 },
  presets: { 'Pendulum-v1': { steps: 20_000, options: { gamma: 0.98, samples: 4, penaltyWeight: 0.2 } } },
  // The gap is in units of reward too.
  implied: (given) =>
    typeof given.targetGap === 'number' ? { normalizeReward: false } : MAXIMUM_ENTROPY.implied(given),

  build(task, options) {
    const { penaltyWeight, samples, targetGap } = options;
    const [terms, parts] = softActorCritic(task, options, squashedActor(task));
    if (targetGap === null)
      return { ...parts, loss: cqlLoss({ ...terms, penaltyWeight, samples }), squaredError: true };
    const multiplier = task.keep('multiplier', learnedTemperature());
    const learningRate = task.updateSchedule(options.learningRate);
    return {
      ...parts,
      loss: cqlLoss({ ...terms, penaltyWeight, samples, lagrange: { multiplier, targetGap } }),
      squaredError: true,
      optimizers: { ...parts.optimizers, multiplier: adam({ multiplier }, { learningRate }) },
    };
  },
});

/** Conservative Q-learning for discrete actions. It needs a dataset. Kumar et al. 2020. */
export const discreteCql = defineAlgorithm({
  name: 'discrete-cql',
  description: 'Conservative Q-learning for discrete actions, from a dataset',
  loop: 'offline',
  supports: { actions: ['discrete'], memory: true },
  steps: 50_000,
  options: { ...Q_NETWORK_OPTIONS, double: DOUBLE, penaltyWeight },
  presets: { 'CartPole-v1': { steps: 20_000, options: { nSteps: 5, penaltyWeight: 5 } } },

  build(task, options) {
    const { gamma, double, penaltyWeight } = options;
    const [{ critic, targetCritic }, updates] = qNetwork(task, options);
    const loss = discreteCqlLoss({ critic, targetCritic, gamma, double, penaltyWeight });
    return { actor: greedyActor(critic), critic, loss, squaredError: true, ...updates };
  },
});
