import * as tf from '@tensorflow/tfjs-core';
import { adamW, categoricalActor, defineModule, defineNetwork, deterministicActor, mlp, newVariable } from '@rl/nn';
import { trajectoryTransformer, type Actor, type Network } from '@rl/nn';
import { cloningLoss, validMean } from '@rl/objectives';
import { clamp, withoutGradients } from '@rl/runtime';
import { actionKind, option, schema } from '@rl/tensor';
import { defineAlgorithm, type ReplayRows, type SequenceModel, type Task } from '../algorithm/index.js';

const { count, orNull, positive } = schema;
const upTo = (max: number): typeof count => schema.number({ min: 1, max, integer: true });

/** What is known of the returns before the first update, in the environment's units. */
function returnStatistics(task: Task, targetReturn: number | null) {
  const scalar = (): tf.Variable => newVariable(() => tf.scalar(1), false);
  const known = { target: scalar(), lowest: scalar(), highest: scalar(), returnUnit: scalar(), rewardUnit: scalar() };
  task.keep('returns', defineModule("the dataset's returns", known));
  const read: SequenceModel['readEpisodes'] = (episodes) => {
    let [best, lowest, highest, largestReward] = [-Infinity, 0, 0, 0];
    for (const rewards of episodes) {
      let toGo = 0;
      for (const reward of rewards.toReversed()) {
        toGo += reward;
        lowest = Math.min(lowest, toGo);
        highest = Math.max(highest, toGo);
        largestReward = Math.max(largestReward, Math.abs(reward));
      }
      best = Math.max(best, toGo);
    }
    const target = targetReturn ?? best;
    tf.tidy(() => {
      known.target.assign(tf.scalar(target));
      known.lowest.assign(tf.scalar(Math.min(lowest, target)));
      known.highest.assign(tf.scalar(Math.max(highest, target)));
      known.returnUnit.assign(tf.scalar(Math.max(highest, -lowest) || 1));
      known.rewardUnit.assign(tf.scalar(largestReward || 1));
    });
  };
  return { ...known, read };
}

/** An actor that is one linear layer on the transformer's output. */
function actionHead(task: Task, size: number): Actor | Network {
  const layer = mlp({ inputs: size, hidden: [], outputs: task.actionSize, rng: task.rng.split('head') });
  const apply: Network['apply'] = (seen) => layer.apply((seen as ReplayRows['observation']).features);
  const head = task.keep('head', defineNetwork({ parts: layer.variables, apply }));
  const kind = actionKind(task.action);
  if (kind === 'discrete') return categoricalActor(head);
  return kind === 'bounded' ? deterministicActor(head) : head;
}

/**
 * The Decision Transformer. It needs a dataset. Chen et al. 2021.
 *
 * It minimises the squared error of the dataset's actions, or the cross-entropy of discrete ones, given the earlier steps
 * and the return that was still to come. It acts by asking for `targetReturn`, less what it has earned. The paper takes
 * those rewards from the environment. Here a network learns to tell each from its transition, so that the policy needs
 * only observations, like any other. Where a transition does not determine its reward, it counts the expected one.
 *
 * Also unlike the paper, the blocks have no dropout and cache their keys and values, so with several `layers` a step can
 * depend on more than `context` steps. A step's number is embedded from sinusoids, so an episode may have any length.
 */
