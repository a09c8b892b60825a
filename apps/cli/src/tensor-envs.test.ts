import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();

/** A module whose reward is on line 11. */
const rewarding = (reward: string, ops = '@tensorflow/tfjs-core') => `import * as tf from '${ops}';
import { categorical, unbounded } from '@rl/envs';
import { defineTensorEnv } from '@rl/tensor-envs';
export default defineTensorEnv({
  observation: unbounded({ shape: [1] }), action: categorical(2), maxSteps: 10,
  reset: (rng, count) => ({ x: rng.normal([count, 1]) }),
  observe: ({ x }) => x,
  step: ({ x }, action) => ({
    state: { x: tf.add(x, tf.sub(tf.cast(tf.expandDims(action, 1), 'float32'), 0.5)) },
    terminated: tf.greater(x, 3),
    reward: ${reward},
  }),
});`;

const SHORT = '--runtime wasm --set episodes=2 --set hidden=[8]';

test("a user's module is checked, trained the same on workers, and evaluated", () => {
  write('line.mjs', rewarding('tf.neg(tf.abs(x))'));
  expect(json('check-env ./line.mjs')).toMatchObject({ errors: [], steps: 2000 });
  const [alone, onWorkers] = [0, 1].map((workers) =>
    json(`train pqn ./line.mjs --steps 256 --set envs=2 --workers ${workers} ${SHORT} --out line-${workers}`),
  );
  expect(onWorkers.returnMean).toBe(alone.returnMean);
  expect(json('eval line-0 --episodes 2 --runtime wasm').returnMean).toBe(alone.returnMean);
});

test('a twin is listed, and takes the preset of its original', () => {
  expect(json('envs')).toContainEqual(expect.objectContaining({ id: 'TensorAcrobot-v1', maxSteps: 500 }));
  json(`train ppo TensorPendulum-v1 --steps 64 --set envs=2 --set stepsPerEnv=32 ${SHORT} --out twin`);
  expect(readFileSync(join(folder, 'twin/config.yaml'), 'utf8')).toContain('gamma: 0.95');
});

test.each([
  ['train ppo', 'branch.ts', rewarding('tf.less(x, 0) ? x : tf.neg(x)'), /computes at \S+branch\.ts:11\. .*tf\.where/],
  ['train dqn', 'read.mjs', rewarding('tf.mul(x, x.dataSync()[0])'), /values at \S+read\.mjs:11\. .*tf\.where/],
  ['train', 'whole.ts', rewarding('x', '@tensorflow/tfjs'), /Import the ops from '@tensorflow\/tfjs-core'/],
])('rl %s refuses %s with the place and the fix', (command, file, source, message) => {
  write(file, source);
  const { status, stderr } = rl(`${command} ./${file} --runtime wasm`);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
});
