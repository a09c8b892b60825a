import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openDataset } from '@rl/datasets';
import { sandbox } from '../testing/sandbox.js';

const { folder, rl } = sandbox();

const SCRIPTS = {
  'push.ts': 'export default (car: { velocity: number }) => (car.velocity < 0 ? 0 : 2);',
  'wide.js': 'export default () => 3;',
  'late.js': 'export default async () => 0;',
  'none.js': 'export const play = () => 0;',
};

beforeAll(() => {
  for (const [name, text] of Object.entries(SCRIPTS)) writeFileSync(join(folder, name), text);
  expect(rl('train ppo Pendulum-v1 --steps 1 --runtime wasm --out run')).toMatchObject({ status: 0 });
});

test('it saves the episodes that rl eval plays', async () => {
  const [recorded, evaluated] = ['record run --output set', 'eval run'].map((command) =>
    JSON.parse(rl(`${command} --episodes 3 --seed 5 --runtime wasm --json`).stdout),
  );
  const dataset = await openDataset(join(folder, 'set'));
  let total = 0;
  for await (const { fields } of dataset) for (const reward of fields.next.reward.data) total += reward;
  dataset.close();
  expect(dataset).toMatchObject({ envId: 'Pendulum-v1', episodes: 3, steps: 600 });
  expect(`${dataset.action}`).toBe('bounded float32 [1] from -2 to 2');
  expect(total / 3).toBeCloseTo(evaluated.returnMean, 6);
  expect(recorded.returnMean).toBeCloseTo(evaluated.returnMean, 6);
});

test('an offline algorithm trains on a recording, in the environment that it names', () => {
  expect(rl('record run --output offline --episodes 1 --runtime wasm')).toMatchObject({ status: 0 });
  const train = (rest) => rl(`train ${rest} --steps 30 --set episodes=1 --runtime wasm --json`);
  expect(JSON.parse(train('bc --dataset offline').stdout)).toMatchObject({
    updates: 30,
    out: join('runs', 'bc-Pendulum-v1-1'),
  });
  for (const [rest, message] of [
    ['bc CartPole-v1 --dataset offline', /dataset's observation is .*\[3\].*environment's is .*\[4\]/],
    ['bc', /needs a dataset/],
    ['bc --dataset nowhere', /nowhere/],
  ]) {
    expect(train(rest)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  }
});

test("a script plays from the game's state, and gail refuses that recording for another game", async () => {
  const { steps, returnMean } = JSON.parse(
    rl('record ./push.ts --env MountainCar-v0 --episodes 2 --output push.npz --json').stdout,
  );
  using dataset = await openDataset(join(folder, 'push.npz'));
  expect(dataset).toMatchObject({ format: 'npz', envId: 'MountainCar-v0', episodes: 2, steps });
  const { observation, action, next } = (await dataset[Symbol.asyncIterator]().next()).value.fields;
  expect([...action.data]).toEqual([...action.data].map((_, i) => (observation.data[2 * i + 1] < 0 ? 0 : 2)));
  expect([next.terminated.data.filter(Boolean).length, returnMean]).toEqual([2, -steps / 2]);

  expect(rl('train gail Acrobot-v1 --dataset push.npz --out other')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/dataset's observation is .*\[2\].*environment's is .*\[6\]/),
  });
  expect(existsSync(join(folder, 'other'))).toBe(false);
});

test.each([
  ['./push.ts', /name the environment/],
  ['./push.ts --env MountainCar-v0 --best', /--best is for a trained run/],
  ['./push.ts --env Tag-v0', /cannot hold many agents/],
  ['./wide.js --env MountainCar-v0', /wide.js failed.*action.*3/],
  ['./late.js --env MountainCar-v0', /not a promise/],
  ['./none.js --env MountainCar-v0', /exports no script/],
  ['./lost.js --env MountainCar-v0', /no script at/],
])('rl record %s exits 2, and writes nothing', (line, message) => {
  const { status, stderr } = rl(`record ${line} --episodes 1 --output none.npz`);
  expect([status, existsSync(join(folder, 'none.npz'))]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});

test.each([
  ['run --episodes 1 --output run', /never overwritten/],
  ['run --episodes 0 --output none', /--episodes must be a whole number/],
  ['run --episodes 1 --output none --env CartPole-v1', /needs one from .* to categorical\(2\)/],
])('rl record %s exits 2', (line, message) => {
  const { status, stderr } = rl(`record ${line} --runtime wasm`);
  expect([status, existsSync(join(folder, 'none'))]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});
