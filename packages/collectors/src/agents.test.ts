import { expect, test } from '@jest/globals';
// Workers load the build, so these tests do too.
import { collector, evaluate, freeRunningCollector, inStepCollector, randomPolicy, rollout } from '@rl/collectors';
import { asyncBatchEnv, batchEnv, rescaleActions } from '@rl/envs';
import { assertEqual, composite, decodeState, encodeState, Rng } from '@rl/tensor';
import { auction } from './testing/sources.mjs';

const env = rescaleActions(auction);
const base = { env, envs: 3, stepsPerEnv: 20, rng: new Rng(0) };
const local = () => collector({ ...base, policy: randomPolicy(env.action) });

test("a batch holds each agent's reward, and random agents obey their own masks", () => {
  using source = local();
  const { action, next } = source.collect().fields;
  expect(next.agentReward.bidders.shape).toEqual([3, 20, 2, 1]);
  expect([...next.agentReward.bidders.data]).toEqual([...action.bidders.data]);
  const bids = (agent) => [...new Set(action.bidders.data.filter((_, i) => i % 2 === agent))].sort();
  expect([bids(0), bids(1)]).toEqual([
    [0, 3],
    [1, 3],
  ]);
});

test("an episode has each group's mean return", () => {
  using source = local();
  const { action } = source.collect().fields;
  const episodes = source.takeEpisodes();
  expect(episodes.length).toBeGreaterThan(9);
  for (const { groupReturns, length, endStep, streamId, return: all } of episodes) {
    const end = streamId * 20 + endStep / 3;
    const bids = action.bidders.data.subarray(2 * (end - length), 2 * end).reduce((sum, bid) => sum + bid);
    expect(groupReturns).toEqual({ bidders: bids / 2, sellers: 10 * length });
    expect(all).toBeCloseTo((bids + 10 * length) / 3, 4);
  }
});

test('running and finished group returns are saved', () => {
  using source = local();
  using resumed = local();
  source.collect();
  resumed.restoreState(decodeState(encodeState(source.saveState())));
  assertEqual(resumed.collect(), source.collect());
  expect(resumed.takeEpisodes()).toEqual(source.takeEpisodes());
});

test('workers give the batches and episodes of one thread', async () => {
  using serial = local();
  await using inStep = inStepCollector({ ...base, workers: 2 });
  const expected = serial.collect();
  assertEqual((await inStep.nextBatch()).exclude('policyVersion'), expected);
  await inStep.restoreState(await inStep.saveState());
  const episodes = serial.takeEpisodes();
  expect(inStep.takeEpisodes()).toEqual(episodes);
  await using free = freeRunningCollector({ ...base, workers: 1 });
  assertEqual((await free.nextBatch()).exclude('policyVersion'), expected);
  expect(free.takeEpisodes()).toEqual(episodes);
});

test('a parallel batch gives the rollout of a serial one', async () => {
  await using parallel = await asyncBatchEnv(env, { size: 3, workers: 2, rng: new Rng(0) });
  using serial = batchEnv(env, { size: 3, rng: new Rng(0) });
  const play = (envs) => rollout(envs, { steps: 10, rng: new Rng(1) });
  assertEqual(await play(parallel), await play(serial));
});

test("evaluate gives each group's mean return over exactly its episodes", async () => {
  const policy = {
    output: composite({ action: env.action }),
    act: (_, { action }) => void action.bidders.data.fill(3),
  };
  const { groupReturns, lengthMean } = await evaluate({ env, policy, episodes: 7, envs: 3, rng: new Rng(0) });
  expect(groupReturns).toEqual({
    bidders: expect.closeTo(3 * lengthMean, 9),
    sellers: expect.closeTo(10 * lengthMean, 9),
  });
});
