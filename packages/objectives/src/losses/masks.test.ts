import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor, defineNetwork } from '@rl/nn';
import { compile, useRuntime } from '@rl/runtime';
import { ndarray } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues } from '../../../../testing/tensors.js';
import { a2cLoss, c51Loss, discreteCqlLoss, discreteSacLoss, dqnLoss, fixedTemperature } from '../index.js';

const reading = (read) => defineNetwork({ parts: {}, apply: read });
const shown = reading(({ values }) => values);
const uniform = categoricalActor(reading(({ values }) => tf.zerosLike(values)));
const seeing = (values, legal) => ({ values: ndarray([values]), actionMask: ndarray([legal], { dtype: 'bool' }) });

/** Q(s, a) is 0 and r is 1, so an error is the target. The best next action is illegal. */
const step = ({ now = [0, 0, 0], next = [5, 9, 2], legal = [1, 0, 1], terminated = 0 } = {}) => ({
  observation: seeing(now, [1, 1, 0]),
  action: ndarray([0], { dtype: 'int32' }),
  next: {
    observation: seeing(next, legal),
    reward: ndarray([[1]]),
    terminated: ndarray([[terminated]], { dtype: 'bool' }),
  },
});

function once(loss, batch) {
  using run = compile((tensors) => loss(tensors));
  return run(batch);
}

const critics = { critic: shown, targetCritic: shown, gamma: 0.9 };
const soft = { actor: uniform, critics: [shown], targetCritics: [shown], temperature: fixedTemperature(1), gamma: 0.9 };

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test.each([false, true])("DQN's target takes the best legal action, with double %s", (double) => {
    expectValues(once(dqnLoss({ ...critics, double }), step()).tdError, [5.5 ** 2]);
  });

  test("discrete SAC's target and entropy cover the legal actions", () => {
    const { tdError, metrics } = once(discreteSacLoss(soft), step());
    expectValues(tdError, [1 + 0.9 * (3.5 + Math.LN2)]);
    expectValues(metrics.entropy, [Math.LN2]);
  });

  test("discrete SAC's usual target entropy is a share of what the legal actions allow", () => {
    const loss = discreteSacLoss({ ...soft, temperature: fixedTemperature(Math.E), targetEntropyShare: 0.5 });
    expectValues(once(loss, step()).losses.temperature, [0.5 * Math.LN2]);
  });

  test("discrete CQL's penalty covers the legal actions", () => {
    expectValues(once(discreteCqlLoss(critics), step({ now: [0, 0, 50] })).losses.penalty, [Math.LN2]);
  });

  test("C51's target is the best legal action's returns", () => {
    // The legal actions return 0, so the target is 1: 0.9 on the atom 0, and 0.1 on the atom 10.
    const batch = step({ now: [Math.log(3), 0, 0, 0, 0, 0], next: [50, 0, 0, 50, 50, 0] });
    const { tdError } = once(c51Loss({ ...critics, support: { min: 0, max: 10, atoms: 2 } }), batch);
    expectValues(tdError, [-0.9 * Math.log(0.75) - 0.1 * Math.log(0.25)]);
  });

  test.each([
    ['DQN', dqnLoss(critics)],
    ['discrete SAC', discreteSacLoss(soft)],
  ])('for %s, only a terminal state may have no legal action', (_, loss) => {
    expectValues(once(loss, step({ legal: [0, 0, 0], terminated: 1 })).tdError, [1]);
    expect(() => once(loss, step({ legal: [0, 0, 0] }))).toThrow('allows no action');
  });

  test.each([
    [[1, 3, 100], [1, 1, 0], 2],
    [[1, 3, NaN], [1, 1, 0], 2],
    [[1, 3, 100], [0, 0, 0], 0],
  ])('the errors %j with the valid steps %j have the mean %d', (errors, valid, mean) => {
    const column = (values, dtype) => ndarray(values, { shape: [3, 1], dtype });
    const batch = {
      observation: { values: column([0, 0, 0]) },
      action: ndarray([0, 0, 0], { dtype: 'int32' }),
      advantage: column([0, 0, 0]),
      valueTarget: column(errors),
      valid: column(valid, 'bool'),
    };
    const loss = a2cLoss({ actor: uniform, critic: shown, criticWeight: 1, distance: 'l1' });
    expectValues(once(loss, batch).losses.critic, [mean]);
  });
});
