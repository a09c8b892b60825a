import { adam, type Actor } from '@rl/nn';
import { cloningLoss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';

/** Behaviour cloning by maximum likelihood, for discrete and continuous actions. It needs a dataset. */
export const bc = defineAlgorithm({
  name: 'bc',
  description: 'Behaviour cloning: imitates all of a dataset, and ignores its rewards',
  loop: 'offline',
  supports: { actions: ['discrete', 'bounded', 'unbounded'], memory: true },
  steps: 20_000,
  options: { learningRate: option(schema.annealed({ min: 0 }), { from: 1e-3, to: 0 }, "The optimizer's step size.") },
  fixed: { gamma: 1, nSteps: 1, prioritized: null, normalizeReward: false },
  presets: {
    'Pendulum-v1': { steps: 20_000 },
    'CartPole-v1': { steps: 20_000 },
    // For three episodes, from which one wide layer generalises best.
    'Rally-v0': { steps: 10_000, options: { hidden: [1024], batchSize: 64 } },
  },

  build(task, options) {
    const actor = task.actor() as Actor;
    const trained = { actor, ...(task.memory && { memory: task.memory }) };
    const optimizer = adam(trained, { learningRate: task.updateSchedule(options.learningRate) });
    return { actor, loss: cloningLoss({ actor }), optimizers: { actor: optimizer } };
  },
});
