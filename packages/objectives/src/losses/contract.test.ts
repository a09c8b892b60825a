import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import * as nn from '@rl/nn';
import { compile, toArrays, toTensors, traceProgram, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, bounded, categorical, ndarray, Rng, TensorDict, unbounded } from '@rl/tensor';
import { workShares } from '../../../../testing/shards.js';
import { expectValues } from '../../../../testing/tensors.js';
import * as objectives from '../index.js';

const { fixedTemperature, learnedTemperature, totalLoss } = objectives;
const [FEATURES, ACTIONS] = [3, 2];

/** Networks that are equal on every call. With `shared` they have one trunk, and otherwise equal copies of it. */
function networks(shared) {
  const rng = new Rng(0);
  const trunks = [];
  const on = (extraInputs, outputs) => {
    if (!shared || trunks.length === 0)
      trunks.push(nn.mlp({ inputs: 4, hidden: [], outputs: FEATURES, rng: new Rng(1) }));
    const trunk = trunks.at(-1);
    const head = nn.mlp({ inputs: FEATURES + extraInputs, hidden: [5], outputs, activation: 'tanh', rng });
    const apply = (input) => head.apply([input].flat().map((x, i) => (i === 0 ? trunk.apply(x) : x)));
    return nn.defineNetwork({ parts: { trunk, head }, apply });
  };
  const withTarget = (name, network) => ({
    [name]: network,
    [`target${name[0].toUpperCase()}${name.slice(1)}`]: nn.targetNetwork(network),
  });
  const twins = (extraInputs, outputs) => nn.ensemble([on(extraInputs, outputs), on(extraInputs, outputs)]);
  const squashed = () => nn.tanhNormalActor(on(0, 2 * ACTIONS));
  const implicit = () => {
    const [body, head] = [on(0, 3), nn.implicitQuantiles({ inputs: 3, cosines: 3, hidden: [], outputs: ACTIONS, rng })];
    return nn.defineNetwork({ parts: { body, head }, apply: ([x, levels]) => head.apply([body.apply(x), levels]) });
  };
  return {
    trunks,
    implicit,
    on,
    twins,
    withTarget,
    squashed,
    soft: () => ({ actor: squashed(), ...withTarget('critics', twins(ACTIONS, 1)), temperature: learnedTemperature() }),
    deterministic: () => withTarget('actor', nn.deterministicActor(on(0, ACTIONS))),
    onPolicy: () => ({
      actor: nn.normalActor(on(0, 2 * ACTIONS)),
      critic: on(0, 1),
      entropyWeight: 0.1,
      normalizeAdvantage: true,
    }),
  };
}

const OPTIONS = {
  dqnLoss: (n) => ({ ...n.withTarget('critic', n.on(0, ACTIONS)), double: true }),
  discreteCqlLoss: (n) => n.withTarget('critic', n.on(0, ACTIONS)),
  c51Loss: (n) => ({ ...n.withTarget('critic', n.on(0, 5 * ACTIONS)), support: { min: -2, max: 2, atoms: 5 } }),
  qrDqnLoss: (n) => ({ ...n.withTarget('critic', n.on(0, 5 * ACTIONS)), quantiles: 5, double: true }),
  iqnLoss: (n) => ({ ...n.withTarget('critic', n.implicit()), quantiles: 3, policyQuantiles: 4 }),
  discreteSacLoss: (n) => ({
    actor: nn.categoricalActor(n.on(0, ACTIONS)),
    ...n.withTarget('critics', n.twins(0, ACTIONS)),
    temperature: learnedTemperature(),
  }),
  sacLoss: (n) => n.soft(),
  redqLoss: (n) => ({ ...n.soft(), subsetSize: 1 }),
  cqlLoss: (n) => ({ ...n.soft(), samples: 2, lagrange: { multiplier: learnedTemperature(), targetGap: 1 } }),
  crossqLoss: (n) => ({ actor: n.squashed(), critics: n.twins(ACTIONS, 1), temperature: learnedTemperature() }),
  tqcLoss: (n) => ({ ...n.soft(), ...n.withTarget('critics', n.twins(ACTIONS, 4)), droppedQuantiles: 1 }),
  ddpgLoss: (n) => ({ ...n.deterministic(), ...n.withTarget('critic', n.on(ACTIONS, 1)) }),
  td3Loss: (n) => ({ ...n.deterministic(), ...n.withTarget('critics', n.twins(ACTIONS, 1)) }),
  td3BcLoss: (n) => OPTIONS.td3Loss(n),
  iqlLoss: (n) => ({ actor: n.squashed(), ...n.withTarget('critics', n.twins(ACTIONS, 1)), value: n.on(0, 1) }),
  discreteIqlLoss: (n) => ({
    actor: nn.categoricalActor(n.on(0, ACTIONS)),
    ...n.withTarget('critics', n.twins(0, ACTIONS)),
    value: n.on(0, 1),
  }),
  cloningLoss: (n) => ({ actor: n.squashed() }),
  pqnLoss: (n) => ({ critic: n.on(0, ACTIONS) }),
  alphaZeroLoss: (n) => ({ actor: nn.categoricalActor(n.on(0, ACTIONS)), critic: n.on(0, 1) }),
  a2cLoss: (n) => n.onPolicy(),
  reinforceLoss: (n) => n.onPolicy(),
  ppoLoss: (n) => n.onPolicy(),
  ppoKlLoss: (n) => ({ ...n.onPolicy(), penalty: objectives.klPenalty() }),
};
const NAMES = Object.keys(OPTIONS);
const TEMPORAL = NAMES.slice(0, NAMES.indexOf('cloningLoss'));

