import { builtInEnv } from '@rl/envs';
import { exportJs } from '@rl/export';
import { Rng } from '@rl/tensor';
import { ppo, train } from '@rl/trainers';
import { cycling, type TimedRow } from '../row.js';

type Exported = { createPolicy(): { act(observation: Float32Array): unknown } };

/** One action of an exported 64×64 tanh policy, with its checks, normalisation and scaling. */
export const EXPORT_ROW: TimedRow = {
  name: 'exported-policy-64x64',
  group: 'collector',
  rivals: [],
  async prepare() {
    const [env, rng] = [builtInEnv('Pendulum-v1'), new Rng(0)];
    const algorithm = ppo({ hidden: [64, 64], activation: 'tanh', normalizeObservation: true });
    const { policy } = await train({ algorithm, env, steps: 1, episodes: 1 });
    const address = `data:text/javascript,${encodeURIComponent(exportJs(policy).module)}`;
    const { act } = ((await import(address)) as Exported).createPolicy();
    return { run: cycling(100, () => env.observation.sample(rng).data as Float32Array, act) };
  },
};
