import { adamW, categoricalActor, orthogonal } from '@rl/nn';
import { alphaZeroLoss } from '@rl/objectives';
import { gumbel, puct } from '@rl/search';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';

/** Where the moves' values are closer than this, the difference is mostly noise, and is not stretched into a sharp target. */
const LEAST_SPREAD = 0.4;
const METHODS = {
  gumbel: gumbel({ leastSpread: LEAST_SPREAD }),
  puct: puct({ noise: 0.25, temperature: 1, leastSpread: LEAST_SPREAD }),
};

/**
 * Self-play with tree search, for a game that hides nothing: the network learns what the search finds, and so guides the
 * next search better. Silver et al. 2018, with the Gumbel search of Danihelka et al. 2022.
 */
export const alphazero = defineAlgorithm({
  name: 'alphazero',
  description: 'Self-play with tree search, for board games',
  loop: 'search',
  supports: { actions: ['discrete'] },
  steps: 1_000_000,
  options: {
    search: option(schema.oneOf(['gumbel', 'puct']), 'gumbel', 'The search of self-play. puct needs more simulations.'),
    learningRate: option(schema.annealed({ min: 0 }), { from: 5e-3, to: 0 }, "The optimizer's step size."),
    weightDecay: option(schema.nonNegative, 0.05, 'The share of each weight that a step of size 1 takes away.'),
    criticWeight: option(schema.positive, 1, "The weight of the critic's loss."),
  },
  presets: { 'TicTacToe-v0': { steps: 200_000 } },

  build(task, { search, learningRate, weightDecay, criticWeight }) {
    const head = { sharedImageEncoder: true, initializer: orthogonal({ outputGain: 0.01 }) };
    const actor = categoricalActor(task.network('actor', { ...head, outputs: task.actionSize }));
    const critic = task.network('critic', { ...head, outputs: task.players });
    const settings = { learningRate: task.updateSchedule(learningRate), weightDecay, maxGradientNorm: 5 };
    return {
      actor,
      critic,
      search: METHODS[search],
      loss: alphaZeroLoss({ actor, critic, criticWeight }),
      optimizers: { networks: adamW({ actor, critic }, settings) },
    };
  },
});
