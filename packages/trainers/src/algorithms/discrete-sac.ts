import { categoricalActor } from '@rl/nn';
import { discreteSacLoss } from '@rl/objectives';
import { defineAlgorithm } from '../algorithm/index.js';
import { MAXIMUM_ENTROPY, softActorCritic } from './sac.js';

/** The paper's 98% of the highest entropy keeps the policy all but uniform, whatever it costs. */
const ENTROPY_SHARE = 0.5;

/** Soft actor-critic for discrete actions. Its usual target entropy is half of log(legal actions). Christodoulou 2019. */
export const discreteSac = defineAlgorithm({
  ...MAXIMUM_ENTROPY,
  name: 'discrete-sac',
  description: 'Soft actor-critic for discrete actions',
  supports: { actions: ['discrete'], memory: true },
  steps: 100_000,
  defaults: { stepsPerEnv: 16, updatesPerStep: 0.5, batchSize: 64, learningRate: { from: 1e-3, to: 0 }, tau: 0.01 },
  presets: { 'CartPole-v1': { steps: 100_000 }, 'TicTacToe-v0': { steps: 200_000 } },

  build(task, options) {
    const actor = categoricalActor(task.network('actor', { outputs: task.actionSize }));
    const [terms, parts] = softActorCritic(task, options, actor);
    const targetEntropyShare = options.targetEntropy === null ? ENTROPY_SHARE : undefined;
    return { ...parts, loss: discreteSacLoss({ ...terms, targetEntropyShare }) };
  },
});
