import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor, hybridActor, hybridCritic } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { expectValues } from '../../../../testing/tensors.js';
import { discreteSacLoss, fixedTemperature, sacLoss, usualTargetEntropy } from '../index.js';

beforeAll(() => useRuntime('wasm'));

const masked = (...rows) => ({ actionMask: tf.tensor(rows) });
/** Its uniform draws favour one of three choices. */
const favouring = (choice) => ({
  normal: tf.zeros,
  uniform: (shape) => tf.broadcastTo(tf.tensor([0, 1, 2].map((i) => (i === choice ? 0.999 : 0.001))), shape),
});

test.each([0, 2])("with the choice %d drawn, a hybrid actor gets discrete SAC's exact gradient", (choice) => {
  const logits = tf.variable(tf.tensor([[0.3, 2, -0.4]]));
  const values = () => tf.tensor([[1, 50, 3]]);
  const observation = masked([true, false, true]);
  const next = { observation, reward: tf.zeros([1, 1]), terminated: tf.tensor([[false]]) };
  const gradient = (lossOf, actor, critic, action) => {
    const loss = lossOf({ actor, critics: [critic], targetCritics: [critic], temperature: fixedTemperature(0.5) });
    const term = () => loss({ observation, action, next }, favouring(choice)).losses.actor;
    return tf.variableGrads(term, [logits]).grads[logits.name];
  };
  const exact = gradient(
    discreteSacLoss,
    categoricalActor(() => logits),
    values,
    tf.zeros([1], 'int32'),
  );
  const [actor, critic] = [hybridActor(() => logits, { choices: 3 }), hybridCritic(values, { choices: 3 })];
  expect(actor.apply(observation).sample(favouring(choice)).value.dataSync()[choice]).toBe(1);
  expectValues(gradient(sacLoss, actor, critic, tf.tensor([[1, 0, 0]])), [...exact.dataSync()]);
  expect(exact.dataSync()[2]).toBeLessThan(0);
});

test('the target entropy of a hybrid action is half of log(legal choices), less 1 for each amount', () => {
  const actor = hybridActor(() => tf.zeros([2, 2 * 2 + 3]), { choices: 3 });
  const policy = actor.apply(masked([true, true, true], [true, false, false]));
  expectValues(usualTargetEntropy(policy, policy.sample(favouring(0))), [Math.log(3) / 2 - 2, -2]);
});
