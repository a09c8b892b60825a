import { expect, test } from '@jest/globals';
import { BUILT_IN_ENVS } from '@rl/envs';
import { ALGORITHMS, planRun } from '@rl/trainers';
import { readRequest } from './request.js';
import { resolvedSettings } from './run-settings.js';

const presets = ALGORITHMS.filter(({ needsDataset }) => !needsDataset).flatMap(({ name, presets }) =>
  BUILT_IN_ENVS.filter(({ id }) => id in presets).map(({ id }) => ({ algorithm: name, env: id })),
);
const others = [
  { algorithm: 'ppo', env: 'CartPole-v1', klTarget: 0.01, memory: 'lstm', workers: 64 },
  { algorithm: 'rainbow', env: 'Catch-v0', memory: 'gru', noise: null },
  { algorithm: 'sac', env: 'Tag-v0', prioritized: {} },
];

test.each([...presets, ...others])('the resolved settings of $algorithm on $env plan the same run', async (asked) => {
  const config = planRun(await readRequest({}, {}, asked));
  const again = await readRequest({}, {}, { env: asked.env, ...JSON.parse(JSON.stringify(resolvedSettings(config))) });
  expect(again.algorithm.options).toEqual(config.options);
  expect(planRun(again)).toEqual(config);
});
