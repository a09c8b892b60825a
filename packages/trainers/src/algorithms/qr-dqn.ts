import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, splitAtoms } from '@rl/nn';
import { qrDqnLoss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { DOUBLE, epsilonGreedyActor, Q_LEARNING, qNetwork } from './q-learning.js';

/** A loss compares every quantile with every target, so its size is the square of their number. */
export const quantileCount = schema.number({ min: 1, max: 1000, integer: true });

/**
 * Quantile regression DQN, for discrete actions. Dabney et al. 2018a. The loss is quadratic within one unit of the
 * normalised rewards, so quantiles that lie closer than that are drawn towards the mean. `double` is on by default,
 * although the paper does without it.
 */
export const qrDqn = defineAlgorithm({
  ...Q_LEARNING,
  name: 'qr-dqn',
  description: 'Q-learning of evenly spaced quantiles of the return, which need no range',
  options: {
    ...Q_LEARNING.options,
    double: DOUBLE,
    quantiles: option(quantileCount, 32, 'How many are predicted for each action.'),
  },
  presets: { 'CartPole-v1': { steps: 100_000, options: { nSteps: 3, dueling: true, quantiles: 10 } } },

  build(task, options) {
    const { gamma, double, quantiles, epsilon } = options;
    const [networks, updates] = qNetwork(task, options, { atoms: quantiles });
    const critic = defineNetwork({
      parts: networks.critic.variables,
      apply: (observation, mode) => tf.mean(splitAtoms(networks.critic.apply(observation, mode), quantiles), -1),
    });
    const loss = qrDqnLoss({ ...networks, gamma, double, quantiles });
    return { ...epsilonGreedyActor(task, critic, epsilon), critic, loss, ...updates };
  },
});
