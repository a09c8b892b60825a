import { adam, softUpdate, type Actor } from '@rl/nn';
import { discreteIqlLoss, iqlLoss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { MAXIMUM_ENTROPY } from './sac.js';

const { learningRate, tau } = MAXIMUM_ENTROPY.options;
const expectile = schema.number({ above: 0, below: 1 });

/** Implicit Q-learning, for continuous actions. It needs a dataset. Kostrikov et al. 2022. */
export const iql = defineAlgorithm({
  name: 'iql',
  description: 'Implicit Q-learning: imitates the better actions of a dataset',
  loop: 'offline',
  supports: { actions: ['bounded', 'unbounded'], memory: true },
  steps: 50_000,
  options: {
    learningRate,
    tau,
    expectile: option(expectile, 0.7, "At 0.5 it values the dataset's own policy, and towards 1 its best actions."),
    inverseTemperature: option(schema.nonNegative, 3, 'At 0 it imitates all actions. Higher favours the better ones.'),
  },
  defaults: { learningRate: { from: 1e-3, to: 0 } },
  presets: { 'Pendulum-v1': { steps: 30_000, options: { gamma: 0.98 } } },

  build(task, options) {
    const { gamma, tau, expectile, inverseTemperature } = options;
    const actor = task.actor();
    const critics = task.critics(2);
    const value = task.network('value', { outputs: 1 });
    const targetCritics = task.target('critics', critics);
    const learningRate = task.updateSchedule(options.learningRate);
    const lossFor = task.action.kind === 'categorical' ? discreteIqlLoss : iqlLoss;
    return {
      actor,
      critic: critics,
      loss: lossFor({ actor: actor as Actor, critics, targetCritics, value, gamma, expectile, inverseTemperature }),
      squaredError: true,
      optimizers: { networks: adam({ actor, critics, value }, { learningRate }) },
      after: { critics: softUpdate(critics, targetCritics, { tau }) },
    };
  },
});

/** Implicit Q-learning for discrete actions. It needs a dataset. Kostrikov et al. 2022. */
export const discreteIql = defineAlgorithm({
  ...iql.definition,
  name: 'discrete-iql',
  description: 'Implicit Q-learning for discrete actions, from a dataset',
  supports: { ...iql.definition.supports, actions: ['discrete'] },
  presets: { 'CartPole-v1': { steps: 20_000, options: { batchSize: 128, expectile: 0.9, nSteps: 3 } } },
});