function lossOf(name, more = {}, parts = networks(false)) {
  return objectives[name]({ ...OPTIONS[name](parts), ...more });
}

/** The first `rows` of one fixed batch. */
function batchOf(name, rows = 5) {
  const rng = new Rng(2);
  const normal = (size) => unbounded({ shape: [size] }).sample(rng, [5]);
  const action = /qn|discrete|c51/.test(name) ? categorical(ACTIONS) : bounded({ shape: [ACTIONS], low: -1, high: 1 });
  const terminated = ndarray([[0], [1], [0], [0], [1]], { dtype: 'bool' });
  const fields = {
    observation: normal(4),
    action: action.sample(rng, [5]),
    next: { observation: normal(4), reward: normal(1), terminated },
    advantage: normal(1),
    valueTarget: normal(1),
    actionLogProb: normal(1),
    oldPolicy: { loc: normal(ACTIONS), scale: bounded({ shape: [ACTIONS], low: 1, high: 2 }).sample(rng, [5]) },
    policyTarget: bounded({ shape: [ACTIONS], low: 0, high: 1 }).sample(rng, [5]),
  };
  return new TensorDict(fields, [5]).slice(0, rows).fields;
}

/** A row's draws do not depend on how many rows there are. */
const wave = (shape) => tf.sin(tf.reshape(tf.range(1, shape.reduce((a, b) => a * b, 1) + 1), shape));
const rng = { normal: wave, uniform: (shape) => tf.abs(wave(shape)) };
const run = (loss, batch) => toArrays(loss(toTensors(batch), rng));
const column = (values, dtype = 'float32') => ndarray(values, { shape: [values.length, 1], dtype });
const CLOSE = { rtol: 1e-4, atol: 1e-5 };
const expectClose = (actual, wanted) => {
  expect(Object.keys(actual)).toEqual(Object.keys(wanted));
  for (const key of Object.keys(wanted)) assertAllClose(actual[key], wanted[key], CLOSE);
};

beforeAll(() => useRuntime('wasm'));
afterEach(() => tf.disposeVariables());

