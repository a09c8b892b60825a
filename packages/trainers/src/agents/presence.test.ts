import { describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { collector, randomPolicy } from '@rl/collectors';
import { defineAgentsEnv } from '@rl/envs';
import { defineNetwork, vdnMixer } from '@rl/nn';
import { dqnLoss, qmixLoss, vtrace } from '@rl/objectives';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, categorical, decodeState, encodeState, ndarray, Rng, unbounded } from '@rl/tensor';
import { algorithmNamed, scorePolicy, train } from '../index.js';
import { estimate } from '../loops/on-policy/estimate.js';
import { Replay } from '../loops/replay.js';
import shifts from '../testing/shifts.mjs';
import { smallRun } from '../testing/small-runs.js';
import { agentsFor } from '../testing/internals.js';
import { lossRows } from './rows.js';

/**
 * Every present agent earns 1 a step, and sees 10 × (1 + time), which the critics below take for its value. Agent 0 is
 * truncated by step 1, agent 1 terminates in step 1 and joins again after step 2, and agent 2 stays.
 */
const PRESENT = ['11000', '11011', '11111'];
const scripted = defineAgentsEnv({
  agents: { team: { count: 3, observation: unbounded({ shape: [1] }), action: categorical(1) } },
  reset: () => ({ time: 0 }),
  present: { team: ({ time }, agent) => PRESENT[agent][time] === '1' },
  observe: { team: ({ time }) => [10 * (1 + time)] },
  step: (state) => ({ reward: 1, terminated: false, agentTruncated: { team: [++state.time === 2, false, false] } }),
});

