import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, implicitQuantiles } from '@rl/nn';
import { iqnLoss, quantileLevels } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm, type TaskNetworkOptions } from '../algorithm/index.js';
import { DOUBLE, epsilonGreedyActor, Q_LEARNING, qNetwork } from './q-learning.js';
import { quantileCount } from './qr-dqn.js';

const width = schema.number({ min: 1, max: 4096, integer: true });

/**
 * Implicit quantile networks, for discrete actions. Dabney et al. 2018b. The policy takes the mean over evenly spaced
 * levels, where the paper draws them, so that it always gives the same action for an observation. Its cosines start at the
 * frequency 0, as in the paper, and Tianshou's at π. `double` is on by default, although the paper does without it.
 */
export const iqn = defineAlgorithm({
  ...Q_LEARNING,
  name: 'iqn',
  description: 'Q-learning with a network that predicts any quantile of the return',
  options: {
    ...Q_LEARNING.options,
    double: DOUBLE,
    quantiles: option(quantileCount, 8, 'How many an update draws for each step, and as many for its target.'),
    policyQuantiles: option(quantileCount, 32, 'How many are averaged to choose an action.'),
    cosines: option(width, 64, "The number of cosines that describe a quantile's level."),
    embeddingSize: option(width, 64, 'The width of the layer in which the observation meets the level.'),
    headHidden: option(schema.list(width, '[64]'), [64], 'The widths of the hidden layers after that one.'),
  },
  presets: {
    'CartPole-v1': {
      steps: 100_000,
      options: { nSteps: 3, dueling: true, policyQuantiles: 8, cosines: 16, headHidden: [] },
    },
  },

  build(task, options) {
    const { gamma, double, quantiles, policyQuantiles, cosines, embeddingSize: inputs, headHidden: hidden } = options;
    const shape = ({ outputs, noise }: TaskNetworkOptions): TaskNetworkOptions => ({
      outputs: inputs,
      noise,
      head: (rng) => implicitQuantiles({ inputs, cosines, hidden, outputs, noise, rng }),
    });
    const [networks, updates] = qNetwork(task, options, { shape });
    const critic = defineNetwork({
      parts: networks.critic.variables,
      apply(input, mode) {
        const observation = input as { features: tf.Tensor };
        const levels = tf.broadcastTo(
          quantileLevels(policyQuantiles),
          observation.features.shape.with(-1, policyQuantiles),
        );
        return tf.mean(networks.critic.apply([observation, levels], mode), -2);
      },
    });
    const loss = iqnLoss({ ...networks, gamma, double, quantiles, policyQuantiles });
    return { ...epsilonGreedyActor(task, critic, options.epsilon), critic, loss, ...updates };
  },
});
