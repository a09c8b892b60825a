import { describe, expect, test } from '@jest/globals';
import { decodeState, encodeState, Rng } from '@rl/tensor';
import { Curve } from '../curve.js';
import { Budget } from './budget.js';

/* Made-up runs: 64 environments, batches of 8,192 steps, and returns drawn from a function of the step. */

const CAP = 8_000_000;
const [ENVS, BATCH] = [64, 8192];

function opened(settings, curriculum, holdSteps) {
  const shares = [];
  const curve = new Curve(settings);
  const clock = { set: (share) => shares.push(share) };
  return {
    shares,
    curve,
    budget: new Budget(settings, { curve, clock, curriculum, envs: ENVS, warmupSteps: 0, holdSteps }),
  };
}

/**
 * @param saveAt - A step at which the run is saved, and goes on in new objects.
 * @param random - For a run from earlier weights: the returns of random play.
 */
function play(returnAt, { seed = 0, length = 256, saveAt = -1, random = undefined } = {}) {
  const rng = new Rng(seed);
  const settings = { steps: CAP, stopAtPlateau: true };
  let run = opened(settings, undefined, random && 2 * BATCH);
  if (random) run.budget.startAt(random);
  let steps = 0;
  while (!run.budget.ending) {
    const episodes = [];
    for (let endStep = steps + length; endStep <= steps + BATCH; endStep += length)
      episodes.push({ return: returnAt(endStep, rng), length, endStep, streamId: 0 });
    steps += BATCH;
    run.curve.add(episodes);
    run.budget.advance(steps, 0, episodes);
    if (steps !== saveAt) continue;
    const saved = decodeState(encodeState({ curve: run.curve.saveState(), budget: run.budget.saveState() }));
    run = opened(settings);
    run.curve.restoreState(saved.curve);
    run.budget.restoreState(saved.budget);
    run.budget.start(steps, 0);
  }
  return { ...run, steps, ending: run.budget.ending };
}

const saturating = (steps) => 1 - Math.exp(-steps / 60_000);
const noisy = (level, noise) => (steps, rng) => level(steps) + noise * rng.normal();

describe('a run goes on to its cap', () => {
  test.each([
    ['while it gains 2% for each fifth more steps', noisy((steps) => (steps / 1e6) ** 0.11, 0.3)],
    ['while it has found no reward', () => 0],
    ['while every episode has the same penalty', () => -200],
    ['if its returns are noise', noisy(() => 5, 3)],
    ['if its returns are a lottery', (_, rng) => (rng.uniform() < 0.02 ? 100 : 0)],
    ['if it has only got worse', noisy((steps) => -saturating(steps), 0.1)],
    ['past an early shelf', noisy((steps) => Math.min(steps / 40_000, 1) + Math.max(steps - 180_000, 0) / 1e5, 0.1)],
    ['past a shelf at 0', (steps) => (steps < 30_000 ? -1 : Math.max(steps - 700_000, 0))],
  ])('%s', (_, returnAt) => {
    for (const seed of [0, 1, 2]) expect(play(returnAt, { seed }).ending).toBe('cap');
  });
});

test('a noisy plateau ends the run, whatever the unit and the origin of the returns', () => {
  const level = noisy(saturating, 0.2);
  const { ending, steps } = play(level);
  expect([ending, steps > 400_000, steps < 1_500_000]).toEqual(['plateau', true, true]);
  expect(play((at, rng) => level(at, rng) / 1024 - 3).steps).toBe(steps);
});

test('a run at the highest return that it has seen ends sooner', () => {
  const { ending, steps } = play((at, rng) => Math.min(at / 100 + 20 * rng.uniform(), 500));
  expect([ending, steps < 100_000]).toEqual(['plateau', true]);
});

test('a run from earlier weights is measured against random play, once its policy has been let go', () => {
  const random = Array.from({ length: 100 }, (_, i) => i % 2);
  expect(play(() => 9, { random })).toMatchObject({ ending: 'plateau', steps: 10 * BATCH });
  expect(
    play(
      noisy(() => 9, 1),
      { random },
    ).ending,
  ).toBe('plateau');
  expect(
    play(
      noisy(() => 0.5, 0.5),
      { random },
    ).ending,
  ).toBe('cap');
});

test('the quick successes of many environments reach no goal while their failures still go on', () => {
  const settings = { steps: CAP, stopAtReturn: 0.9 };
  const ended = (from, to, value) =>
    Array.from({ length: to - from }, (_, i) => ({ return: value, streamId: from + i, endStep: 100 }));
  const first = new Curve(settings, ENVS);
  first.add(ended(0, 24, 1));
  expect([first.recentReturn, first.hasReached(0.9)]).toEqual([1, false]);
  first.add([...ended(24, ENVS, 0), ...ended(0, 24, 1)]);
  expect([first.recentReturn, first.hasReached(0.9)]).toEqual([1, false]);
  const resumed = new Curve(settings, ENVS);
  resumed.restoreState(decodeState(encodeState(first.saveState())));
  resumed.add(ended(24, 60, 1));
  expect(resumed.hasReached(0.9)).toBe(true);
});

test('at a plateau the clock runs to its end over a fifth more steps, and the curve has kept its detail', () => {
  const { shares, steps, curve } = play(noisy(saturating, 0.2));
  const slow = shares.filter((share, i) => share <= ((i + 1) * BATCH) / CAP + 1e-12).length;
  expect(Math.ceil(1.2 * slow) * BATCH).toBe(steps);
  expect(shares[slow + 1] - shares[slow]).toBeCloseTo((1 - shares[slow - 1]) / (0.2 * slow), 4);
  expect(shares.at(-1)).toBeGreaterThanOrEqual(1);
  expect(curve.points.length).toBeGreaterThanOrEqual(64);
});

test('a resumed run ends where an unbroken one does, also from within its cool-down', () => {
  const whole = play(noisy(saturating, 0.2));
  for (const saveAt of [BATCH, whole.steps - 3 * BATCH]) {
    const { steps, curve, shares } = play(noisy(saturating, 0.2), { saveAt });
    expect([steps, curve.points, shares]).toEqual([
      whole.steps,
      whole.curve.points,
      whole.shares.slice(-shares.length),
    ]);
  }
});

test('a plateau counts only once the last half of the run was at full difficulty, even below the first returns', () => {
  const curriculum = { difficulty: 0.5 };
  const { budget, curve } = opened({ steps: CAP, stopAtPlateau: true }, curriculum);
  let steps = 0;
  while (!budget.isCoolingDown && !budget.ending) {
    steps += BATCH;
    if (steps > 100 * BATCH) curriculum.difficulty = 1;
    const { difficulty } = curriculum;
    const episodes = Array(32).fill({ return: -10 * difficulty, difficulty, length: 256, endStep: steps });
    curve.add(episodes);
    budget.advance(steps, 0, episodes);
  }
  expect(steps).toBe(200 * BATCH);
});

test('under minutes the clock follows the time, or the steps if those run out first', () => {
  const { budget, shares } = opened({ steps: 1000, minutes: 2 });
  budget.advance(100, 30, []);
  expect(budget.expectedSteps(30)).toBe(400);
  budget.advance(600, 60, []);
  expect([budget.ending, budget.expectedSteps(60)]).toEqual([undefined, 1000]);
  budget.advance(700, 120, []);
  expect([shares, budget.ending]).toEqual([[0.25, 0.6, 1], 'minutes']);
});
