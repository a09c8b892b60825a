import * as tf from '@tensorflow/tfjs-core';
import { initializers, layers, sequential } from '@tensorflow/tfjs-layers';
import { expect, test } from '@jest/globals';
import { assertAllClose } from '@rl/tensor';
import { compile, toArrays, useRuntime } from './index.js';
import { COMPILED, ints, runOnce, sample, usingRuntimes } from './testing/harness.js';

const seeded = () => initializers.glorotUniform({ seed: 1 });
const dense = (units, more = {}) => layers.dense({ units, kernelInitializer: seeded(), ...more });
const conv = (filters, more) => layers.conv2d({ filters, kernelSize: 3, kernelInitializer: seeded(), ...more });

/** A bias before a normalisation has a gradient of pure rounding error, so those layers have none. */
const MODELS = {
  'dense layers, with Adam': {
    stack: () => [dense(9, { inputShape: [3], activation: 'relu' }), dense(5, { activation: 'tanh' }), dense(2)],
    optimizer: () => tf.train.adam(0.01),
  },
  'batch and layer normalisation, with momentum': {
    stack: () => [
      dense(5, { inputShape: [3], useBias: false }),
      layers.batchNormalization({ momentum: 0.5 }),
      layers.layerNormalization(),
      dense(2),
    ],
    optimizer: () => tf.train.momentum(0.01, 0.9),
  },
  'convolutions, pooling and both normalisations, with momentum': {
    stack: () => [
      conv(4, { inputShape: [9, 8, 2], padding: 'same', useBias: false }),
      layers.batchNormalization({ momentum: 0.5 }),
      layers.maxPooling2d({ poolSize: 2, strides: 1 }),
      conv(3, { strides: 2, activation: 'relu' }),
      layers.averagePooling2d({ poolSize: 2, strides: 1 }),
      layers.flatten(),
      layers.layerNormalization(),
      dense(2),
    ],
    optimizer: () => tf.train.momentum(0.01, 0.9),
    x: sample([4, 9, 8, 2]),
  },
  'an embedding, with RMSprop': {
    stack: () => [
      layers.embedding({ inputDim: 4, outputDim: 3, inputLength: 2, embeddingsInitializer: seeded() }),
      layers.flatten(),
      dense(2),
    ],
    optimizer: () => tf.train.rmsprop(0.01),
    x: ints([
      [0, 1],
      [1, 1],
      [3, 0],
      [3, 1],
    ]),
  },
  'an LSTM, with SGD': {
    stack: () => [
      layers.lstm({
        units: 2,
        inputShape: [2, 3],
        kernelInitializer: seeded(),
        recurrentInitializer: initializers.orthogonal({ seed: 1 }),
      }),
    ],
    optimizer: () => tf.train.sgd(0.1),
    x: sample([4, 2, 3]),
  },
};

usingRuntimes(COMPILED, (runtime) => {
  test.each(Object.entries(MODELS))(
    '%s trains as in eager tfjs',
    async (_, { stack, optimizer, x = sample([4, 3]) }) => {
      const outcomes = [];
      for (const name of ['tfjs-cpu', runtime]) {
        await useRuntime(name);
        const [model, trainer] = [sequential({ layers: stack() }), optimizer()];
        const variables = model.trainableWeights.map((weight) => weight.read());
        using step = compile(({ x, y }) => ({
          loss: trainer.minimize(
            () => tf.mean(tf.squaredDifference(model.apply(x, { training: true }), y)),
            true,
            variables,
          ),
          prediction: model.apply(x),
        }));
        const steps = Array.from({ length: 5 }, () => step({ x, y: sample([4, 2]) }));
        expect(steps[4].loss.data[0]).toBeLessThan(steps[0].loss.data[0]);
        outcomes.push({ steps: { ...steps }, weights: toArrays({ ...model.getWeights() }) });
      }
      assertAllClose(outcomes[1], outcomes[0], { rtol: 1e-4, atol: 1e-5 });
    },
  );

  test('a layer that would be built inside the trace is refused', () => {
    expect(() => runOnce((x) => dense(2).apply(x), sample([4, 3]))).toThrow('build layers before compiling');
  });
});
