import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl } = sandbox();

const SMALL = '--steps 60 --set warmupSteps=10 --set hidden=[4] --set batchSize=4 --set episodes=1 --runtime wasm';

write(
  'rewardless.mjs',
  `import { builtInEnv, defineEnv } from '@rl/envs';
const { observation, action } = builtInEnv('PointReach-v0');
export default defineEnv({ observation, action, goal: { achieved: 'position', desired: 'target' }, reset() {}, observe() {}, step() {} });`,
);

beforeAll(() => {
  expect(rl(`train sac PointReach-v0 ${SMALL} --out first`)).toMatchObject({ status: 0 });
  expect(rl('record first --output set --episodes 2 --runtime wasm')).toMatchObject({ status: 0 });
});

test('replay starts from a recording, whose rows count neither as steps nor towards the warm-up', () => {
  const { stdout, stderr } = rl(`train sac --dataset set ${SMALL} --json`);
  expect(stderr).toMatch('sac on PointReach-v0 for 60 steps, with 100 recorded steps');
  expect(JSON.parse(stdout)).toMatchObject({ steps: 60, updates: 50 });
});

test.each([
  ['sac ./rewardless.mjs', /the goal has no reward function/],
  ['sac Pendulum-v1 --set hindsight=4', /needs a goal with a reward function, but Pendulum-v1 has none/],
  ['sac PointReach-v0 --set memory=gru', /hindsight does not combine with memory/],
  ['sac PointReach-v0 --set hindsight=0', /hindsight must be/],
  ['ppo PointReach-v0 --set hindsight=4', /hindsight/],
  ['sac Pendulum-v1 --dataset set', /dataset's observation is .*target.*environment's is .*\[3\]/],
  ['sac --dataset set --set bufferSize=499', /fills 500 rows with its hindsight copies/],
])('rl train %s exits 2 before any step', (line, message) => {
  const { status, stderr } = rl(`train ${line} --runtime wasm --out refused`);
  expect(stderr).toMatch(message);
  expect([status, existsSync(join(folder, 'refused'))]).toEqual([2, false]);
});
