import { adam } from '@rl/nn';
import { klPenalty, ppoKlLoss, ppoLoss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { ACTOR_CRITIC, actorCritic } from './actor-critic.js';

/** The settings of Schulman et al. 2017, with batches of 2,000 steps, so that a run ends on exactly a million. */
const MUJOCO = { envs: 8, stepsPerEnv: 250, batchSize: 125, learningRate: { from: 6e-4, to: 0 } };
const FEW_EPOCHS = { envs: 16, epochs: 4 };

/** Proximal policy optimisation, for any action. Schulman et al. 2017. */
export const ppo = defineAlgorithm({
  ...ACTOR_CRITIC,
  name: 'ppo',
  description: 'Proximal policy optimisation: the robust first choice',
  steps: 300_000,
  options: {
    ...ACTOR_CRITIC.options,
    clipEpsilon: option(schema.annealed({ min: 0 }), 0.2, "How far one batch may change an action's probability."),
    klTarget: option(
      schema.orNull(schema.positive),
      null,
      'The KL divergence of an adaptive penalty, or null to clip.',
    ),
  },
  replaces: { klTarget: ['clipEpsilon'] },

  build(task, options) {
    const { criticWeight, entropyWeight, normalizeAdvantage, klTarget } = options;
    const [networks, settings] = actorCritic(task, options);
    const terms = { ...networks, criticWeight, entropyWeight, normalizeAdvantage };
    const parts = { ...networks, optimizers: { networks: adam(networks, settings) } };
    if (klTarget === null)
      return { ...parts, loss: ppoLoss({ ...terms, clipEpsilon: task.updateSchedule(options.clipEpsilon) }) };
    // β adapts on every minibatch, not once a batch as in the paper, so it takes smaller steps.
    const penalty = klPenalty({ target: klTarget, increase: 1.1, decrease: 1 / 1.1 });
    return { ...parts, loss: ppoKlLoss({ ...terms, penalty }), after: { penalty }, withOldPolicy: true };
  },

  // They start from those of RL Baselines3 Zoo. docs/results.md and docs/simulators.md have the score of each.
  presets: {
    // With a gamma of 0.98, a third of the seeds end below 500.
    'CartPole-v1': { steps: 100_000, options: { stepsPerEnv: 32, epochs: 8, clipEpsilon: { from: 0.2, to: 0 } } },
    'Pendulum-v1': { steps: 300_000, options: { gamma: 0.95 } },
    'Acrobot-v1': { steps: 500_000, options: { ...FEW_EPOCHS, stepsPerEnv: 256, lambda: 0.94 } },
    'MountainCar-v0': {
      steps: 1_000_000,
      options: { ...FEW_EPOCHS, stepsPerEnv: 16, batchSize: 64, lambda: 0.98, learningRate: 3e-4 },
    },
    'Catch-v0': {
      steps: 400_000,
      options: { ...FEW_EPOCHS, activation: 'relu', stepsPerEnv: 32, batchSize: 128, gamma: 0.95, entropyWeight: 0.03 },
    },
    'TicTacToe-v0': { steps: 600_000 },
    'HalfCheetah-v5': { steps: 1_000_000, options: { ...MUJOCO, gamma: 0.98, lambda: 0.92, initialScale: 0.4 } },
    // With less exploration, more seeds stall at a return of 1,000 to 2,000.
    'Hopper-v5': { steps: 1_000_000, options: { ...MUJOCO, gamma: 0.995, initialScale: 1, entropyWeight: 0.003 } },
    'Walker2d-v5': { steps: 1_000_000, options: { ...MUJOCO, initialScale: 0.6 } },
    'InvertedPendulum-v5': { steps: 100_000, options: { ...MUJOCO, initialScale: 0.4 } },
  },
});
