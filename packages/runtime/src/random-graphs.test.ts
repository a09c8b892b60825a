import { test } from '@jest/globals';
import { assertAllClose } from '@rl/tensor';
import fc from 'fast-check';
import { onRuntimes } from '../../../testing/runtimes.js';
import { compile, useRuntime } from './index.js';
import { randomFunction } from './testing/random-function.js';

/** Set RL_FUZZ to a number to run that many times as many cases. */
const SCALE = Number(process.env.RL_FUZZ ?? 1);

onRuntimes(['native', 'wasm', 'cuda'], (runtime) => {
  test(
    'random graphs give the values and gradients of eager tfjs',
    async () => {
      const agrees = async (seed) => {
        const { inputs, fn } = randomFunction(seed);
        const results = [];
        for (const name of ['tfjs-cpu', runtime]) {
          await useRuntime(name);
          using compiled = compile(fn);
          results.push(compiled(inputs));
        }
        assertAllClose(results[1], results[0], { rtol: 2e-4, atol: 1e-4 });
      };
      const numRuns = SCALE * (runtime === 'wasm' ? 300 : 60);
      await fc.assert(fc.asyncProperty(fc.noBias(fc.nat()), agrees), { seed: 1, numRuns, endOnFailure: true });
    },
    120_000 * SCALE,
  );
});
