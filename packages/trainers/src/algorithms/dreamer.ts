import * as tf from '@tensorflow/tfjs-core';
import { adam, categoricalActor, defineNetwork, heUniform, mlp, Normal, rssm, softUpdate } from '@rl/nn';
import type { Actor, Initializer, Network, NetworkInput } from '@rl/nn';
import { dreamerLoss, observedState, returnRange, type FlatObservation, type SequenceBatch } from '@rl/objectives';
import { actionKind, KEYS, option, schema, UsageError } from '@rl/tensor';
import { defineAlgorithm } from '../algorithm/index.js';

/** The classes over which a reward or a value is predicted. */
const BINS = 63;
/** The earlier steps of a sequence give the belief time to fill. */
const STARTS = 8;
/** The share of a discrete policy that stays uniform, and the limits of a continuous one's standard deviation. */
const EXPLORATION = { uniformShare: 0.01, leastScale: 0.1, mostScale: 1 };

const upTo = (max: number): typeof schema.count => schema.number({ min: 1, max, integer: true });
const rate = schema.annealed({ min: 0 });

/** Starts a network's outputs at this share of their usual size. */
function withOutputGain(gain: number): Initializer {
  return (layer, rng) => {
    const { kernel, bias } = heUniform()(layer, rng);
    return { kernel: layer.isLast ? kernel.map((weight) => gain * weight) : kernel, bias };
  };
}

const stateIn = (input: NetworkInput): tf.Tensor => (input as FlatObservation).features;

function discreteActor(body: Network, actions: number): Actor {
  const { uniformShare } = EXPLORATION;
  const apply = (input: NetworkInput): tf.Tensor =>
    tf.log(tf.add(tf.mul(tf.softmax(body.apply(stateIn(input))), 1 - uniformShare), uniformShare / actions));
  return categoricalActor(defineNetwork({ parts: { body }, apply }));
}

/** A normal distribution whose mean is within ±1, and whose standard deviation starts near its upper limit. */
function continuousActor(body: Network): Actor {
  const { leastScale, mostScale } = EXPLORATION;
  const apply = (input: NetworkInput): Normal => {
    const output = body.apply(stateIn(input));
    const [loc, raw] = tf.split(output, 2, output.rank - 1);
    return new Normal(tf.tanh(loc), tf.add(leastScale, tf.mul(mostScale - leastScale, tf.sigmoid(tf.add(raw, 2)))));
  };
  return defineNetwork({ parts: { body }, apply });
}

/**
 * DreamerV3, in a size that suits a processor. Hafner et al. 2023. It also learns to predict an action mask. The policy
 * may miss a cue that matters only to a later reward. These parts differ from the paper:
 *
 * - The recurrent layer is a plain GRU. Layer norm and Adam replace RMS norm and LaProp.
 * - Rewards and observations are normalised first, so 63 bins up to ±22,000 are enough for rewards and values.
 * - A sequence starts from an empty state, and trajectories start only from its last steps.
 * - Those steps are known not to be terminal, so they have the weight 1. TorchRL weights them by the prediction.
 * - For short runs, the learning rates and the entropy bonus are higher, and `gamma` is lower.
 */
