import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, toArrays, useRuntime } from '@rl/runtime';
import { assertAllClose, assertEqual, ndarray, Rng } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { gru, lstm } from '../index.js';

const recorded = JSON.parse(readFileSync(new URL('../testing/recurrent.json', import.meta.url), 'utf8'));
const [BATCH, TIME, INPUTS, SIZE] = [3, 6, 4, 5];
const CELLS = Object.entries({ gru, lstm });

const wave = (number, shape) =>
  tf.tensor(
    Array.from({ length: tf.util.sizeFromShape(shape) }, (_, i) => Math.sin(number + 0.7 * i * i)),
    shape,
  );
const starts = () =>
  tf.tensor(
    recorded.starts.map((start) => Array.from({ length: TIME }, (_, time) => [time === start])),
    undefined,
    'bool',
  );
const expectRecorded = ({ data }, wanted) =>
  assertAllClose(ndarray([...data]), ndarray(wanted), { atol: 1e-5, rtol: 1e-5 });

onRuntimes(['native', 'wasm', 'cuda', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test.each(CELLS)("%s has PyTorch's values and gradients, across the starts of episodes", (name, make) => {
    using layer = make({ inputs: INPUTS, size: SIZE, rng: new Rng(0) });
    const weights = Object.values(layer.variables);
    weights.forEach((variable, i) => variable.assign(wave(2 + i, variable.shape)));
    const [x, state] = [wave(0, [BATCH, TIME, INPUTS]), wave(1, [BATCH, layer.stateSize])].map((t) => tf.variable(t));
    const forward = () => {
      const { output, states } = layer.unroll(x, state, starts());
      return { output, final: tf.slice(states, [0, TIME - 1, 0]) };
    };
    using run = compile(() => {
      const weighted = (y, number) => tf.sum(tf.mul(y, wave(number, y.shape)));
      const total = ({ output, final }) => tf.add(weighted(output, 9), weighted(final, 8));
      return { ...forward(), grads: tf.variableGrads(() => total(forward()), [x, state, ...weights]).grads };
    });
    const { output, final, grads } = run();
    expectRecorded(output, recorded[name].output);
    expectRecorded(final, recorded[name].final);
    expect(recorded[name].gradients).toHaveLength(2 + weights.length);
    [x, state, ...weights].forEach((variable, i) => expectRecorded(grads[variable.name], recorded[name].gradients[i]));
  });

  test.each(CELLS)('%s gives the same bits step by step as unrolled, with an axis of agents', (_, make) => {
    using layer = make({ inputs: INPUTS, size: SIZE, rng: new Rng(1) });
    const [x, isFirst] = [wave(0, [BATCH, TIME, 2, INPUTS]), tf.stack([starts(), tf.reverse(starts(), 0)], 2)];
    let state = toArrays(wave(1, [BATCH, 2, layer.stateSize]));
    using unroll = compile((state) => layer.unroll(x, state, isFirst));
    using step = compile((input) => layer.step(input.x, input.state, input.isFirst));
    const whole = unroll(state);
    const at = (time, { shape, dtype, data }) => toArrays(tf.unstack(tf.tensor(data, shape, dtype), 1)[time]);
    for (let time = 0; time < TIME; time++) {
      const one = step({ x: at(time, toArrays(x)), isFirst: at(time, toArrays(isFirst)), state });
      assertEqual(one, { output: at(time, whole.output), state: at(time, whole.states) });
      state = one.state;
    }
  });
});

describe('eagerly', () => {
  beforeAll(() => useRuntime('tfjs-cpu'));
  const layer = () => lstm({ inputs: 2, size: 3, rng: new Rng(0) });

  test('a first step forgets even a state that is not finite', () => {
    const [x, cell] = [tf.ones([1, 2]), layer()];
    const fresh = cell.step(x, tf.fill([1, 6], NaN), tf.tensor([[true]]));
    assertEqual(toArrays(fresh), toArrays(cell.step(x, tf.zeros([1, 6]))));
  });

  test.each([
    [
      'step',
      [
        [4, 3],
        [4, 6],
      ],
      'it takes 2 inputs, but was given [4, 3]',
    ],
    [
      'step',
      [
        [4, 2],
        [4, 3],
      ],
      'the state is [4, 3], but must be [4, 6]',
    ],
    [
      'step',
      [
        [4, 2],
        [4, 6],
        [4, 1],
      ],
      'isFirst is float32 [4, 1], but must be bool [4, 1]',
    ],
    [
      'unroll',
      [
        [4, 2],
        [4, 6],
      ],
      'unroll takes [batch, time, inputs]',
    ],
    [
      'unroll',
      [
        [4, 5, 2],
        [5, 6],
      ],
      'the state is [5, 6], but must be [4, 6]',
    ],
  ])('%s refuses the shapes %j', (method, shapes, message) => {
    expect(() => layer()[method](...shapes.map((shape) => tf.zeros(shape)))).toThrow(message);
  });
});
