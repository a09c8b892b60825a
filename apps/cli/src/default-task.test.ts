import { expect, test } from '@jest/globals';
import { ALGORITHMS, planRun } from '@rl/trainers';
import { readRequest } from './request.js';

test.each(ALGORITHMS.map((listing) => [listing.name, listing]))(
  'with no environment named, %s takes its first preset, or asks for its dataset',
  async (algorithm, { presets, needsDataset }) => {
    const [[id, preset]] = Object.entries(presets);
    const reading = readRequest({ algorithm }, {});
    if (needsDataset) return expect(reading).rejects.toThrow(`\n  rl train ${algorithm} ${id} --dataset data/expert`);
    const request = await reading;
    expect(request.envName).toBe(id);
    expect(planRun(request).steps).toBeGreaterThanOrEqual(preset.steps);
  },
);

test("the commands that make a missing dataset keep the environment's options", async () => {
  await expect(readRequest({ algorithm: 'gail', env: 'CartPole-v1' }, { set: ['env.maxSteps=50'] })).rejects.toThrow(`
  rl train CartPole-v1 --set env.maxSteps=50 --out runs/expert
  rl record runs/expert --episodes 100 --output data/expert
  rl train gail CartPole-v1 --set env.maxSteps=50 --dataset data/expert`);
});

test.each([
  ['gail', 'Spread-v0', [], /cannot hold many agents\. Use mappo, maddpg or qmix\.$/],
  ['ppo', 'BitFlip-v0', ['hindsight=4'], /^ppo has no option "hindsight"\. These have it: dqn, /],
  ['tqc', 'Pendulum-v1', ['gsde=4'], /^tqc has no option "gsde"\. These have it: ppo, .* sac, /],
  ['tqc', 'CartPole-v1', [], /supports bounded actions, and composite ones whose continuous parts are bounded\./],
])('%s on %s with %j is refused with the cause', async (algorithm, env, set, message) => {
  await expect(readRequest({ algorithm, env }, { set })).rejects.toThrow(message);
});
