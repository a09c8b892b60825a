import { expect, test } from '@jest/globals';
import { ndarray, Rng, zeros } from '@rl/tensor';
import { asyncBatchEnv, batchEnv, bounded, checkEnv, EnvError } from '../index.js';
import { counter } from '../testing/envs.js';

const rng = new Rng(0);
const turn = () => new Promise((resume) => setImmediate(resume));

/** Its steps end when the test says so. It reads its action only then. */
function gated() {
  const gates = [];
  const env = counter(9, {
    action: bounded({ shape: [1], low: 0, high: 9 }),
    async step(state, action) {
      await new Promise((open, fail) => gates.push({ open, fail }));
      state.n++;
      return { reward: action[0], terminated: false };
    },
  });
  return { env, gates };
}

test('all environments wait at once, each with its own action, and may answer in any order', async () => {
  const { env, gates } = gated();
  await using envs = await asyncBatchEnv(env, { size: 3, rng });
  const stepping = envs.step(ndarray([[1], [2], [3]]));
  expect(gates).toHaveLength(3);
  expect(() => envs.saveState()).toThrow('await the earlier call');
  gates.reverse().forEach(({ open }) => open());
  expect([...(await stepping).reward.data, ...envs.observation.data]).toEqual([1, 2, 3, 1, 1, 1]);
});

test('a rejection names its environment at once, and late answers are ignored', async () => {
  const { env, gates } = gated();
  await using envs = await asyncBatchEnv(env, { size: 3, rng });
  const saved = await envs.saveState();
  const stepping = envs.step(ndarray([[1], [2], [3]]));
  gates[1].fail(new Error('the server is gone'));
  await expect(stepping).rejects.toThrow('Environment 1 failed at step 1: it threw "the server is gone"');
  await envs.restoreState(saved);
  gates[0].open();
  gates[2].fail(new Error('unheard'));
  await turn();
  expect(await envs.saveState()).toEqual(saved);
});

test('a first reset that rejects closes the batch, and a slow close is waited for', async () => {
  let closed = 0;
  const closing = (definition) => ({
    ...definition,
    create: (rng) => Object.assign(definition.create(rng), { close: () => turn().then(() => closed++) }),
  });
  await (await asyncBatchEnv(closing(counter(5)), { size: 2, rng })).close();
  expect(closed).toBe(2);
  const refusing = closing(counter(5, { reset: async () => 3 }));
  await expect(asyncBatchEnv(refusing, { size: 2, rng })).rejects.toThrow(EnvError);
  await turn();
  expect(closed).toBe(4);
});

test('a synchronous batch says what to use instead', () => {
  using envs = batchEnv(gated().env, { size: 1, rng });
  expect(() => envs.step(zeros([1, 1]))).toThrow('step returned a promise; use asyncBatchEnv');
});

test('the checker waits, and finds what it finds without promises', async () => {
  const step = (state, reward) => ({ reward, terminated: ++state.n === 5 });
  const rules = { observation: bounded({ shape: [1], low: 0, high: 3 }), step };
  const waiting = { ...rules, reset: async () => ({ n: 0 }), step: async (...given) => step(...given) };
  const report = await checkEnv(counter(5, waiting), { steps: 50 });
  expect(report).toEqual(await checkEnv(counter(5, rules), { steps: 50 }));
  expect(report).toMatchObject({ episodes: 10, errors: [expect.stringContaining('is 4 at step 4')] });
});
