import * as tf from '@tensorflow/tfjs-core';
import { adam, orthogonal, trustRegion } from '@rl/nn';
import { trpoLoss, validMean, valueError } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm, type OnPolicyRows } from '../algorithm/index.js';
import { ACTOR_CRITIC, stochasticActor } from './actor-critic.js';

const { criticWeight: _weight, maxGradientNorm: _norm, ...shared } = ACTOR_CRITIC.options;

/**
 * Trust region policy optimisation, for any action. Schulman et al. 2015. It limits the paper's KL(old ‖ new), which
 * sb3-contrib reverses.
 */
export const trpo = defineAlgorithm({
  ...ACTOR_CRITIC,
  name: 'trpo',
  description: 'Trust region policy optimisation: one natural-gradient step for each batch',
  steps: 500_000,
  options: {
    ...shared,
    learningRate: option(
      schema.annealed({ min: 0 }),
      1e-3,
      "The critic's step size. epochs and batchSize are its too.",
    ),
    maxKl: option(schema.positive, 0.01, 'The mean KL divergence by which one batch may move the policy.'),
    damping: option(schema.nonNegative, 0.1, 'Added to the Fisher matrix. Higher is closer to the plain gradient.'),
    conjugateSteps: option(schema.count, 10, 'The iterations of conjugate gradients that find the direction.'),
    lineSearchSteps: option(schema.count, 10, 'The lengths of step that are tried, each 0.8 of the one before.'),
  },
  defaults: { stepsPerEnv: 256 },
  presets: {
    'CartPole-v1': { steps: 100_000, options: { stepsPerEnv: 128 } },
    'Pendulum-v1': { steps: 300_000, options: { gamma: 0.95 } },
  },

  build(task, options) {
    const { entropyWeight, normalizeAdvantage, damping } = options;
    const actor = stochasticActor(task, options);
    const critic = task.network('critic', { outputs: 1, initializer: orthogonal() });
    const region = trustRegion(
      { actor, ...(task.memory && { memory: task.memory }) },
      {
        maxKl: options.maxKl,
        damping,
        iterations: options.conjugateSteps,
        trials: options.lineSearchSteps,
      },
    );
    // The critic must leave the memory alone, or it would move the policy out of the region.
    const ownWeights = Object.entries(critic.variables).filter(([, variable]) => !region.trains.includes(variable));
    const learningRate = task.updateSchedule(options.learningRate);
    return {
      actor,
      critic,
      withOldPolicy: true,
      wholeBatch: { loss: trpoLoss({ actor, entropyWeight, normalizeAdvantage }), optimizers: { region } },
      loss(batch: OnPolicyRows) {
        const value = critic.apply(batch.observation, { training: true, valid: batch.valid });
        const { kl, stepShare } = region.variables;
        return {
          losses: { critic: validMean(batch, valueError(batch, value)) },
          metrics: { kl: tf.clone(kl), stepShare: tf.clone(stepShare) },
        };
      },
      optimizers: { critic: adam(Object.fromEntries(ownWeights), { learningRate }) },
    };
  },
});
