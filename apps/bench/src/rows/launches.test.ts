import { expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { deviceTraffic } from '../../../../testing/cuda.js';
import { onEmulator } from '../../../../testing/runtimes.js';
import { UPDATE_ROWS } from './updates.js';

onEmulator(() => {
  test.each(['update-ppo-gru', 'update-ppo-lstm'])('%s takes at most 60 launches', async (name) => {
    await useRuntime('cuda');
    const update = await UPDATE_ROWS.find((row) => row.name === name).prepare();
    const { graphs, launches } = await deviceTraffic(update.run);
    update.close();
    expect(graphs).toBe(1);
    expect(launches).toBeLessThanOrEqual(60);
  });
});