describe('targets with γ = 0.5', () => {
  const gamma = 0.5;
  const seen = ({ features }) => tf.split(features, [1, features.shape.at(-1) - 1], -1)[0];
  const value = defineNetwork({ parts: {}, apply: seen });
  /** With it, the error of a row is its target. */
  const zero = defineNetwork({ parts: {}, apply: (observation) => tf.mul(seen(observation), 0) });
  const dqn = dqnLoss({ critic: zero, targetCritic: value, gamma });
  const vdn = qmixLoss({ critic: zero, targetCritic: value, mixer: vdnMixer(), gamma });

  async function prepare(more = {}) {
    await useRuntime('wasm');
    const { agents, options } = agentsFor(
      scripted,
      algorithmNamed('dqn', { normalizeObservation: false, gamma, ...more }),
    );
    const [group] = agents.groups;
    using source = collector({ env: scripted, policy: randomPolicy(scripted.action), stepsPerEnv: 4, rng: new Rng(0) });
    return { group, options, batch: source.collect() };
  }

  /** For each agent, or for the team, its values over time. A step that does not count is null. */
  function overTime(values, valid) {
    const count = values.length / 4;
    const at = (i) => (valid[i] ? Number(values[i].toFixed(4)) : null);
    return Array.from({ length: count }, (_, agent) => [0, 1, 2, 3].map((time) => at(time * count + agent)));
  }

  function targets(group, loss, fields, rowOptions = {}) {
    using run = compile((steps) => {
      const rows = lossRows(group, steps, rowOptions);
      return { target: tf.sqrt(loss(rows).tdError), valid: rows.valid };
    });
    const { target, valid } = run(fields);
    return overTime(target.data, valid.data);
  }

  test('of one step: a truncated agent bootstraps, and a terminated one does not', async () => {
    const { group, batch } = await prepare();
    const { fields } = batch.select('observation', 'action', 'next').reshape([-1]);
    expect(targets(group, dqn, fields)).toEqual([
      [11, 1 + 0.5 * 30, null, null],
      [11, 1, null, 26],
      [11, 16, 21, 26],
    ]);
    // The mean reward, and the values of those that go on or were truncated.
    expect(targets(group, vdn, fields, { team: {} })).toEqual([[1 + 0.5 * 60, 1 + 0.5 * 60, 40.3333, 50.6667]]);
  });

  const THREE_STEPS = [
    [1 + 0.5 + 0.25 * 30, 16, null, null],
    [1.5, 1, null, 26],
    [9, 16, 1 + 0.5 + 0.25 * 50, 26],
  ];

  test('of three stored steps: a window stops where an agent leaves', async () => {
    const { group, options, batch } = await prepare({ nSteps: 3 });
    const replay = new Replay(group, options, { capacity: 4, updates: 1 });
    replay.store(batch);
    replay.flush();
    expect(targets(group, dqn, group.parts.find('buffer').get([0, 1, 2, 3]).fields)).toEqual(THREE_STEPS);
  });

  test('of three steps of a sequence: the same', async () => {
    const { group, batch } = await prepare({ memory: { size: 2 } });
    const { fields } = batch.select('observation', 'action', 'next', 'isFirst');
    const recurrentState = unbounded({ shape: [6] }).zeros([1, 4]);
    expect(targets(group, dqn, { ...fields, recurrentState }, { window: { steps: 3, gamma } })).toEqual(THREE_STEPS);
  });

  const onPolicy = (steps) =>
    vtrace({ ...steps, logProb: steps.reward, actionLogProb: steps.reward }, { gamma, timeAxis: 1 });

  test.each([
    ['GAE with λ = 1, as in REINFORCE', undefined],
    ['V-trace', onPolicy],
  ])('of %s: a return ends with its agent', async (_, estimator) => {
    const { group, batch } = await prepare();
    const { observation, action, next } = batch.fields;
    using run = compile((steps) => estimate(group, { gamma, lambda: 1 }, { critic: value, estimator }, steps));
    const actionLogProb = unbounded({ shape: [3] }).zeros([1, 4]);
    const { valueTarget } = run({ observation, action, next, done: next.done, actionLogProb });
    expect(overTime(valueTarget.data, observation.agentPresent.team.data)).toEqual([
      [9, 16, null, null],
      [1.5, 1, null, 26],
      [5, 8, 14, 26],
    ]);
  });

  test("an agent's memory is clear when it joins, in a sequence", async () => {
    const { group, batch } = await prepare({ memory: { size: 2 } });
    const { fields } = batch.select('observation', 'action', 'next', 'isFirst');
    const recurrentState = unbounded({ shape: [6] }).zeros([1, 4]);
    using run = compile((steps) => lossRows(group, steps, {}).observation.features);
    const last = (isFirst, agent) => {
      const flags = ndarray(isFirst, { dtype: 'bool', shape: [1, 4, 1] });
      const { data, shape } = run({ ...fields, recurrentState, isFirst: flags });
      return data.slice((9 + agent) * shape[1], (10 + agent) * shape[1]);
    };
    expect(last([1, 0, 0, 0], 1)).toEqual(last([1, 0, 0, 1], 1));
    expect(last([1, 0, 0, 0], 2)).not.toEqual(last([1, 0, 0, 1], 2));
  });

  test('a priority counts only the errors of present agents', async () => {
    const { group, options, batch } = await prepare({ prioritized: { alpha: 1 }, batchSize: 64 });
    const errorsOf = (fields) =>
      Float32Array.from(fields.observation.agentPresent.team.data, (acts) => (acts ? 2 : 99));
    const learner = { update: (rows) => ({ tdError: ndarray(errorsOf(rows)) }) };
    const replay = new Replay(group, options, { learner, capacity: 4, updates: 1 });
    replay.store(batch);
    replay.update();
    assertAllClose(ndarray([...group.parts.find('buffer').priorities([0, 1, 2, 3]).priority]), ndarray([2, 2, 2, 2]), {
      atol: 1e-4,
    });
  });
});

const weightsOf = async (run) =>
  ndarray((await train(run)).policy.program.weights.flatMap(({ value }) => [...value.data]));
const MEMORY = { size: 3, sequenceLength: 2 };

