import { expect, test } from '@jest/globals';
import { assertEqual, decodeState, encodeState, Rng, TensorDict } from '@rl/tensor';
import { hindsight, inMemory, nStepWindow, replayBuffer } from '../index.js';

const isAt = (achieved, desired) => achieved[0] === desired[0];
const STAY = { achieved: 'at', desired: 'goal', reward: (achieved, desired) => (isAt(achieved, desired) ? 0 : -1) };
const ARRIVE = { ...STAY, terminated: isAt };

/** One episode through some places on a line. `cost` is a part of each reward that no goal changes. */
function walk(places, { goal = 9, end = 'truncated', stream = 0, episode = 0, cost = 0 } = {}) {
  const size = places.length - 1;
  const column = (dtype, value) => {
    const Data = { float32: Float32Array, float64: Float64Array, bool: Uint8Array }[dtype];
    return { shape: [size, 1], dtype, data: Data.from({ length: size }, (_, t) => value(t)) };
  };
  const seen = (ahead) => ({ at: column('float32', (t) => places[t + ahead]), goal: column('float32', () => goal) });
  const last = (...ends) => column('bool', (t) => t === size - 1 && ends.includes(end));
  const next = {
    observation: seen(1),
    reward: column('float32', (t) => (places[t + 1] === goal ? 0 : -1) - cost),
    terminated: last('terminated'),
    truncated: last('truncated'),
    done: last('terminated', 'truncated'),
  };
  const position = { streamId: column('float64', () => stream), episodeId: column('float64', () => episode) };
  return new TensorDict({ observation: seen(0), next, ...position, isFirst: column('bool', (t) => t === 0) }, [size]);
}

const make = (options = {}) => hindsight({ goal: ARRIVE, strategy: 'final', rng: new Rng(0), ...options });
const list = (batch, path) => [...batch.get(path.split('.')).data];

test('a copy has the new goal on both sides, with its reward and its ending, and the input is unchanged', () => {
  const steps = walk([0, 1, 2, 3]);
  const copies = make().push(steps);
  expect(list(copies, 'observation.at')).toEqual([0, 1, 2]);
  expect(list(copies, 'observation.goal')).toEqual([3, 3, 3]);
  expect(list(copies, 'next.observation.goal')).toEqual([3, 3, 3]);
  expect(list(copies, 'next.reward')).toEqual([-1, -1, 0]);
  expect(list(copies, 'next.terminated')).toEqual([0, 0, 1]);
  expect(list(copies, 'isFirst')).toEqual([1, 1, 1]);
  expect(list(make({ goal: STAY }).push(steps), 'next.terminated')).toEqual([0, 0, 0]);
  assertEqual(steps, walk([0, 1, 2, 3]));
});

test('a crash and a cost stay, but reaching the real goal ends no copy that has another', () => {
  const lastStep = (options) => {
    const copies = make({ strategy: 'episode', copies: 20 }).push(walk([0, 1, 2], { end: 'terminated', ...options }));
    const row = list(copies, 'observation.goal').indexOf(1, 20);
    return ['reward', 'terminated', 'truncated', 'done'].map((key) => list(copies, `next.${key}`)[row]);
  };
  expect(lastStep({ goal: 9, cost: 0.5 })).toEqual([-1.5, 1, 0, 1]);
  expect(lastStep({ goal: 2, cost: 0.5 })).toEqual([-1.5, 0, 1, 1]);
});

test.each([
  ['future', [1 / 3, 1 / 3, 1 / 3, 0, 1 / 2, 1 / 2, 0, 0, 1]],
  ['episode', Array(9).fill(1 / 3)],
])('%s draws its goals evenly from the steps that it may', (strategy, shares) => {
  const goals = list(make({ strategy, copies: 1000 }).push(walk([0, 1, 2, 3])), 'observation.goal');
  shares.forEach((share, i) => {
    const step = Math.floor(i / 3);
    const count = goals.slice(1000 * step, 1000 * (step + 1)).filter((goal) => goal === 1 + (i % 3)).length;
    expect(Math.abs(count / 1000 - share)).toBeLessThanOrEqual(share % 1 === 0 ? 0 : 0.05);
  });
});

test('an n-step copy keeps one goal, stops where that is reached, and fits the buffer of nStepWindow', () => {
  const window = { steps: 3, gamma: 0.5 };
  const steps = walk([0, 1, 5, 2, 3, 4, 5]);
  const copies = make({ window }).push(steps);
  expect(list(copies, 'next.reward')).toEqual([-1, 0, -1.75, -1.5, -1, 0]);
  expect(list(copies, 'stepsToNextObs')).toEqual([2, 1, 3, 3, 2, 1]);
  expect(list(copies, 'discount')).toEqual([0.25, 0.5, 0.125, 0.125, 0.25, 0.5]);
  expect(list(copies, 'next.observation.at')).toEqual([5, 5, 4, 5, 5, 5]);
  expect(list(copies, 'next.done')).toEqual([1, 1, 0, 1, 1, 1]);
  const buffer = replayBuffer({ storage: inMemory({ capacity: 20 }), rng: new Rng(0) });
  buffer.extend(nStepWindow(window).push(steps));
  buffer.extend(copies);
  expect(buffer.size).toBe(12);
});

test('goals never come from another environment, another episode or beyond the horizon', () => {
  const [a, b] = [walk([0, 1, 2]), walk([10, 11, 12], { stream: 1 })];
  const relabelled = make();
  expect(relabelled.push(TensorDict.stack([a.index(0), b.index(0)])).size).toBe(0);
  expect(list(relabelled.push(TensorDict.stack([b.index(1), a.index(1)])), 'observation.goal')).toEqual([12, 12, 2, 2]);
  relabelled.push(walk([0, 1, 2], { end: 'none', episode: 1 }));
  expect(list(relabelled.push(walk([5, 6], { end: 'none', episode: 2 })), 'observation.goal')).toEqual([2, 2]);
  expect(list(relabelled.flush(), 'observation.goal')).toEqual([6]);
  expect(list(make({ horizon: 2 }).push(walk([0, 1, 2, 3])), 'observation.goal')).toEqual([2, 2, 3]);
});

test('goes on exactly from a file in the middle of an episode, but not with other options', () => {
  const steps = walk(Array.from({ length: 30 }, (_, i) => i));
  const [first, resumed] = [make({ strategy: 'future' }), make({ strategy: 'future', rng: new Rng(5) })];
  first.push(steps.slice(0, 11));
  const saved = decodeState(encodeState(first.saveState()));
  resumed.restoreState(saved);
  assertEqual(resumed.push(steps.slice(11)), make({ strategy: 'future' }).push(steps));
  expect(() => make().restoreState(saved)).toThrow('settings');
});

test('refuses what it cannot relabel, with the cause', () => {
  const push = (goal) => () => make({ goal: { ...ARRIVE, ...goal } }).push(walk([0, 1]));
  expect(push({ reward: undefined })).toThrow('reward(achieved, desired)');
  expect(push({ desired: 'target' })).toThrow('need the array observation.target');
  expect(push({ reward: () => NaN })).toThrow('goal.reward returned NaN');
  expect(push({ terminated: () => 1 })).toThrow('must return a boolean');
  expect(() => make({ copies: 4 })).toThrow('final has one goal');
  expect(() => make().push(nStepWindow({ steps: 2, gamma: 1 }).push(walk([0, 1])))).toThrow('single steps');
  expect(() => make().push(walk([0, 1]).exclude('streamId'))).toThrow('add streamId');
});
