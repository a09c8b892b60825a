import { expect, test } from '@jest/globals';
import { ALGORITHMS, planRun } from '@rl/trainers';
import { readRequest } from './request.js';

test.each(ALGORITHMS.map((listing) => [listing.name, listing]))(
  'with no environment named, %s takes its first preset, or asks for its dataset',
  async (algorithm, { presets, offline }) => {
    const [[id, preset]] = Object.entries(presets);
    const reading = readRequest({ algorithm }, {});
    if (offline || algorithm === 'gail') return expect(reading).rejects.toThrow('--dataset');
    const request = await reading;
    expect(request.envName).toBe(id);
    expect(planRun(request).steps).toBeGreaterThanOrEqual(preset.steps);
  },
);
