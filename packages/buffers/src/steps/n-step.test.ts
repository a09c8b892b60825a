import { describe, expect, test } from '@jest/globals';
import { assertAllClose, decodeState, encodeState, ndarray, Rng, TensorDict, zeros } from '@rl/tensor';
import fc from 'fast-check';
import { nStepAdvantages, nStepReturns, nStepWindow } from '../index.js';
import { rowsOf, stepSource, valuesOf, type Step } from '../testing/steps.js';

/** `[env, time]` transitions. An ending is `t` for terminated, `c` for cut off, or `.` for neither. */
function rollout(rewards: number[][], endings = rewards.map((row) => '.'.repeat(row.length))): TensorDict {
  const shape = [rewards.length, rewards[0].length, 1];
  const flags = (...kinds: string[]) =>
    ndarray(
      [...endings.join('')].map((ending) => kinds.includes(ending)),
      { dtype: 'bool', shape },
    );
  const next = {
    reward: ndarray(rewards, { shape }),
    stateValue: ndarray(rewards.flat().fill(16), { shape }),
    terminated: flags('t'),
    truncated: flags('c'),
    done: flags('t', 'c'),
  };
  return new TensorDict({ stateValue: ndarray(rewards.flat().fill(1), { shape }), next }, shape.slice(0, 2));
}

/** Listed step by step, with every environment at each step. */
const byStep = (batch: TensorDict<unknown>, key: string): number[] =>
  Array.from({ length: batch.batchShape[1] }, (_, time) => valuesOf(batch.index(time, 1), key)).flat();

describe('to the end of a rollout', () => {
  test('without episode ends', () => {
    const result = nStepAdvantages(
      rollout([
        [0, 1],
        [0, 1],
        [0, 1],
      ]),
      { gamma: 0.5 },
    );
    expect(byStep(result, 'next.reward')).toEqual([0.5, 0.5, 0.5, 1, 1, 1]);
    expect(byStep(result, 'stepsToNextObs')).toEqual([2, 2, 2, 1, 1, 1]);
    expect(byStep(result, 'discount')).toEqual([0.25, 0.25, 0.25, 0.5, 0.5, 0.5]);
    expect(byStep(result, 'advantage')).toEqual([3.5, 3.5, 3.5, 8, 8, 8]);
  });

  test('with episode ends', () => {
    const result = nStepReturns(
      rollout(
        [
          [0, 1, 2],
          [0, 1, 2],
          [0, 1, 2],
        ],
        ['..t', '.t.', 't..'],
      ),
      { gamma: 0.5 },
    );
    expect(byStep(result, 'next.reward')).toEqual([1, 0.5, 0, 2, 1, 2, 2, 2, 2]);
    expect(byStep(result, 'stepsToNextObs')).toEqual([3, 2, 1, 2, 1, 2, 1, 1, 1]);
  });

  test.each([
    [[1, 2, 100], '.t.', 2],
    [[1, 2, 100], '.c.', 6],
    [[1, 2, 4, 100], '....', 5],
  ])('the three-step target of %j ending %s is %d', (rewards, endings, target) => {
    const result = nStepAdvantages(rollout([rewards], [endings]), { gamma: 0.5, steps: 3 });
    expect(valuesOf(result, 'valueTarget')[0]).toBe(target);
  });

  test('rewardKeys sums each agent by itself', () => {
    const base = rollout([[0, 0]]);
    const next = {
      ...base.get('next'),
      team: {
        reward: ndarray([
          [
            [1, 10],
            [2, 20],
          ],
        ]),
      },
    };
    const result = nStepReturns(base.with({ next }), { gamma: 0.5, rewardKeys: [['next', 'team', 'reward']] });
    expect(valuesOf(result, 'next.team.reward')).toEqual([2, 20, 2, 20]);
  });
});

