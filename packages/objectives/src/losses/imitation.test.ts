import { readFileSync } from 'node:fs';
import { beforeAll, describe, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor } from '@rl/nn';
import { toTensors, useRuntime } from '@rl/runtime';
import { ndarray } from '@rl/tensor';
import { expectValues } from '../../../../testing/tensors.js';
import { discreteIqlLoss, gailLoss, gailReward } from '../index.js';
import { expectRecorded, layer } from '../testing/quantiles.js';

beforeAll(() => useRuntime('wasm'));

/** What record_imitation.py recorded. */
const RECORDED = JSON.parse(readFileSync(new URL('../testing/imitation.json', import.meta.url), 'utf8'));

const linear = (kernel) => layer({ kernel, bias: kernel[0].map(() => 0) });

test("discreteIqlLoss has TorchRL's terms, gradients and TD errors", () => {
  const { kernels, batch: steps, losses, gradients, tdError } = RECORDED.discreteIql;
  const [logits, value] = [kernels.actor, kernels.value].map(linear);
  const critics = kernels.critics.map(linear);
  const targetCritics = kernels.targetCritics.map(linear);
  const loss = discreteIqlLoss({ actor: categoricalActor(logits), critics, targetCritics, value, gamma: 0.9 });
  const batch = {
    observation: ndarray(steps.observation),
    action: ndarray(steps.action, { dtype: 'int32' }),
    next: {
      observation: ndarray(steps.next.observation),
      reward: ndarray(steps.next.reward),
      terminated: ndarray(steps.next.terminated, { dtype: 'bool' }),
    },
  };
  const wanted = [gradients.actor, gradients.value, ...gradients.critics];
  const pairs = [logits, value, ...critics].map(({ variables }, i) => [variables.kernel, wanted[i]]);
  expectRecorded(loss, batch, { losses, gradients: pairs });
  expectValues(loss(toTensors(batch)).tdError, tdError.flat());
});

describe('GAIL', () => {
  const { kernel, batch: steps, loss, gradient, reward } = RECORDED.gail;
  const arrays = ({ observation, action }) => ({ observation: ndarray(observation), action: ndarray(action) });
  const flags = (values) => tf.tensor(values, [values.length, 1], 'bool');

  test("the discriminator has TorchRL's loss and gradient", () => {
    const discriminator = linear(kernel);
    const batch = { ...arrays(steps), demonstration: arrays(steps.demonstration) };
    const gradients = [[discriminator.variables.kernel, gradient]];
    expectRecorded(gailLoss({ discriminator }), batch, { losses: { discriminator: loss }, gradients });
  });

  test('a discriminator that is certain and wrong has a finite loss, which leaves out padding', () => {
    const rows = (logits) => ({ observation: tf.tensor(logits, [2, 1]), action: tf.zeros([2, 1]) });
    const batch = { ...rows([200, 999]), valid: flags([1, 0]), demonstration: rows([-100, -300]) };
    const { losses, metrics } = gailLoss({ discriminator: ([logit]) => logit })(batch);
    expectValues(tf.stack([losses.discriminator, metrics.policyScore, metrics.demonstrationScore]), [400, 1, 0]);
  });

  test("where no demonstration terminates, the reward is Tianshou's", () => {
    const logit = linear(kernel).apply([tf.tensor(steps.observation), tf.tensor(steps.action)]);
    const endings = { terminated: flags([0, 1, 0, 0, 0, 0]), demonstrationTerminated: flags([0, 0, 0, 0, 0, 0]) };
    expectValues(gailReward({ logit, ...endings }), reward.flat());
  });

  test('a step that terminates also earns the absorbing state, the more the more often demonstrations end', () => {
    const endings = { terminated: flags([0, 1, 0]), demonstrationTerminated: flags([1, 1, 1]) };
    // D = 3 / (3 + 1) there, and γ/(1 − γ) = 9.
    const wanted = [Math.LN2, Math.LN2 + 9 * Math.log(4), Math.LN2];
    expectValues(gailReward({ logit: tf.zeros([3, 1]), ...endings }, { gamma: 0.9 }), wanted);
  });
});
