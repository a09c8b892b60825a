import { redqLoss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { MAXIMUM_ENTROPY, softActorCritic, squashedActor } from './sac.js';

/** Randomised ensembled double Q-learning, for bounded continuous actions. Chen et al. 2021. */
export const redq = defineAlgorithm({
  ...MAXIMUM_ENTROPY,
  name: 'redq',
  description: 'SAC with ten critics and ten updates a step: the fewest steps, and the most time for each',
  steps: 10_000,
  options: {
    ...MAXIMUM_ENTROPY.options,
    critics: option(schema.count, 10, 'The size of the ensemble.'),
    subsetSize: option(schema.count, 2, 'How many target critics each update takes the minimum of.'),
  },
  defaults: { updatesPerStep: 10, batchSize: 64 },
  presets: { 'Pendulum-v1': { steps: 5000, options: { gamma: 0.98 } } },

  build(task, options) {
    const [terms, parts] = softActorCritic(task, options, squashedActor(task), task.critics(options.critics));
    return { ...parts, loss: redqLoss({ ...terms, subsetSize: options.subsetSize }), squaredError: true };
  },
});
