import { expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { builtInTensorEnv } from '@rl/tensor-envs';
import { deviceTraffic } from '../../../../testing/cuda.js';
import { onEmulator } from '../../../../testing/runtimes.js';
import { ppo, sac } from '../index.js';
import { PartRegistry } from '../model/registry.js';
import { planRun } from '../run/plan.js';
import { startLoop } from '../run/start-loop.js';

/** What the device does in a round of a run, after the first few, which compile and send the weights. */
async function trafficOfRound(request, earlier) {
  await useRuntime('cuda');
  const parts = new PartRegistry();
  try {
    const [, loop] = startLoop(request, planRun(request), request.env, parts);
    for (let round = 0; round < earlier; round++) await loop.round();
    const before = loop.updates();
    return { ...(await deviceTraffic(() => loop.round())), updates: loop.updates() - before };
  } finally {
    await parts.close();
  }
}

onEmulator(() => {
  test('an iteration on a tensor environment is one graph and one wait, and uploads nothing', async () => {
    const algorithm = ppo({ hidden: [4], envs: 3, stepsPerEnv: 8, epochs: 2, batchSize: 12 });
    const traffic = await trafficOfRound({ algorithm, env: builtInTensorEnv('TensorCartPole-v1') }, 1);
    expect(traffic).toMatchObject({ updates: 4, graphs: 1, waits: 1, uploads: 0, downloads: 1 });
  });

  test('a step of SAC waits once', async () => {
    const algorithm = sac({ hidden: [4, 4], warmupSteps: 4, batchSize: 4 });
    const traffic = await trafficOfRound({ algorithm, env: builtInEnv('Pendulum-v1'), steps: 100 }, 7);
    // The new row, the slots to sample, three statistics of the observations and the rewards' unit.
    expect(traffic).toMatchObject({ updates: 1, graphs: 1, waits: 1, uploads: 6 });
  });
});
