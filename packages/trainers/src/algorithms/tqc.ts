import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork } from '@rl/nn';
import { tqcLoss } from '@rl/objectives';
import { option, schema, UsageError } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';
import { quantileCount } from './qr-dqn.js';
import { MAXIMUM_ENTROPY, MUJOCO, softActorCritic, squashedActor } from './sac.js';

/** Truncated quantile critics, for bounded continuous actions. Kuznetsov et al. 2020. */
export const tqc = defineAlgorithm({
  ...MAXIMUM_ENTROPY,
  name: 'tqc',
  description: 'SAC whose critics learn quantiles of the return, and drop the highest against overestimation',
  steps: 200_000,
  options: {
    ...MAXIMUM_ENTROPY.options,
    critics: option(schema.count, 2, 'The size of the ensemble.'),
    quantiles: option(quantileCount, 25, 'How many each critic predicts.'),
    droppedQuantiles: option(
      schema.countOrZero,
      2,
      'How many of the highest quantiles a target leaves out, for each critic. More is more pessimistic.',
    ),
  },
  defaults: { nSteps: 3, learningRate: { from: 1e-3, to: 0 } },
  presets: {
    'Pendulum-v1': { steps: 20_000, options: { nSteps: 1, learningRate: 1e-3, warmupSteps: 100 } },
    'HalfCheetah-v5': { steps: 1_000_000, options: { ...MUJOCO, nSteps: 1, droppedQuantiles: 0 } },
  },
  check(options) {
    MAXIMUM_ENTROPY.check(options);
    const { quantiles, droppedQuantiles } = options;
    if (droppedQuantiles < quantiles) return;
    throw new UsageError(
      `droppedQuantiles is ${droppedQuantiles}, which leaves none of ${quantiles} quantiles. Lower it.`,
    );
  },

  build(task, options) {
    const actor = squashedActor(task);
    const critics = task.critics(options.critics, { outputs: options.quantiles });
    const [terms, parts] = softActorCritic(task, options, actor, critics);
    const critic = defineNetwork({
      parts: { critics },
      apply: (input, mode) => tf.mean(tf.concat(critics.apply(input, mode), -1), -1, true),
    });
    return { ...parts, critic, loss: tqcLoss({ ...terms, droppedQuantiles: options.droppedQuantiles }) };
  },
});