describe('the sliding window', () => {
  test('gives a row once its window is full', () => {
    const window = nStepWindow({ steps: 2, gamma: 0.5 });
    const out = [1, 2, 4].map((reward) => window.push(rollout([[reward]])));
    expect(out.map((batch) => valuesOf(batch, 'next.reward'))).toEqual([[], [2], [4]]);
    expect(out.flatMap((batch) => valuesOf(batch, 'stepsToNextObs'))).toEqual([2, 2]);
    expect([window.size, valuesOf(window.flush(), 'next.reward'), window.size]).toEqual([1, [4], 0]);
  });

  test('keeps the environments of [env, time] batches apart', () => {
    const window = nStepWindow({ steps: 3, gamma: 1 });
    expect(
      valuesOf(
        window.push(
          rollout(
            [
              [1, 2],
              [10, 20],
            ],
            ['..', '.t'],
          ),
        ),
        'next.reward',
      ),
    ).toEqual([30, 20]);
    expect(valuesOf(window.push(rollout([[4], [40]])), 'next.reward')).toEqual([7]);
  });

  test('equals the definition for any interleaving, any cut into batches, and across restores', () => {
    const toBatch = (steps: Step[]): TensorDict => {
      const pick = (key: keyof Step): number[] => steps.map((step) => Number(step[key]));
      const keys = { streamId: pick('stream'), episodeId: pick('episode'), done: pick('done') };
      return rowsOf({ ...keys, tag: pick('tag'), 'next.tag': pick('tag'), 'next.reward': pick('score') });
    };
    const gammas = fc.constantFrom(0, 0.9, 1);
    fc.assert(
      fc.property(
        fc.nat(),
        fc.integer({ min: 1, max: 6 }),
        fc.integer({ min: 1, max: 4 }),
        gammas,
        (seed, n, streams, gamma) => {
          const rng = new Rng(seed);
          const steps = Array.from({ length: 60 }, stepSource(rng, streams));
          let window = nStepWindow({ steps: n, gamma });
          const parts = [];
          for (let at = 0; at < steps.length;) {
            parts.push(window.push(toBatch(steps.slice(at, (at += rng.integer(9))))));
            expect(window.size).toBeLessThanOrEqual((n - 1) * streams);
            const state = decodeState(encodeState(window.saveState()));
            if (rng.integer(2)) (window = nStepWindow({ steps: n, gamma })).restoreState(state);
          }
          const pushed = TensorDict.concatenate([...parts, window.flush()]);
          const tags = valuesOf(pushed, 'tag');
          expect(tags).toHaveLength(steps.length);
          const windows = steps.map((first) =>
            steps
              .filter((step) => step.tag >= first.tag && step.stream === first.stream && step.episode === first.episode)
              .slice(0, n),
          );
          for (const result of [
            pushed.index(steps.map(({ tag }) => tags.indexOf(tag))),
            nStepReturns(toBatch(steps), { gamma, steps: n }),
          ]) {
            const returns = windows.map((rows) => rows.reduce((sum, { score }, i) => sum + gamma ** i * score, 0));
            assertAllClose(valuesOf(result, 'next.reward'), returns, { rtol: 1e-12 });
            assertAllClose(
              valuesOf(result, 'discount'),
              windows.map(({ length }) => gamma ** length),
            );
            expect(valuesOf(result, 'stepsToNextObs')).toEqual(windows.map(({ length }) => length));
            expect(valuesOf(result, 'next.tag')).toEqual(windows.map((rows) => rows.at(-1)!.tag));
          }
        },
      ),
      { seed: 3, numRuns: 30 },
    );
  });
});

const step = rollout([[1]]);
const options = { steps: 2, gamma: 0.9 };
test.each<[RegExp, () => unknown]>([
  [/gamma must be/, () => nStepWindow({ steps: 2, gamma: 1.5 })],
  [/steps must be/, () => nStepReturns(step, { steps: 0, gamma: 1 })],
  [/paths under next/, () => nStepWindow({ ...options, rewardKeys: [['reward']] })],
  [/need next\.reward/, () => nStepReturns(step.exclude(['next', 'reward']), options)],
  [/need next\.done/, () => nStepReturns(step.exclude(['next', 'done']), options)],
  [/already have stepsToNextObs/, () => nStepReturns(nStepReturns(step, options), options)],
  [/need next\.stateValue/, () => nStepAdvantages(step.exclude(['next', 'stateValue']), options)],
  [/stateValue is float32 \[1, 1\] but/, () => nStepAdvantages(step.with({ stateValue: zeros([1, 1]) }), options)],
  [/time or environments/, () => nStepWindow(options).push(step.reshape([1]))],
  [/has the options/, () => nStepWindow(options).restoreState(nStepWindow({ ...options, steps: 3 }).saveState())],
  [
    /stateValue is missing/,
    () => [nStepWindow(options)].map((window) => [window.push(step), window.push(step.exclude('stateValue'))]),
  ],
])('a mistake is named: %s', (message, mistake) => expect(mistake).toThrow(message));