export const dreamer = defineAlgorithm({
  name: 'dreamer',
  description: 'DreamerV3: learns a model of the task, and a policy within that model, from few steps',
  loop: 'off-policy',
  supports: { actions: ['discrete', 'bounded'], agents: 'one' },
  steps: 30_000,
  options: {
    beliefSize: option(upTo(4096), 64, "The units of the model's recurrent layer, which remembers the past."),
    latents: option(upTo(128), 8, 'The categorical variables that describe the present step.'),
    classes: option(upTo(128), 8, 'The classes of each of those.'),
    sequenceLength: option(upTo(1024), 16, 'The steps of a stored sequence. What lies further back is not remembered.'),
    starts: option(upTo(1024), STARTS, "How many of each sequence's last steps a trajectory is imagined from."),
    horizon: option(upTo(100), 15, 'The steps of an imagined trajectory.'),
    lambda: option(schema.fraction, 0.95, 'The λ of the returns. Lower trusts the critic more, and higher the model.'),
    entropyWeight: option(schema.nonNegative, 3e-3, 'The weight of the entropy bonus. Higher explores more.'),
    learningRate: option(rate, { from: 2e-3, to: 0 }, "Adam's step size for the actor and the critic."),
    modelLearningRate: option(rate, 3e-3, "Adam's step size for the world model."),
    tau: option(schema.number({ above: 0, max: 1 }), 0.02, "How far the critic's slow copy moves on each update."),
  },
  defaults: { activation: 'silu', layerNorm: true, warmupSteps: 400, stepsPerEnv: 2, updatesPerStep: 0.5 },
  // The decoder predicts one flat row, and the bins are spaced for normalised rewards. Hindsight gives no sequences.
  fixed: {
    imageEncoder: null,
    inputs: {},
    network: null,
    nSteps: 1,
    prioritized: null,
    hindsight: null,
    normalizeReward: true,
  },
  presets: {
    'Pendulum-v1': { steps: 4000, options: { gamma: 0.96, horizon: 10 } },
    'CartPole-v1': { steps: 15_000, options: { starts: 4, updatesPerStep: 0.25 } },
  },
  implied: ({ sequenceLength = Infinity }) => (sequenceLength < STARTS ? { starts: sequenceLength } : {}),
  check({ starts, sequenceLength }) {
    if (starts <= sequenceLength) return;
    throw new UsageError(`dreamer: starts is ${starts}, but a sequence has ${sequenceLength} steps. Lower starts.`);
  },

  build(task, options) {
    const { actionSize: actions, featureSize, observation } = task;
    const { hidden, activation, layerNorm, beliefSize: size, latents, classes } = options;
    const width = hidden.at(-1) ?? size;
    const layers = { activation, layerNorm, rng: task.rng.split('networks') };
    const dynamics = task.keep('dynamics', rssm({ inputs: width, actions, size, latents, classes, width, ...layers }));
    const onState = (name: string, outputs: number, sizes: readonly number[], gain = 1): Network =>
      task.keep(
        name,
        mlp({ inputs: dynamics.stateSize, hidden: sizes, outputs, initializer: withOutputGain(gain), ...layers }),
      );
    const shallow = hidden.slice(0, 1);
    const hasMask = observation.kind === 'composite' && KEYS.actionMask in observation.entries;
    const model = {
      encoder: task.keep(
        'embedding',
        mlp({
          inputs: featureSize,
          hidden: hidden.slice(0, -1),
          outputs: width,
          initializer: withOutputGain(1),
          ...layers,
        }),
      ),
      dynamics,
      decoder: onState('decoder', featureSize, hidden),
      // Rewards and values start at 0. Random ones would be vast, and slow to unlearn.
      reward: onState('reward', BINS, shallow, 0),
      continuation: onState('continuation', 1, shallow),
      ...(hasMask && { legality: onState('legality', actions, shallow) }),
    };
    const actor =
      actionKind(task.action) === 'discrete'
        ? discreteActor(onState('actor', actions, hidden, 0.01), actions)
        : continuousActor(onState('actor', 2 * actions, hidden, 0.01));
    const critic = onState('critic', BINS, hidden, 0);
    const targetCritic = task.target('critic', critic);
    const range = returnRange();
    const { gamma, lambda, horizon, starts, entropyWeight } = options;
    const settings = { gamma, lambda, horizon, starts, entropyWeight };
    const loss = dreamerLoss({ model, actor, critic, targetCritic, returnRange: range, ...settings });
    const [modelRate, learningRate] = [options.modelLearningRate, options.learningRate].map((x) =>
      task.updateSchedule(x),
    );

    return {
      actor,
      sequenceModel: {
        length: options.sequenceLength,
        stateSize: size,
        observe({ observation, recurrentState: belief }, rng) {
          const state = observedState(model, belief, observation, rng);
          return { features: state, state };
        },
        remember: dynamics.advance,
      },
      loss: (batch, rng) => loss(batch as SequenceBatch, rng),
      optimizers: {
        model: adam(model, { learningRate: modelRate, maxGradientNorm: 100 }),
        behavior: adam({ actor, critic }, { learningRate, maxGradientNorm: 100 }),
      },
      after: { range, critic: softUpdate(critic, targetCritic, { tau: options.tau }) },
    };
  },
});
