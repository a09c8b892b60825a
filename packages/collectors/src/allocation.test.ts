import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';

// The built packages run in a process of their own, since Jest's sandbox changes what the engine optimises.
const SCRIPT = `
  import { getHeapSpaceStatistics } from 'node:v8';
  import { builtInEnv, composite, rescaleActions, Rng } from '@rl/envs';
  import { collector } from '@rl/collectors';

  const env = rescaleActions(builtInEnv('Pendulum-v1', { maxSteps: 1e9 }));
  const policy = { output: composite({ action: env.action }), act() {} };
  const batches = collector({ env, policy, stepsPerEnv: 1, rng: new Rng(0) });
  const batch = batches.collect();
  const used = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
  const bytesPerStep = () => {
    gc();
    const before = used();
    for (let i = 0; i < 20_000; i++) batches.collect(batch);
    return (used() - before) / 20_000;
  };
  console.log(Array.from({ length: 10 }, bytesPerStep).at(-1));
`;

test('collecting into a batch that is passed back allocates nothing', () => {
  // The young generation is large enough that no collection can hide an allocation.
  const flags = ['--expose-gc', '--no-concurrent-recompilation', '--min-semi-space-size=64', '--input-type=module'];
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  const output = execFileSync(process.execPath, [...flags, '--eval', SCRIPT], { cwd, encoding: 'utf8' });
  expect(Math.abs(Number.parseFloat(output))).toBeLessThan(1);
});
