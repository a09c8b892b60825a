import { beforeAll, expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { exportJs } from '@rl/export';
import { decodeState, encodeState } from '@rl/tensor';
import { ppo, train } from '@rl/trainers';
import { seal, unseal } from './sealed-policy.js';

let policy;
beforeAll(async () => {
  const algorithm = ppo({ envs: 1, stepsPerEnv: 8, batchSize: 8, epochs: 1, hidden: [4] });
  ({ policy } = await train({ env: builtInEnv('TicTacToe-v0'), algorithm, steps: 8, episodes: 1 }));
});

test('a sealed policy exports as the policy itself does', () => {
  expect(exportJs(unseal(seal(policy)))).toEqual(exportJs(policy));
});

const CODE = 'globalThis.planted = 1';

test.each([
  ['players', { players: CODE }],
  ['search', { search: { discount: CODE, unit: 1 } }],
  ['count', { action: { kind: 'categorical', count: CODE } }],
  ['program', { program: { format: CODE } }],
])('code in the place of its %s is refused', (name, forged) => {
  const bytes = encodeState({ ...decodeState(seal(policy)), ...forged });
  expect(() => unseal(bytes)).toThrow(name);
});