describe('training', () => {
  test.each([
    ['mappo', {}],
    ['ippo', { memory: MEMORY, sharedWeights: false }],
    ['impala', {}],
    ['reinforce', {}],
    ['pqn', { memory: MEMORY }],
    ['rainbow', {}],
    ['discrete-sac', {}],
    ['qmix', { nSteps: 2, prioritized: {} }],
    ['vdn', { memory: { ...MEMORY, burnIn: 1 }, nSteps: 2, prioritized: {} }],
    ['maddpg', { nSteps: 2 }, true],
    ['crossq', { sharedWeights: false }, true],
  ])(
    '%s %j learns nothing from what absent agents see and earn',
    async (name, more, continuous = false) => {
      await useRuntime('wasm');
      const run = (noise) => smallRun(name, shifts({ continuous, noise }), more);
      // Only rounding may differ: C51 spreads a terminal reward by next probabilities that add up to about 1.
      assertAllClose(await weightsOf(run(3)), await weightsOf(run(0)), {
        atol: name === 'rainbow' ? 1e-6 : 0,
        rtol: 0,
      });
    },
    60_000,
  );

  test('workers give the same weights', async () => {
    await useRuntime('wasm');
    const run = smallRun('mappo', shifts({}), { memory: MEMORY });
    expect(await weightsOf({ ...run, workers: 2 })).toEqual(await weightsOf(run));
  });

  test.each([
    ['ippo', { learningRate: 0.01 }],
    ['dqn', { learningRate: 0.01, epsilon: 1, bufferSize: 12, prioritized: { beta: 1 } }],
  ])(
    "%s leaves a group's weights alone once its agents have gone for good",
    async (name, more) => {
      await useRuntime('wasm');
      const group = { count: 1, observation: unbounded({ shape: [1] }), action: categorical(2) };
      const env = defineAgentsEnv({
        agents: { never: group, early: group, always: group },
        maxSteps: 1000,
        reset: () => ({ time: 0 }),
        present: { never: () => false, early: ({ time }) => time < 16 },
        observe: { never: () => [0], early: ({ time }) => [time], always: ({ time }) => [time] },
        step: (state, { early }) => ({ reward: early[0] + (state.time++ % 3), terminated: false }),
      });
      const weights = async (steps, group) => {
        const { policy } = await train({
          ...smallRun(name, env, more),
          steps,
          episodes: 1,
        });
        return policy.program.weights.filter((weight) => weight.name.includes(`${group}/`));
      };
      const late = await weights(72, 'early');
      expect(late).not.toEqual(await weights(36, 'early'));
      expect(await weights(120, 'early')).toEqual(late);
    },
    60_000,
  );

  test('a trained policy clears the memory of an agent that joins, and only one with memory asks who is present', async () => {
    await useRuntime('wasm');
    const env = shifts({ continuous: true });
    const { act } = await train(smallRun('ippo', env, { memory: MEMORY }));
    const step = (number, present) =>
      act({ workers: [[number], [number], [number]], agentPresent: { workers: present } }).workers;
    const fresh = step(1, [true, true, true]);
    step(5, [true, false, true]);
    const later = step(1, [true, true, true]);
    expect([later[0] === fresh[0], later[1] === fresh[1]]).toEqual([false, true]);
    const plain = await train(smallRun('ippo', env));
    expect(plain.act({ workers: [[1], [1], [1]] }).workers).toHaveLength(3);
  });

  test.each([
    ['mappo', {}],
    ['qmix', { nSteps: 3 }],
    ['dqn', { memory: { ...MEMORY, burnIn: 1 } }],
  ])(
    '%s %j resumes a run that was stored without the flags, and its policy plays',
    async (name, more) => {
      await useRuntime('wasm');
      const [before, now] = [false, true].map((withPresence) => smallRun(name, shifts({ withPresence }), more));
      const [saved, warnings] = [[], []];
      const store = {
        load: () => saved.at(-1) && decodeState(saved.at(-1)),
        save: (state) => saved.push(encodeState(state)),
      };
      const checkpoints = { store, seconds: 0, onEvent: ({ message }) => message && warnings.push(message) };
      const { policy } = await train({ ...before, checkpoints });
      saved.length = 3;
      const { summary } = await train({ ...now, checkpoints });
      expect([summary.steps, warnings]).toEqual([96, []]);
      expect(await scorePolicy(policy, now.env, { episodes: 1 })).toMatchObject({ episodes: 1 });
    },
    60_000,
  );
});
