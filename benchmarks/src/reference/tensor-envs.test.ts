import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { compile } from '@rl/runtime';
import { assertAllClose, ndarray, Rng } from '@rl/tensor';
import { builtInTensorEnv, tensorBatch } from '@rl/tensor-envs';
import { onRuntimes } from '../../../testing/runtimes.js';

const folder = new URL('../../reference/cases/', import.meta.url);
const CASES = readdirSync(folder)
  .filter((file) => file.startsWith('env-'))
  .map((file) => JSON.parse(readFileSync(new URL(file, folder), 'utf8')));

/** The physical state that an observation shows, in the order of the twin's. */
const STATE_FROM = {
  'CartPole-v1': (seen) => seen,
  'Pendulum-v1': ([cos, sin, speed]) => [Math.atan2(sin, cos), speed],
  'Acrobot-v1': ([cos1, sin1, cos2, sin2, ...speeds]) => [Math.atan2(sin1, cos1), Math.atan2(sin2, cos2), ...speeds],
  'MountainCar-v0': (seen) => seen,
  'MountainCarContinuous-v0': (seen) => seen,
};

function rowOf({ shape, data }, row: number): number[] {
  const width = data.length / shape[0];
  return Array.from(data.slice(row * width, (row + 1) * width));
}

const lengthOf = (testCase): number => testCase.inputs.action.shape[0];

function expectStep(next, row: number, { expected, rtol, atol }, step: number): void {
  for (const key of ['observation', 'reward']) {
    assertAllClose(ndarray(rowOf(next[key], row)), ndarray(rowOf(expected[key], step)), { rtol, atol });
  }
  for (const key of ['terminated', 'truncated']) expect(rowOf(next[key], row)).toEqual(rowOf(expected[key], step));
}

onRuntimes(['native', 'wasm'], () => {
  describe.each(Object.keys(STATE_FROM))('the twin of %s', (id) => {
    const env = builtInTensorEnv(`Tensor${id}`);
    const cases = CASES.filter(({ options }) => options.id === id);
    const size = Math.max(...cases.map(lengthOf));
    let envs;
    let advance;
    beforeAll(() => {
      envs = tensorBatch(env, { size, rng: new Rng(0) });
      advance = compile((action) => envs.step(action).next);
    });
    afterAll(() => [advance, envs].forEach((part) => part.close()));

    /** Puts each row where a case was before the step of that number. A head start stands for a shorter time limit. */
    function placeAt({ inputs, expected, options }, steps: number[]): void {
      const saved = envs.saveState();
      const headStart = env.maxSteps - (options.maxEpisodeSteps ?? env.maxSteps);
      steps.forEach((step, row) => {
        const state = step === 0 ? inputs.state.data : STATE_FROM[id](rowOf(expected.observation, step - 1));
        Object.values(saved.arrays.state).forEach(({ data }, i) => (data[row] = state[i]));
        saved.arrays.stepCount.data[row] = headStart + step;
      });
      envs.restoreState(saved);
    }

    function take({ inputs }, steps: number[]) {
      const action = env.action.zeros([size]);
      action.data.set(steps.map((step) => inputs.action.data[step]));
      return advance(action);
    }

    test.each(cases)('takes each step of $name from the recorded state', (testCase) => {
      const steps = Array.from({ length: lengthOf(testCase) }, (_, step) => step);
      placeAt(testCase, steps);
      const next = take(testCase, steps);
      for (const step of steps) expectStep(next, step, testCase, step);
    });

    test.each(cases)('follows the whole of $name', (testCase) => {
      placeAt(testCase, [0]);
      for (let step = 0; step < lengthOf(testCase); step++) expectStep(take(testCase, [step]), 0, testCase, step);
    });
  });
});
