import { adam } from '@rl/nn';
import { pqnLoss, qLambda } from '@rl/objectives';
import { defineAlgorithm } from '../algorithm/index.js';
import { epsilonGreedyActor, Q_LEARNING } from './q-learning.js';

const { learningRate, maxGradientNorm, epsilon } = Q_LEARNING.options;

/**
 * Parallelised Q-learning, for discrete actions. Many environments take the place of a replay buffer, and layer norm
 * that of a target network. Gallici et al. 2024.
 */
export const pqn = defineAlgorithm({
  name: 'pqn',
  description: 'Q-learning from many environments at once, with no replay buffer',
  loop: 'on-policy',
  supports: { actions: ['discrete'], memory: true },
  steps: 1_000_000,
  options: { learningRate, maxGradientNorm, epsilon },
  defaults: { activation: 'relu', layerNorm: true, envs: 32, stepsPerEnv: 32, epochs: 2, batchSize: 128, lambda: 0.65 },
  presets: { 'CartPole-v1': { steps: 500_000 } },

  build(task, options) {
    const { gamma, lambda } = options;
    const critic = task.network('critic', { outputs: task.actionSize });
    const settings = {
      learningRate: task.updateSchedule(options.learningRate),
      maxGradientNorm: options.maxGradientNorm ?? undefined,
    };
    return {
      ...epsilonGreedyActor(task, critic, options.epsilon),
      critic,
      actionTargets: (steps) => qLambda(steps, { gamma, lambda, timeAxis: 1 }),
      loss: pqnLoss({ critic }),
      optimizers: { critic: adam({ critic }, settings) },
    };
  },
});
