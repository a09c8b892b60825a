import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { categoricalActor, mlp, normalActor, trustRegion } from '@rl/nn';
import { compile, toArrays, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, Rng } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { totalLoss, trpoLoss } from '../index.js';

const { cases } = JSON.parse(readFileSync(new URL('../testing/trpo.json', import.meta.url), 'utf8'));
const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([k, x]) => [k, change(x, k)]));
const asArrays = (record) => toArrays(mapValues(record, (x) => tf.tensor(x)));

onRuntimes(['wasm', 'tfjs-cpu', 'cuda'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test.each(Object.keys(cases))("%s: the loss, its gradients and the step are sb3-contrib's", (name) => {
    const { before, after, maxKl, ...recorded } = cases[name];
    const sizes = { inputs: before['0.kernel'].length, hidden: [3], outputs: before['1.bias'].length };
    const body = mlp({ ...sizes, activation: 'tanh', rng: new Rng(0) });
    const actor = before.logScale ? normalActor(body, { scale: tf.variable(tf.zeros([1])) }) : categoricalActor(body);
    actor.restoreState(asArrays(before));
    const steps = mapValues(recorded.batch, (x) => tf.tensor(x));
    const action = before.logScale ? steps.action : tf.cast(steps.action, 'int32');
    const oldPolicy = actor.apply(steps.observation).parameters();
    const loss = trpoLoss({ actor, normalizeAdvantage: true });
    const region = trustRegion({ actor }, { maxKl, iterations: 4 });

    using update = compile((batch) => {
      const { value, gradients } = withGradients(() => loss(batch), totalLoss, region.trains);
      region.step(gradients, () => ({ loss: totalLoss(loss(batch)), metrics: loss(batch).metrics }));
      return { value, gradients: mapValues(actor.variables, ({ name }) => gradients[name]) };
    });
    const { value, gradients } = update(toArrays({ ...steps, action, oldPolicy, valueTarget: steps.advantage }));

    expect(value.data[0]).toBeCloseTo(recorded.loss, 6);
    assertAllClose(gradients, asArrays(recorded.gradients), { rtol: 1e-5, atol: 1e-6 });
    assertAllClose(actor.saveState(), asArrays(after), { rtol: 1e-4, atol: 1e-5 });
    // sb3-contrib limits KL(new ‖ old), and the paper KL(old ‖ new).
    const now = actor.apply(steps.observation);
    const old = now.withParameters(oldPolicy);
    expect(tf.mean(now.kl(old)).arraySync()).toBeCloseTo(recorded.reverseKl, 5);
    expect(region.saveState().kl.data[0]).toBeCloseTo(tf.mean(old.kl(now)).arraySync(), 5);
  });
});
