import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { categoricalActor, defineModule, defineNetwork, mlp, Normal, rssm, targetNetwork, variablesOf } from '@rl/nn';
import { compile, toArrays, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, Rng } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { dreamerLoss, returnRange, symlog, totalLoss, twoHotError, twoHotMean } from '../index.js';

const recorded = JSON.parse(readFileSync(new URL('../testing/dreamer.json', import.meta.url), 'utf8'));
const { sizes, noise, starts, horizon } = recorded;
const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([k, x]) => [k, change(x, k)]));
const asArrays = (record) => toArrays(mapValues(record, (x) => tf.tensor(x)));

/** The recording's draws. A latent takes one number, and a discrete action one for each choice. */
const fixedRng = {
  uniform: (shape) => tf.add(tf.zeros(shape), shape.at(-1) === 1 ? noise.latents.map((u) => [u]) : noise.actions),
  normal: (shape) => tf.add(tf.zeros(shape), noise.normal),
};

/** The networks, the options and the batch of a recorded case. */
function load(name) {
  const { observations, actions, width, latents, classes, bins } = sizes;
  const { features, actionMask, action, isFirst, ...next } = mapValues(recorded.cases[name].batch, (x) => tf.tensor(x));
  const layers = { activation: 'silu', rng: new Rng(0) };
  const dynamics = rssm({ inputs: width, actions, size: width, width, latents, classes, ...layers });
  const onState = (outputs, ...hidden) => mlp({ inputs: dynamics.stateSize, hidden, outputs, ...layers });
  const model = {
    encoder: mlp({ inputs: observations, hidden: [width], outputs: width, ...layers }),
    dynamics,
    decoder: onState(observations, width, width),
    reward: onState(bins, width),
    continuation: onState(1, width),
    ...(actionMask && { legality: onState(actions, width) }),
  };
  const [body, critic] = [actions, bins].map((outputs) => onState(outputs, width, width));
  const all = defineModule('the agent', variablesOf({ ...model, actor: body, critic }));
  all.restoreState(asArrays(recorded.cases[name].variables));
  const targetCritic = targetNetwork(critic);
  for (const slow of Object.values(targetCritic.variables)) slow.assign(tf.mul(slow, recorded.slowShare));
  const range = returnRange();
  range.restoreState(asArrays(recorded.range));
  const output = (seen) => body.apply(seen.features);
  const actor = actionMask
    ? categoricalActor(defineNetwork({ parts: { body }, apply: output }))
    : defineNetwork({ parts: { body }, apply: (seen) => new Normal(output(seen), tf.onesLike(output(seen))) });
  const batch = {
    observation: { features, ...(actionMask && { actionMask }) },
    action: actionMask ? tf.cast(action, 'int32') : action,
    isFirst,
    next: { ...next, observation: { features: next.observation } },
  };
  return { all, batch, options: { model, actor, critic, targetCritic, returnRange: range, starts, horizon } };
}

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test.each(Object.keys(recorded.cases))("%s: the terms, their gradients and the range are TorchRL's", (name) => {
    const { all, batch, options } = load(name);
    const loss = dreamerLoss(options);
    using update = compile((steps) => {
      const { result, gradients } = withGradients(() => loss(steps, fixedRng), totalLoss, Object.values(all.variables));
      options.returnRange.update(result);
      return { losses: result.losses, gradients: mapValues(all.variables, ({ name }) => gradients[name]) };
    });
    const { losses, gradients } = update(toArrays(batch));

    const expected = recorded.cases[name];
    assertAllClose(losses, asArrays(expected.losses), { rtol: 1e-5, atol: 1e-6 });
    assertAllClose(gradients, asArrays(expected.gradients), { rtol: 1e-4, atol: 1e-5 });
    assertAllClose(options.returnRange.saveState(), asArrays(expected.range), { rtol: 1e-5, atol: 1e-6 });
  });
});

describe('eagerly', () => {
  beforeAll(() => useRuntime('tfjs-cpu'));

  test('a mask is refused to a model that cannot imagine one', () => {
    const { batch, options } = load('discrete');
    const loss = dreamerLoss({ ...options, model: { ...options.model, legality: undefined } });
    expect(() => loss(batch, fixedRng)).toThrow('needs a legality network');
  });

  test('symlog is odd, and has the slope 1 at 0', () => {
    const x = tf.tensor([1 - Math.E, 0, Math.E - 1]);
    expect([...symlog(x).dataSync()]).toEqual([expect.closeTo(-1, 6), 0, expect.closeTo(1, 6)]);
    expect(tf.grad(symlog)(x).arraySync()).toEqual([1 / Math.E, 1, 1 / Math.E].map((y) => expect.closeTo(y, 6)));
  });

  test('a number is shared between its two bins, and one beyond them all falls into the last', () => {
    const top = Math.expm1(10);
    const logits = tf.log([[0.125, 0.5, 0.375]]);
    const error = (target) => twoHotError(logits, tf.tensor([[target]])).dataSync()[0];
    expect(twoHotMean(logits).dataSync()[0] / top).toBeCloseTo(0.25, 6);
    expect(error(0)).toBeCloseTo(Math.log(2), 6);
    expect(error(-top / 4)).toBeCloseTo(0.25 * Math.log(8) + 0.75 * Math.log(2), 6);
    expect(error(1e30)).toBeCloseTo(-Math.log(0.375), 6);
    expect(() => twoHotError(logits, tf.tensor([0]))).toThrow('twoHotError');
  });
});
