import { beforeAll, test } from '@jest/globals';
import fc from 'fast-check';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, ndarray, Rng } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues } from '../../../../testing/tensors.js';
import { gae, rewardToGo, td0, td1, tdLambda, vtrace } from '../index.js';

const KEYS = ['reward', 'value', 'nextValue', 'terminated', 'done', 'gamma', 'logProb', 'actionLogProb'];

function randomStep(rng, gamma) {
  const done = rng.uniform() < 0.25;
  const numbers = Object.fromEntries(KEYS.map((key) => [key, Math.fround(rng.normal())]));
  return { ...numbers, done, terminated: done && rng.uniform() < 0.5, gamma: gamma ?? rng.uniform() };
}

/* The definitions, as sums forwards over what is left of the episode. */

const restOf = (steps, t) => steps.slice(t, steps.findIndex(({ done }, i) => i >= t && done) + 1 || steps.length);
const weightedSum = (rest, term, factor) =>
  rest.reduce((sum, step, k) => sum + rest.slice(0, k).reduce((weight, s) => weight * factor(s), 1) * term(step), 0);
const oneStep = (s, next = s.nextValue) => s.reward + (s.terminated ? 0 : s.gamma * next);
const nStep = (rest) =>
  weightedSum(
    rest,
    (s) => (s === rest.at(-1) ? oneStep(s) : s.reward),
    (s) => s.gamma,
  );
const ratio = (s, limit) => Math.min(Math.exp(s.logProb - s.actionLogProb), limit);
const vtraceTarget = (rest) =>
  rest[0].value +
  weightedSum(
    rest,
    (s) => ratio(s, 1.5) * (oneStep(s) - s.value),
    (s) => s.gamma * ratio(s, 0.8),
  );

const definitions = (rest, lambda) => ({
  td0: oneStep(rest[0]),
  td1: nStep(rest),
  tdLambda: rest.reduce(
    (sum, _, k) => sum + (k < rest.length - 1 ? 1 - lambda : 1) * lambda ** k * nStep(rest.slice(0, k + 1)),
    0,
  ),
  gae: weightedSum(
    rest,
    (s) => oneStep(s) - s.value,
    (s) => s.gamma * lambda,
  ),
  vtraceTarget: vtraceTarget(rest),
  vtrace: ratio(rest[0], 1.5) * (oneStep(rest[0], rest[1] && vtraceTarget(rest.slice(1))) - rest[0].value),
  rewardToGo: weightedSum(
    rest,
    (s) => s.reward,
    (s) => s.gamma,
  ),
});

function estimates(steps, gamma, lambda) {
  const traced = vtrace(steps, { gamma, maxRho: 1.5, maxTrace: 0.8 });
  return {
    td0: td0(steps, { gamma }).valueTarget,
    td1: td1(steps, { gamma }).valueTarget,
    tdLambda: tdLambda(steps, { gamma, lambda }).valueTarget,
    gae: gae(steps, { gamma, lambda }).advantage,
    vtraceTarget: traced.valueTarget,
    vtrace: traced.advantage,
    rewardToGo: rewardToGo(steps, { gamma }),
  };
}

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test('every estimator equals its definition, for any batch shape, length and kind of γ', () => {
    const cases = fc.record({
      batch: fc.array(fc.integer({ min: 1, max: 3 }), { maxLength: 2 }),
      length: fc.integer({ min: 1, max: 11 }),
      gamma: fc.constantFrom(0, 0.9, 1, undefined, undefined),
      lambda: fc.constantFrom(0, 0.7, 0.95, 1),
      seed: fc.nat(),
    });
    const holds = ({ batch, length, gamma, lambda, seed }) => {
      const [rng, shape] = [new Rng(seed), [...batch, length, 1]];
      const streams = Array.from({ length: batch.reduce((a, b) => a * b, 1) }, () =>
        Array.from({ length }, () => randomStep(rng, gamma)),
      );
      const arrayOf = (rows, key) => {
        const dtype = typeof rows[0][key] === 'boolean' ? 'bool' : 'float32';
        return ndarray(
          rows.map((row) => Number(row[key])),
          { shape, dtype },
        );
      };
      using run = compile((steps) => estimates(steps, gamma ?? steps.gamma, lambda));
      const actual = run(Object.fromEntries(KEYS.map((key) => [key, arrayOf(streams.flat(), key)])));
      const wanted = streams.flatMap((steps) => steps.map((_, t) => definitions(restOf(steps, t), lambda)));
      for (const key of Object.keys(actual))
        assertAllClose(actual[key], arrayOf(wanted, key), { rtol: 1e-4, atol: 1e-5 });
    };
    fc.assert(fc.property(cases, holds), { seed: 1, numRuns: 25 });
  });

  test("V-trace's advantage at a truncation uses the final observation, not the next episode", () => {
    const column = (...values) => ndarray(values, { shape: [2, 1] });
    const [logProb, actionLogProb, terminated] = Array.from({ length: 3 }, () => column(0, 0));
    const steps = { reward: column(1, 1), value: column(1, 10), nextValue: column(2, 10), done: column(1, 0) };
    using run = compile((tensors) => vtrace(tensors, { gamma: 0.9 }));
    expectValues(run({ ...steps, logProb, actionLogProb, terminated }).advantage, [1.8, 0]);
  });
});