export const decisionTransformer = defineAlgorithm({
  name: 'decision-transformer',
  description: 'Decision Transformer: acts as the episodes of a dataset did that earned a given return',
  loop: 'offline',
  supports: { actions: ['discrete', 'bounded', 'unbounded'] },
  steps: 20_000,
  options: {
    targetReturn: option(orNull(schema.number()), null, "The return to play for, or null for the dataset's highest."),
    context: option(upTo(1000), 8, 'The steps that the transformer attends to, and learns from at once.'),
    size: option(upTo(1024), 32, "The width of the transformer's tokens."),
    layers: option(upTo(12), 2, "The transformer's blocks."),
    heads: option(count, 1, 'The attention heads, which must divide size.'),
    learningRate: option(schema.annealed({ min: 0 }), { from: 1e-3, to: 0 }, "The optimizer's step size."),
    weightDecay: option(schema.nonNegative, 1e-4, "AdamW's weight decay."),
    maxGradientNorm: option(orNull(positive), 0.25, "The limit of the gradients' norm, or null for none."),
  },
  defaults: { hidden: [], batchSize: 128 },
  fixed: { gamma: 1, nSteps: 1, prioritized: null, normalizeReward: false },
  presets: {
    'Pendulum-v1': {
      steps: 15_000,
      options: { hidden: [64], context: 2, layers: 1, batchSize: 256, learningRate: { from: 5e-3, to: 0 } },
    },
    'CartPole-v1': { steps: 3000 },
  },

  build(task, options) {
    const { context, size, layers, heads, weightDecay } = options;
    const actions = task.actionSize;
    const returns = returnStatistics(task, options.targetReturn);
    const encoder = task.network('encoder', { outputs: size });
    const shape = { size, actions, context, layers, heads };
    const model = task.keep('transformer', trajectoryTransformer({ ...shape, rng: task.rng.split('transformer') }));
    const actor = actionHead(task, size);
    const rewardModel = task.keep(
      'rewardModel',
      mlp({ inputs: 2 * size + actions, hidden: [size], outputs: 1, rng: task.rng.split('rewardModel') }),
    );
    const cloning = cloningLoss({ actor });
    const asRow = (action: tf.Tensor): tf.Tensor =>
      action.dtype === 'int32'
        ? withoutGradients(() =>
            tf.cast(tf.equal(tf.expandDims(action, -1), tf.range(0, actions, 1, 'int32')), 'float32'),
          )
        : action;

    // A state is the transformer's cache, the step's number, the rewards so far, and the last observation and action.
    const widths = [model.stateSize, 1, 1, size, actions];
    const sequenceModel: SequenceModel = {
      length: context,
      stateSize: widths.reduce((sum, width) => sum + width),
      readEpisodes: returns.read,
      observe({ observation, isFirst, recurrentState }) {
        const [cache, stepCount, earlier, before, action] = tf.split(recurrentState, widths, 1);
        const seen = encoder.apply(observation);
        const reward = tf.mul(rewardModel.apply([before, action, seen]), returns.rewardUnit);
        const earned = tf.where(isFirst, earlier, tf.add(earlier, reward));
        // A policy that falls behind must not come to ask for what no step of the dataset had ahead of it.
        const wanted = clamp(tf.sub(returns.target, earned), returns.lowest, returns.highest);
        const returnToGo = tf.div(wanted, returns.returnUnit);
        const { output, state } = model.observe({ returnToGo, observation: seen, stepCount }, cache);
        return { features: output, state: tf.concat([state, stepCount, earned, seen, action], 1) };
      },
      remember(state, chosen) {
        const [cache, stepCount, earned, seen] = tf.split(state, widths, 1);
        const action = asRow(chosen as tf.Tensor);
        return tf.concat([model.remember({ action, stepCount }, cache), tf.add(stepCount, 1), earned, seen, action], 1);
      },
    };

    const learningRate = task.updateSchedule(options.learningRate);
    const maxGradientNorm = options.maxGradientNorm ?? undefined;
    return {
      actor,
      sequenceModel,
      loss(batch) {
        const { observation, next } = batch;
        const [seen, seenNext] = [observation, next.observation].map((x) => encoder.apply(x, { training: true }));
        const action = asRow(batch.action);
        const returnToGo = tf.div(batch.returnToGo!, returns.returnUnit);
        const steps = { returnToGo, observation: seen, action, stepCount: batch.stepCount! };
        const features = model.unroll(steps, batch.isFirst!);
        const { losses } = cloning({ observation: { ...observation, features }, action: batch.action });
        // No action follows an episode's last reward, which is often the largest and the least predictable.
        const valid = tf.logicalNot(next.terminated);
        const predicted = rewardModel.apply([seen, action, seenNext]);
        const reward = validMean({ valid }, tf.squaredDifference(predicted, tf.div(next.reward, returns.rewardUnit)));
        return { losses: { ...losses, reward }, metrics: { targetReturn: returns.target } };
      },
      optimizers: {
        networks: adamW({ encoder, model, actor, rewardModel }, { learningRate, weightDecay, maxGradientNorm }),
      },
    };
  },
});
