import * as tf from '@tensorflow/tfjs-core';
import { adam, mapTensors, observationEncoder, type Network } from '@rl/nn';
import { gailLoss, gailReward, ppoLoss } from '@rl/objectives';
import { clamp, type Tensors } from '@rl/runtime';
import { actionKind, option, schema, unbounded, UsageError, type Spec } from '@rl/tensor';
import { defineAlgorithm, type Task } from '../algorithm/index.js';
import { ACTOR_CRITIC, actorCritic } from './actor-critic.js';
import { ppo } from './ppo.js';

const isWithinOne = (spec: Spec): boolean =>
  spec.kind === 'bounded' && spec.low.every((low) => low === -1) && spec.high.every((high) => high === 1);

/** An action as the environment gets it. A sample beyond the bounds would give the policy away, whatever its effect. */
function clipped(spec: Spec, action: Tensors): Tensors {
  if (spec.kind !== 'composite') return isWithinOne(spec) ? mapTensors(action, (x) => clamp(x, -1, 1)) : action;
  const parts = action as Record<string, Tensors>;
  return Object.fromEntries(Object.entries(spec.entries).map(([key, part]) => [key, clipped(part, parts[key])]));
}

/** A network of an observation and an action of any kind. */
function discriminatorFor(task: Task): Network {
  const isFlat = ['bounded', 'unbounded'].includes(actionKind(task.action)!);
  const encoder = observationEncoder(isFlat ? unbounded({ shape: [task.actionSize] }) : task.action);
  const body = task.network('discriminator', { outputs: 1, extraInputs: encoder.size });
  return {
    ...body,
    apply(input, mode) {
      const [observation, action] = input as Tensors[];
      return body.apply([observation, encoder.apply(clipped(task.action, action))], mode);
    },
  };
}

/** Generative adversarial imitation learning, with PPO in place of TRPO. It needs a dataset. Ho and Ermon 2016. */
export const gail = defineAlgorithm({
  name: 'gail',
  description: 'Adversarial imitation: practises until its play looks like a few demonstrations',
  loop: 'on-policy',
  supports: { actions: ['discrete', 'bounded', 'unbounded', 'composite'], demonstrations: true },
  steps: 300_000,
  options: {
    ...ACTOR_CRITIC.options,
    clipEpsilon: ppo.definition.options.clipEpsilon,
    discriminatorLearningRate: option(
      schema.annealed({ min: 0 }),
      3e-4,
      "The discriminator's step size. Lower it if the policy falls behind, and policyScore stays near 0.",
    ),
  },
  defaults: { epochs: 5 },
  fixed: { novelty: null, normalizeReward: false },
  presets: { 'Rally-v0': { steps: 300_000 } },

  check(options, env) {
    ACTOR_CRITIC.check(options, env);
    if (options.gamma === 1) throw new UsageError('gail: gamma must be below 1, since its rewards never end.');
  },

  build(task, options) {
    const { gamma, criticWeight, entropyWeight, normalizeAdvantage } = options;
    const [networks, settings] = actorCritic(task, options);
    const discriminator = discriminatorFor(task);
    const clipEpsilon = task.updateSchedule(options.clipEpsilon);
    const policyLoss = ppoLoss({ ...networks, criticWeight, entropyWeight, normalizeAdvantage, clipEpsilon });
    const discriminatorLoss = gailLoss({ discriminator });
    const learningRate = task.updateSchedule(options.discriminatorLearningRate);
    return {
      ...networks,
      reward({ observation, action, next, demonstration }) {
        const logit = discriminator.apply([observation, action]);
        const endings = { terminated: next.terminated, demonstrationTerminated: demonstration.next.terminated };
        // Values are then of about size 1. normalizeReward would not do: it blows up rewards that are all but equal.
        return tf.mul(1 - gamma, gailReward({ logit, ...endings }, { gamma }));
      },
      loss(batch, rng, step) {
        const policy = policyLoss(batch, rng, step);
        const { losses, metrics } = discriminatorLoss({ ...batch, demonstration: batch.demonstration! });
        return { losses: { ...policy.losses, ...losses }, metrics: { ...policy.metrics, ...metrics } };
      },
      optimizers: { networks: adam(networks, settings), discriminator: adam({ discriminator }, { learningRate }) },
    };
  },
});
