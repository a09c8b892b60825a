import { beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { planRun, ppo, train, withChoices } from '../index.js';
import { memoryStore } from '../testing/memory-store.js';
import { corridor } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

const budgetOf = async (given) => {
  const { steps, minutes, stopAtPlateau } = planRun((await withChoices({ env: corridor, ...given })).request);
  return { steps, minutes, stopAtPlateau };
};

test("a chosen run stops at a plateau unless it is given a budget, and a named algorithm's length is fixed", async () => {
  const { steps: cap, stopAtPlateau } = await budgetOf({});
  expect([cap > ppo.listing.steps, stopAtPlateau]).toEqual([true, true]);
  expect(await budgetOf({ stopAtReturn: -5 })).toEqual({ steps: cap });
  expect(await budgetOf({ minutes: 1 })).toEqual({ steps: 1e12, minutes: 1 });
  expect(await budgetOf({ algorithm: ppo() })).toEqual({ steps: ppo.listing.steps });
});

test('a run with no algorithm records its choices as plain settings, and keeps them when it goes on', async () => {
  const run = { env: corridor, episodes: 2, checkpoints: memoryStore().options };
  const { config, choices, summary } = await train({ ...run, steps: 1 });
  expect(config).toMatchObject({ algorithm: 'ppo', steps: 1, options: { inputs: {} } });
  expect([config.stopAtPlateau, summary.ending]).toEqual([undefined, 'steps']);
  expect(choices.flatMap(({ settings }) => settings)).toContain('algorithm');
  const again = await train(run);
  expect(again).toMatchObject({ config, choices, summary: { choices, weightsSha256: summary.weightsSha256 } });
});
