import { dqnLoss } from '@rl/objectives';
import { defineAlgorithm } from '../algorithm/index.js';
import { DOUBLE, epsilonGreedyActor, Q_LEARNING, qNetwork } from './q-learning.js';

const STEADY = { nSteps: 3, dueling: true };

/** Deep Q-learning, for discrete actions. Mnih et al. 2015. */
export const dqn = defineAlgorithm({
  ...Q_LEARNING,
  name: 'dqn',
  description: 'Deep Q-learning: discrete actions from few steps',
  options: { ...Q_LEARNING.options, double: DOUBLE },

  build(task, options) {
    const { gamma, double, epsilon } = options;
    const [{ critic, targetCritic }, updates] = qNetwork(task, options);
    const loss = dqnLoss({ critic, targetCritic, gamma, double });
    return { ...epsilonGreedyActor(task, critic, epsilon), critic, loss, squaredError: true, ...updates };
  },

  // They start from those of RL Baselines3 Zoo, with smaller networks. docs/results.md has the score of each.
  presets: {
    'CartPole-v1': { steps: 100_000, options: STEADY },
    'Acrobot-v1': { steps: 200_000, options: STEADY },
    'MountainCar-v0': { steps: 200_000, options: STEADY },
    'Catch-v0': { steps: 40_000, options: { ...STEADY, gamma: 0.95, batchSize: 32, updatesPerStep: 0.25 } },
    'BitFlip-v0': {
      steps: 100_000,
      options: {
        hindsight: 4,
        hidden: [256],
        dueling: true,
        gamma: 0.95,
        batchSize: 128,
        updatesPerStep: 0.125,
        epsilon: { from: 0.3, to: 0.05, fraction: 0.5 },
      },
    },
    'TicTacToe-v0': { steps: 200_000, options: { hidden: [128, 128], updatesPerStep: 0.25 } },
  },
});
