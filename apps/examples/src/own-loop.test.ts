import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { V8_FLAGS } from '../../../testing/v8-flags.mjs';

test('the hand-written loop swings the pendulum up', () => {
  const { stdout, status } = spawnSync(
    process.execPath,
    [...V8_FLAGS, 'node_modules/jiti/lib/jiti-cli.mjs', 'own-loop.ts'],
    {
      cwd: fileURLToPath(new URL('..', import.meta.url)),
      encoding: 'utf8',
    },
  );
  expect(status).toBe(0);
  // Random play scores about −1,200.
  expect(Number(/^Mean return: (.*)/.exec(stdout)[1])).toBeGreaterThan(-200);
});
