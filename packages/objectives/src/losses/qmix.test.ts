import { afterEach, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, mlp, qmixMixer, targetNetwork, vdnMixer } from '@rl/nn';
import { compile, toArrays, toTensors, withGradients } from '@rl/runtime';
import { assertAllClose, categorical, ndarray, Rng, unbounded } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues } from '../../../../testing/tensors.js';
import { qmixLoss, totalLoss } from '../index.js';

const bool = (values) => ndarray(values, { dtype: 'bool' });
const reading = (key) => defineNetwork({ parts: {}, apply: (observation) => observation[key] });
const tables = (more) =>
  qmixLoss({ critic: reading('online'), targetCritic: reading('target'), mixer: vdnMixer(), gamma: 0.5, ...more });

/** Two rows of two agents, whose action values are in their observations. The team's values are 1 + 4 = 5. */
function literal(next = {}, more = {}) {
  const twice = (row) => ndarray([row, row]);
  const online = twice([
    [1, 2],
    [3, 4],
  ]);
  const target = twice([
    [10, 6],
    [2, 8],
  ]);
  return {
    observation: { online },
    action: ndarray([0, 1, 0, 1], { shape: [2, 2], dtype: 'int32' }),
    next: { observation: { online, target, ...next }, reward: ndarray([[1], [1]]), terminated: bool([[0], [1]]) },
    ...more,
  };
}
const maskOf = (values) => ({ actionMask: ndarray(values, { shape: [2, 2, 2], dtype: 'bool' }) });

function run(loss, batch) {
  using compiled = compile((tensors) => loss(tensors));
  return compiled(batch);
}

function mixed() {
  const rng = new Rng(0);
  const critic = mlp({ inputs: 4, hidden: [5], outputs: 2, rng });
  const mixer = qmixMixer({ agents: 3, stateSize: 5, width: 3, hidden: [4], rng });
  const options = { critic, targetCritic: targetNetwork(critic), mixer, targetMixer: targetNetwork(mixer) };
  return { options, mixer, loss: qmixLoss(options) };
}

function drawn(rows) {
  const rng = new Rng(1);
  const normal = (...shape) => unbounded({ shape }).sample(rng, rows);
  const terminated = ndarray([0, 1, 0, 0, 0, 1], { shape: [...rows, 1], dtype: 'bool' });
  return {
    observation: normal(3, 4),
    state: normal(5),
    action: categorical(2).sample(rng, [...rows, 3]),
    next: { observation: normal(3, 4), state: normal(5), reward: normal(1), terminated },
  };
}

onRuntimes(['wasm', 'tfjs-cpu'], () => {
  afterEach(() => tf.disposeVariables());

  describe('the target', () => {
    test.each([
      ['sums the best values: 1 + (10 + 8)/2', {}, literal(), 10],
      ["takes the critic's choice when double: 1 + (6 + 8)/2", { double: true }, literal(), 8],
      [
        'obeys each mask, and a terminal one may be empty: 1 + (10 + 2)/2',
        {},
        literal(maskOf([1, 1, 1, 0, 0, 0, 0, 0])),
        7,
      ],
      ['is discounted by γⁿ: 1 + (10 + 8)/4', {}, literal({}, { stepsToNextObs: ndarray([[2], [2]]) }), 5.5],
    ])('%s', (_, options, batch, target) => {
      expectValues(run(tables(options), batch).tdError, [(5 - target) ** 2, (5 - 1) ** 2]);
    });

    test('a live agent without a legal action is refused', () => {
      expect(() => run(tables(), literal(maskOf([1, 1, 0, 0, 1, 1, 1, 1])))).toThrow('allows no action');
    });
  });

  test('the mean obeys valid and priorityWeight', () => {
    expectValues(run(tables(), literal({}, { valid: bool([[0], [1]]) })).losses.critic, [16]);
    expectValues(run(tables(), literal({}, { priorityWeight: ndarray([[2], [1]]) })).losses.critic, [22]);
  });

  test('a time axis changes neither the loss nor the gradients', () => {
    const { loss } = mixed();
    using step = compile((batch) => {
      const { result, gradients } = withGradients(() => loss(batch), totalLoss, loss.trains.critic);
      return { loss: result.losses.critic, ...gradients };
    });
    const [flat, timed] = [[6], [2, 3]].map((rows) => step(drawn(rows)));
    expect(Object.keys(flat)).toHaveLength(1 + 4 + 14);
    for (const key of Object.keys(flat)) assertAllClose(timed[key], flat[key], { rtol: 1e-4, atol: 1e-6 });
  });

  test("the team's value rises with every agent's", () => {
    const { mixer } = mixed();
    const { state, next } = toTensors(drawn([6]));
    const values = tf.slice(next.state, [0, 0], [6, 3]);
    const slopes = toArrays(tf.grad((q) => tf.sum(mixer.apply([q, state])))(values));
    expect(Math.min(...slopes.data)).toBeGreaterThan(0);
  });

  test('a missing state or target, and flags for each agent, are refused', () => {
    const { loss, options } = mixed();
    const { state, ...batch } = drawn([6]);
    expect(() => run(loss, batch)).toThrow('qmixMixer needs the state');
    expect(() => run(loss, { ...batch, state: batch.observation })).toThrow('was given [6, 3] and [6, 3, 4]');
    const terminated = ndarray(Array(18).fill(0), { shape: [6, 3, 1], dtype: 'bool' });
    expect(() => run(loss, { ...batch, state, next: { ...batch.next, terminated } })).toThrow('is [6, 3, 1]');
    expect(() => qmixLoss({ ...options, targetMixer: undefined })).toThrow('give targetMixer');
  });
});
