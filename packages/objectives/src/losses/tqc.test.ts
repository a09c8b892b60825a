import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, TanhNormal } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { expectValues } from '../../../../testing/tensors.js';
import { fixedTemperature, learnedTemperature, tqcLoss } from '../index.js';
import { expectRecorded, layer, RECORDED, recordedBatch, withRecorded } from '../testing/quantiles.js';

beforeAll(() => useRuntime('wasm'));

test("its terms and gradients are sb3-contrib's", () => {
  const { tqc, gamma } = RECORDED;
  const [mean, logScale] = tqc.actor.map(layer);
  const actor = defineNetwork({
    parts: { mean, logScale },
    apply: (x) => new TanhNormal(mean.apply(x), tf.exp(logScale.apply(x))),
  });
  const critics = tqc.critics.map(layer);
  const targetCritics = tqc.targets.map(layer);
  const temperature = learnedTemperature({ initial: 0.5 });
  const loss = tqcLoss({ actor, critics, targetCritics, temperature, gamma, droppedQuantiles: 1 });
  const gradients = [
    ...withRecorded([mean, logScale], tqc.gradients.actor),
    ...withRecorded(critics, tqc.gradients.critics),
    [temperature.variables.logAlpha, tqc.gradients.logAlpha],
  ];
  expectRecorded(loss, recordedBatch('amount'), { ...tqc, gradients });
});

/** With γ = 1, no reward, log π = 0 and critics that give 0, the TD error is the mean of the quantiles that are kept. */
function meanOfKept(targets, droppedQuantiles) {
  const zero = tf.zeros([1, 1]);
  const loss = tqcLoss({
    actor: () => ({ sample: () => ({ value: tf.zeros([1, 1]), logProb: tf.zeros([1]) }) }),
    critics: targets.map((row) => () => tf.zeros([1, row.length])),
    targetCritics: targets.map((row) => () => tf.tensor([row])),
    temperature: fixedTemperature(1),
    gamma: 1,
    droppedQuantiles,
  });
  return loss({ observation: zero, action: zero, next: { observation: zero, reward: zero, terminated: zero } }).tdError;
}

test.each([
  ['the highest of the pool, whichever critic gave them', [9, 1, 8], 1, (1 + 2 + 3 + 4) / 4],
  ['only as many of equal quantiles as it should', [4, 4, 4], 1, (2 + 3 + 4 + 4) / 4],
  ['nothing', [9, 1, 5], 0, 4],
])('the target drops %s', (_, first, dropped, wanted) => {
  expectValues(meanOfKept([first, [4, 2, 3]], dropped), [wanted]);
});

test('dropping every quantile is refused', () => {
  expect(() => meanOfKept([[1, 2]], 2)).toThrow('a critic gives only 2');
});
