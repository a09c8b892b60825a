// The snapshots of generators, environments, collectors, networks and optimizers.
import { collector, randomPolicy } from '@rl/collectors';
import * as envs from '@rl/envs';
import { gymnasiumEnv } from '@rl/gymnasium';
import { MUJOCO_ENVS, mujocoEnv } from '@rl/mujoco';
import * as nn from '@rl/nn';
import { compile, tensorRng, toArrays, withGradients } from '@rl/runtime';
import { Rng, unbounded } from '@rl/tensor';
import { builtInTensorEnv } from '@rl/tensor-envs';
import * as tf from '@tensorflow/tfjs-core';
import { snapshotCase } from './snapshot.mjs';
import { times } from './values.mjs';

/** Random play that is saved within an episode, and goes on into the next. */
function playing(env, more = {}) {
  const source = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: 3, rng: new Rng(1) });
  const advance = () => {
    const { next, stepCount } = source.collect().fields;
    // Of an image, the places that are not black.
    const lit = next.observation.dtype === 'uint8' && [...next.observation.data].flatMap((x, i) => (x ? [i] : []));
    return { stepCount, next: { ...next, ...(lit && { observation: lit }) } };
  };
  return { parts: { source, ...more }, advance };
}

function transformed() {
  const [observations, rewards] = [new envs.RunningMoments([3]), new envs.RunningMoments([])];
  const transforms = [
    envs.frameSkip({ count: 2, pool: true }),
    envs.normalizeObservation({ moments: observations, mode: 'update' }),
    envs.normalizeReward({ moments: rewards, mode: 'update', gamma: 0.9 }),
    envs.timeFeature({ scale: 0.1 }),
    envs.frameStack({ count: 2 }),
    envs.episodeReturn(),
    envs.stepCounter(),
  ];
  return playing(envs.transformEnv(envs.builtInEnv('Pendulum-v1', { maxSteps: 10 }), transforms));
}

function generators() {
  const [rng, tensors, moments] = [new Rng(1).split('a', 2), tensorRng(new Rng(2)), new envs.RunningMoments([2])];
  const advance = () => {
    moments.add(Float64Array.of(rng.normal(), rng.uniform()));
    return [
      rng.integer(1000),
      moments.count,
      moments.mean,
      moments.variance,
      tf.tidy(() => toArrays(tensors.normal([3]))),
    ];
  };
  return { parts: { rng, tensors, moments }, advance };
}

/** Every kind of layer that has variables, each trained by another optimizer. */
function networks() {
  const rng = new Rng(1);
  const layers = {
    conv: nn.conv2d({ inputs: 1, outputs: 2, size: 2, rng }),
    batchNorm: nn.batchNorm({ size: 2 }),
    gru: nn.gru({ inputs: 8, size: 2, rng }),
    lstm: nn.lstm({ inputs: 2, size: 3, rng }),
    layerNorm: nn.layerNorm({ size: 3 }),
    mlp: nn.mlp({ inputs: 3, hidden: [3], outputs: 1, activation: 'tanh', rng }),
  };
  const { conv, batchNorm, gru, lstm, layerNorm, mlp } = layers;
  const learningRate = 0.05;
  const optimizers = {
    sgd: nn.sgd({ conv, batchNorm }, { learningRate, momentum: 0.9 }),
    rmsprop: nn.rmsprop({ gru }, { learningRate, momentum: 0.5, centered: true }),
    adamW: nn.adamW({ lstm }, { learningRate }),
    adam: nn.adam({ layerNorm, mlp }, { learningRate }),
  };
  const forward = (images, training) => {
    let x = tf.reshape(batchNorm.apply(conv.apply(images), { training }), [4, 8]);
    for (const cell of [gru, lstm]) x = cell.step(x, tf.fill([4, cell.stateSize], 0.5)).output;
    return mlp.apply(layerNorm.apply(x));
  };
  const trained = Object.values(optimizers).flatMap(({ trains }) => trains);
  const step = compile((images) => {
    const lossOf = ({ y }) => tf.mean(tf.squaredDifference(y, tf.tensor([[1], [-1], [0], [2]])));
    const { gradients } = withGradients(() => ({ y: forward(images, true) }), lossOf, trained);
    for (const optimizer of Object.values(optimizers)) optimizer.step(gradients);
    return forward(images, false);
  });
  const images = unbounded({ shape: [4, 3, 3, 1] }).sample(rng);
  return { parts: { ...layers, ...optimizers }, advance: () => times(2, () => step(images)) };
}

const envCases = (listed, open) =>
  listed.map(({ id }) => [`env-${id}`, snapshotCase(async () => playing(await open(id, { maxSteps: 5 })))]);

export const PART_CASES = {
  generators: snapshotCase(generators),
  networks: snapshotCase(networks),
  transforms: snapshotCase(transformed),
  // Its observations are whole numbers, so they repeat on any processor.
  gymnasium: snapshotCase(() => playing(gymnasiumEnv('FrozenLake-v1', { maxSteps: 5 }))),
  ...Object.fromEntries([
    ...envCases(envs.BUILT_IN_ENVS, envs.builtInEnv),
    ...envCases([{ id: 'TensorCartPole-v1' }], builtInTensorEnv),
    ...envCases(MUJOCO_ENVS, mujocoEnv),
  ]),
};
