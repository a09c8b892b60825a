import { td3BcLoss, td3Loss } from '@rl/objectives';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { actionNoise, ddpg, DETERMINISTIC_OPTIONS, deterministicActorCritic } from './ddpg.js';

const TWIN_OPTIONS = {
  actorPeriod: option(schema.count, 2, "The critics' updates for each of the actor's and the targets'."),
  targetNoise: option(schema.nonNegative, 0.2, "The noise on the target's action, in units of half its range."),
  targetNoiseClip: option(schema.nonNegative, 0.5, 'That noise is clipped to ± this.'),
};

/** Twin delayed DDPG, for bounded continuous actions. Fujimoto et al. 2018. */
export const td3 = defineAlgorithm({
  ...ddpg.definition,
  name: 'td3',
  description: 'Twin delayed DDPG: a deterministic policy, with guards against overestimation',
  steps: 200_000,
  options: { ...ddpg.definition.options, ...TWIN_OPTIONS },
  // Late rewards spread sooner, and the last policy does not swing with a high rate.
  defaults: { nSteps: 3, learningRate: { from: 1e-3, to: 0 } },
  presets: {
    'Pendulum-v1': { steps: 20_000, options: { nSteps: 1, learningRate: 1e-3, gamma: 0.98 } },
    'PendulumNoVel-v1': {
      steps: 30_000,
      options: { memory: 'gru', gamma: 0.98, stepsPerEnv: 4, updatesPerStep: 0.25 },
    },
  },

  build(task, options) {
    const { gamma, targetNoise, targetNoiseClip, actorPeriod: period } = options;
    const [networks, parts] = deterministicActorCritic(task, options, { criticCount: 2, period });
    const loss = td3Loss({ ...networks, gamma, targetNoise, targetNoiseClip });
    return { ...parts, loss, targetActor: networks.targetActor, exploration: actionNoise(task, options) };
  },
});

/** TD3 with behaviour cloning. It needs a dataset. Fujimoto and Gu 2021. */
export const td3Bc = defineAlgorithm({
  name: 'td3-bc',
  description: 'TD3 held close to the actions of a dataset',
  loop: 'offline',
  supports: { actions: ['bounded'], memory: true },
  steps: 50_000,
  options: {
    ...DETERMINISTIC_OPTIONS,
    ...TWIN_OPTIONS,
    valueWeight: option(schema.nonNegative, 2.5, "The weight of the critic's value against imitating the dataset."),
  },
  presets: { 'Pendulum-v1': { steps: 30_000, options: { gamma: 0.98, valueWeight: 25 } } },

  build(task, options) {
    const { gamma, targetNoise, targetNoiseClip, valueWeight, actorPeriod: period } = options;
    const [networks, parts] = deterministicActorCritic(task, options, { criticCount: 2, period });
    return { ...parts, loss: td3BcLoss({ ...networks, gamma, targetNoise, targetNoiseClip, valueWeight }) };
  },
});
