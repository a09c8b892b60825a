import { expect, test } from '@jest/globals';
import { defineAgentsEnv, defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { categorical, Rng, unbounded } from '@rl/tensor';
import { dqn, train } from '../../index.js';
import { sign } from '../../testing/partly-seen.js';
import { corridor } from '../../testing/tasks.js';
import { judge } from './judge.js';

const SPECS = { observation: unbounded({ shape: [1] }), action: categorical(2) };

/** One step that pays 1 with this chance, whatever the action. */
const lottery = (chance, observe = ({ x }) => [x]) =>
  defineEnv({
    ...SPECS,
    reset: (rng) => ({ x: rng.uniform() }),
    observe,
    step: ({ x }) => ({ reward: Number(x < chance), terminated: true }),
  });

const curveOf = (at) =>
  Array.from({ length: 50 }, (_, i) => ({ steps: i + 1, returnMean: at(i / 50) + (i % 2) / 100 }));

function verdictOn({ returnMean = 0, returnStd = 0, groupReturns, lengthMean, actions = 'auto', settings, ...run }) {
  const usual = { env: lottery(0.5), curve: curveOf(() => 0.5), steps: 50, updates: 9, isOffline: false };
  const score = { returnMean, returnStd, groupReturns, lengthMean, episodes: 100 };
  return judge(
    { ...usual, config: { episodes: 100, actions, options: { memory: null }, ...settings }, score, ...run },
    new Rng(0),
    undefined,
  );
}

const kindsOn = async (run) => (await verdictOn(run)).findings.map(({ kind }) => kind);

/** Two lamps that have nothing to do with the reward. */
const slotMachine = lottery(0.5, ({ x }) => [Math.floor(1000 * x) % 2]);

test.each([
  ['no-updates', 'before its first update', { updates: 0 }],
  ['constant-observation', 'The observation never changes', { env: lottery(0.5, () => [1]) }],
  ['wrong-actions', 'Leave actions at auto', { actions: 'greedy', curve: curveOf(() => 1) }],
  ['collapsed', 'did better earlier in the run', { curve: curveOf((time) => (time > 0.3 && time < 0.7 ? 1 : 0)) }],
  ['poor-dataset', 'dataset may hold too little good play', { isOffline: true }],
  ['no-episode-ended', 'No training episode ended', { curve: [] }],
  ['still-rising', 'still rising', { curve: curveOf((time) => time / 2) }],
  ['no-reward', 'almost always gets the same return (0, in', { env: lottery(0.1) }],
  ['hidden-state', 'give the policy a memory', { env: sign({ delay: 2 }), steps: 5000 }],
  ['chance', 'earlier observations do not tell them apart', { env: slotMachine, steps: 5000 }],
  ['too-difficult', '30% of the full difficulty', { difficulty: 0.3 }],
  ['unknown', 'may be too short', { steps: 5000 }],
  ['unknown', 'may be too short', { env: lottery(0.9) }],
])('the likeliest cause of a failure: %s', async (kind, cause, run) => {
  const { warning, findings } = await verdictOn(run);
  expect(findings.map((finding) => finding.kind)).toEqual(['no-better-than-random', kind]);
  expect(warning).toMatch(/^The policy is no better than random play: its return is 0, against 0\.\d+\. /);
  expect(warning).toContain(cause);
});

test.each([
  [0, 0, []],
  [0.3, 0.1, []],
  [1, 0.1, ['no-better-than-random', 'poor-dataset']],
])('with the targetReturn %d, a return of %d has the findings %j', async (targetReturn, returnMean, kinds) => {
  expect(await kindsOn({ isOffline: true, returnMean, settings: { options: { targetReturn } } })).toEqual(kinds);
});

test.each([
  [{}, 'or use an algorithm that takes a memory'],
  [{ memory: null, gsde: 4, hindsight: null }, '(memory: gru) in place of gsde.'],
])('with the options %j, the advice about memory is one that can be followed', async (options, advice) => {
  const { warning } = await verdictOn({ env: sign({ delay: 2 }), steps: 5000, settings: { options } });
  expect(warning).toContain(advice);
});

test('a policy that has a state of its own is not told to take a memory', async () => {
  const run = { env: sign({ delay: 2 }), steps: 5000, hasSequenceModel: true };
  expect(await kindsOn(run)).toEqual(['no-better-than-random', 'unknown']);
});

test('a run that fails at its cap says that the game could not be learned', async () => {
  const { warning, findings } = await verdictOn({ ending: 'cap', env: lottery(0), steps: 3000 });
  expect(findings.map(({ kind }) => kind)).toEqual(['no-better-than-random', 'not-learned', 'no-reward']);
  expect(warning).toContain('could not be learned: the run went on to its cap of 3,000 steps.');
});

const LEARNED = { returnMean: 10, returnStd: 1, curve: curveOf((time) => Math.min(10, 30 * time)) };
const RISING = { ...LEARNED, curve: curveOf((time) => 10 * time) };
const FALLEN = { ...LEARNED, curve: curveOf((time) => (time < 0.9 ? Math.min(20, 60 * time) : 10)) };
const ratingsOf = (...values) => values.map((rating, i) => ({ steps: (50 * i) / (values.length - 1), rating }));

test.each([
  [['still-rising'], RISING, ratingsOf(0, 300, 400, 500, 600, 700)],
  [[], RISING, ratingsOf(0, 300, 400, 500, 540, 590)],
  [[], FALLEN, ratingsOf(0, 300, 400, 500, 700, 705)],
  [[], LEARNED, ratingsOf(0, 700)],
])('a run with a rating is judged by that, and not by its returns: %j', async (kinds, run, ratings) => {
  expect(await kindsOn({ ...run, ratings, searches: true })).toEqual(kinds);
});

const GUESSING = { ...LEARNED, env: sign({ delay: 2 }), steps: 12_000 };

/** Waiting is safe. The other action ends the episode, and mostly costs 1. */
const cliff = (prize) =>
  defineEnv({
    ...SPECS,
    maxSteps: 5,
    reset: () => ({ time: 0 }),
    observe: ({ time }) => [time],
    step: (state, leaps, rng) => {
      state.time++;
      return { reward: leaps && (rng.uniform() < 0.3 ? prize : -1), terminated: leaps === 1 };
    },
  });
const WAITING = { returnMean: 0, lengthMean: 5, curve: curveOf(() => 0) };

test.each([
  ['levels off', LEARNED, ['plateau']],
  ['levels off and reaches its cap', { ...LEARNED, ending: 'cap' }, ['plateau']],
  ['levels off in a game of chance', { ...LEARNED, env: slotMachine, steps: 12_000 }, ['plateau']],
  ['is too noisy to tell', { ...LEARNED, curve: curveOf((time) => 8 + 4 * (Math.round(50 * time) % 2)) }, []],
  ['still rises', RISING, ['still-rising']],
  ['rises ever more slowly', { ...LEARNED, curve: curveOf((time) => 10 * Math.sqrt(time)) }, ['still-rising']],
  ['rose late and is level', { ...LEARNED, curve: curveOf((time) => (time < 0.6 ? 1 : 10)) }, []],
  ['rises, but reached its goal', { ...RISING, ending: 'until' }, []],
  ['rises in training, but is flawless without exploration', { ...RISING, returnStd: 0 }, []],
  ['falls at the very end', FALLEN, ['collapsed']],
  ['falls only while it explores', { ...FALLEN, returnMean: 20 }, []],
  ['falls against better copies of itself', { ...FALLEN, settings: { selfPlay: {} } }, []],
  ['falls as the game gets harder', { ...FALLEN, difficulty: 1 }, []],
  ['stays below the full difficulty', { ...LEARNED, difficulty: 0.5 }, ['too-difficult']],
  ['loses half by acting greedily', { ...LEARNED, returnMean: 5, actions: 'greedy' }, ['wrong-actions']],
  ['has to guess', GUESSING, ['hidden-state']],
  ['has a memory for that', { ...GUESSING, settings: { options: { memory: 'gru' } } }, ['plateau']],
  ['waits beside a prize', { ...WAITING, env: cliff(1) }, ['no-reward']],
  ['waits where that is best', { ...WAITING, env: cliff(-1) }, ['plateau']],
])('a run that beats random play and %s', async (_, run, kinds) => {
  const { warning, findings } = await verdictOn(run);
  expect([warning, findings.map(({ kind }) => kind)]).toEqual([undefined, kinds]);
});

test('noise on a level curve is neither a rise nor a collapse', async () => {
  const rng = new Rng(1);
  const kinds = new Set();
  for (let run = 0; run < 30; run++) {
    const curve = curveOf((time) => Math.min(10, 30 * time) + rng.normal(0, 1.5));
    for (const kind of await kindsOn({ ...LEARNED, curve })) kinds.add(kind);
  }
  expect([...kinds].filter((kind) => kind !== 'plateau')).toEqual([]);
});

test('a rising run is told a round total to go on to', async () => {
  const [finding] = (await verdictOn({ ...RISING, steps: 1234 })).findings;
  expect(finding).toMatchObject({ steps: 2500, message: expect.stringContaining('2,500 steps in all') });
});

test('a lead within the noise is not called better, and a clear one is', async () => {
  const { randomReturnMean } = await verdictOn({});
  const ahead = (lead) => verdictOn({ returnMean: randomReturnMean + lead, returnStd: 0.5 });
  expect((await ahead(0.05)).warning).toContain('not clearly better than random play');
  expect((await ahead(0.3)).warning).toBeUndefined();
});

test('rivals are not blamed for a sum that cannot change, but a team that earns nothing is told', async () => {
  const pair = (rewards) =>
    defineAgentsEnv({
      agents: { pair: { count: 2, ...SPECS } },
      reset: () => ({}),
      observe: { pair: () => [0] },
      step: (_, { pair: [a, b] }) => ({ reward: { pair: rewards(a, b) }, terminated: true }),
    });
  const groupReturns = { pair: 0 };
  expect(await verdictOn({ env: pair((a, b) => [a - b, b - a]), groupReturns })).toEqual({
    randomReturnMean: 0,
    findings: [],
  });
  expect((await verdictOn({ env: pair(() => [0, 0]), groupReturns })).warning).toContain('no better than random');
});

test('without a time limit, random play gets as long as the policy had', async () => {
  const env = defineEnv({
    ...SPECS,
    reset: () => ({ time: 0 }),
    observe: ({ time }) => [time],
    step: (state) => ({ reward: 1, terminated: ++state.time === 3000 }),
  });
  await useRuntime('wasm');
  const { summary } = await train({ algorithm: dqn({ hidden: [2] }), env, steps: 16, episodes: 2 });
  expect(summary).toMatchObject({ returnMean: 3000, lengthMean: 3000, randomReturnMean: 3000 });
  expect(summary.warning).toContain('no better than random');
});

test("a run's summary has the verdict", async () => {
  await useRuntime('wasm');
  const algorithm = dqn({ hidden: [32], learningRate: 5e-3, gamma: 0.9, warmupSteps: 200 });
  const learned = (await train({ algorithm, env: corridor, steps: 4000 })).summary;
  expect([learned.returnMean, learned.randomReturnMean < -10, learned.warning]).toEqual([-5, true, undefined]);
  const lost = (await train({ algorithm, env: lottery(0), steps: 400 })).summary;
  expect(lost.warning).toContain('no better than random play');
});
