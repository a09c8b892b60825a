import { transformSamples } from '@rl/envs';
import { scattering } from '@rl/scattering';
import { bounded, categorical, Rng, TensorDict } from '@rl/tensor';
import type { TimedRow } from '../row.js';

const [side, scales] = [128, 4];

/** One grey frame, with 8 angles and two orders. */
export const SCATTERING_ROW: TimedRow = {
  name: 'scattering-128',
  group: 'env',
  rivals: [{ peer: 'numpy', variant: 'Kymatio', workload: 'scattering', options: { side, scales } }],
  prepare() {
    const observation = bounded({ shape: [side, side], low: 0, high: 1 });
    const encode = transformSamples({ observation, action: categorical(2) }, [scattering({ scales })]);
    const batch = new TensorDict({ observation: observation.sample(new Rng(0), [1]) }, [1]);
    return { run: () => encode(batch) };
  },
};
