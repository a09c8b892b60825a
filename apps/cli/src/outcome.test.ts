import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();

// It opens once both keys have been pressed, and shows nothing. So a greedy policy is stuck, and random play is best.
write(
  'lock.mjs',
  `import { categorical, defineEnv, unbounded } from '@rl/envs';
  export default defineEnv({
    observation: unbounded({ shape: [1] }),
    action: categorical(2),
    maxSteps: 50,
    reset: () => ({ pressed: [false, false] }),
    observe: () => [0],
    step: ({ pressed }, key) => ((pressed[key] = true), { reward: -1, terminated: pressed[0] && pressed[1] }),
  });`,
);
const TRAIN = 'train ppo lock.mjs --steps 2048 --runtime wasm --set hidden=[8]';

test('a run says that it samples, and eval and the export do so too', async () => {
  const { stdout } = rl(`${TRAIN} --out drawn`);
  expect(stdout).toMatch(/draws its actions \(sample\): that returned -[23]\.?\d* in a trial, against -50\.0 for the/);
  const evaluated = json('eval drawn --runtime wasm');
  expect([evaluated.actions, evaluated.returnMean > -4]).toEqual(['sample', true]);
  expect(rl('train --resume drawn --actions greedy').status).toBe(2);
  expect(json('eval drawn --best --runtime wasm').actions).toBe('sample');
  json('export drawn --format js --output lock-policy.mjs');
  const { createPolicy } = await import(pathToFileURL(join(folder, 'lock-policy.mjs')).href);
  const policy = createPolicy({ seed: 1 });
  expect(new Set(Array.from({ length: 40 }, () => policy.act([0]))).size).toBe(2);
});

test('a run that is no better than random play says so, under its result and in its report', () => {
  const { stdout, status } = rl(`${TRAIN} --actions greedy --out stuck`);
  const verdict = /The policy is no better than random play: its return is -50, against -[23]\.?\d*\.$/m;
  expect([status, stdout.slice(stdout.indexOf('Evaluation: '))]).toEqual([0, expect.stringMatching(verdict)]);
  expect(readFileSync(join(folder, 'stuck/report.html'), 'utf8')).toMatch(/<p><strong>The policy is no better/);
  expect(readFileSync(join(folder, 'stuck/config.yaml'), 'utf8')).toContain('actions: greedy');
});

test('another mode is refused', () => {
  expect(rl(`${TRAIN} --actions random`)).toMatchObject({ status: 2, stderr: expect.stringContaining('greedy') });
});