describe.each(NAMES)('%s', (name) => {
  test('each term reaches exactly the variables that it lists', () => {
    const [loss, batch] = [lossOf(name), toTensors(batchOf(name))];
    expect(Object.keys(loss(batch, rng).losses).sort()).toEqual(Object.keys(loss.trains).sort());
    for (const [term, variables] of Object.entries(loss.trains)) {
      const { grads } = tf.variableGrads(() => loss(batch, rng).losses[term]);
      expect([term, ...Object.keys(grads).sort()]).toEqual([
        term,
        ...variables.map((variable) => variable.name).sort(),
      ]);
    }
  });

  test.each([1, 5])('compiled on %d rows, a shared trunk gets the sum of what separate ones get eagerly', (rows) => {
    const batch = batchOf(name, rows);
    const [shared, separate] = [true, false].map((isShared) => {
      const parts = networks(isShared);
      const loss = lossOf(name, {}, parts);
      const kernels = parts.trunks.map((trunk) => trunk.variables['0.kernel']);
      return (tensors) => {
        const { result, gradients } = withGradients(() => loss(tensors, rng), totalLoss, kernels);
        return { ...result.losses, gradient: tf.addN(Object.values(gradients)) };
      };
    });
    using compiled = compile(shared);
    expectClose(compiled(batch), toArrays(separate(toTensors(batch))));
  });

  test('padded steps take no part', () => {
    const loss = lossOf(name);
    const [padded, plain] = [{ ...batchOf(name), valid: column([1, 1, 1, 0, 0], 'bool') }, batchOf(name, 3)].map(
      (batch) => run(loss, batch),
    );
    expectClose(padded.losses, plain.losses);
    expectClose(padded.metrics, plain.metrics);
  });

  test('its products divide evenly among shards of the batch', () => {
    const loss = lossOf(name);
    const variables = [...new Set(Object.values(loss.trains).flat())];
    const step = (batch) => {
      const { result, gradients } = withGradients(() => loss(batch, rng), totalLoss, variables);
      return { result, gradients };
    };
    const weights = { valid: column([1, 1, 1, 0], 'bool'), priorityWeight: column([1, 2, 3, 4]) };
    expect(workShares(traceProgram(step, { ...batchOf(name, 4), ...weights }), 2)).toEqual([0.5, 0.5]);
  });

  test('it leaves only its result', () => {
    const [loss, batch] = [lossOf(name), toTensors(batchOf(name))];
    const before = tf.memory().numTensors;
    tf.dispose(loss(batch, rng));
    expect(tf.memory().numTensors).toBe(before);
  });

  test('plain functions stand for all its networks, and the variables that they capture get the same gradients', () => {
    const options = OPTIONS[name](networks(false));
    const plain = (value) => {
      if (typeof value.apply !== 'function') return value;
      if (value.size === undefined) return (input) => value.apply(input);
      return Array.from({ length: value.size }, (_, i) => (input) => value.apply(input)[i]);
    };
    const original = objectives[name](options);
    const loss = objectives[name](
      Object.fromEntries(Object.entries(options).map(([key, value]) => [key, plain(value)])),
    );
    const variables = [...new Set(Object.values(original.trains).flat())];
    const batch = toTensors(batchOf(name));
    const gradients = (of) => toArrays(withGradients(() => of(batch, rng), totalLoss, variables).gradients);
    expectClose(gradients(loss), gradients(original));
    expect(loss.trains.critic ?? loss.trains.actor).toEqual([]);
  });

  test('a missing key, a short action and an unknown option are refused', () => {
    const [loss, batch] = [lossOf(name), batchOf(name)];
    const key = name === 'alphaZeroLoss' ? 'policyTarget' : 'action';
    const { [key]: _, ...rest } = batch;
    expect(() => run(loss, rest)).toThrow(`${name} needs the key ${key}`);
    expect(() => run(loss, { ...batch, [key]: batchOf(name, 1)[key] })).toThrow(/\[1[\],]/);
    expect(() => lossOf(name, { gama: 0.9 })).toThrow('gama');
  });
});

describe.each(TEMPORAL)('%s', (name) => {
  test('three steps to the next observation are discounted by γ³', () => {
    const batch = batchOf(name);
    const far = run(lossOf(name, { gamma: 0.5 }), { ...batch, stepsToNextObs: column([3, 3, 3, 3, 3], 'float64') });
    expectClose(far.losses, run(lossOf(name, { gamma: 0.125 }), batch).losses);
    expect(far.tdError).not.toEqual(run(lossOf(name, { gamma: 0.5 }), batch).tdError);
  });

  test("priority weights weigh the critic's term", () => {
    const loss = lossOf(name);
    const weighted = run(loss, { ...batchOf(name), priorityWeight: column([2, 2, 0, 0, 0]) });
    assertAllClose(weighted.losses.critic, run(loss, batchOf(name, 2)).losses.critic, CLOSE);
    expect(weighted.tdError.shape).toEqual([5, 1]);
  });

  test('γ above 1, and per-step scalars that would broadcast, are refused', () => {
    expect(() => lossOf(name, { gamma: 1.01 })).toThrow(`${name}: gamma`);
    const [loss, batch, flat] = [lossOf(name), batchOf(name), ndarray([1, 1, 1, 1, 1])];
    for (const key of ['reward', 'terminated']) {
      expect(() => run(loss, { ...batch, next: { ...batch.next, [key]: flat } })).toThrow(`${key} is [5]`);
    }
    for (const key of ['priorityWeight', 'stepsToNextObs', 'valid']) {
      expect(() => run(loss, { ...batch, [key]: flat })).toThrow(`${key} is [5]`);
    }
  });
});

describe.each(['sacLoss', 'discreteSacLoss', 'redqLoss', 'crossqLoss', 'tqcLoss', 'cqlLoss'])('%s', (name) => {
  test.each([
    ['upper', { max: 2 }, 5, 2],
    ['lower', { min: 0.5 }, 0.1, 0.5],
  ])('the %s limit of α works alone', (_, limits, drifted, limit) => {
    const temperature = learnedTemperature(limits);
    temperature.variables.logAlpha.assign(tf.scalar(Math.log(drifted)));
    const { losses, metrics } = run(lossOf(name, { temperature }), batchOf(name));
    expectValues(metrics.alpha, [limit]);
    expectClose(losses, run(lossOf(name, { temperature: fixedTemperature(limit) }), batchOf(name)).losses);
  });
});
