import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { PeerName } from '../peer.js';
import { Missing, type PeerCall, type TrainingRow } from '../row.js';
import { trainInProcess } from '../train-process.js';

type Rival = Pick<PeerCall, 'peer' | 'variant' | 'extra'> & { readonly options?: object };

const workloadPath = (name: string): string =>
  fileURLToPath(new URL(`../../../../benchmarks/workloads/${name}.yaml`, import.meta.url));

/** A run of benchmarks/workloads. With `twin`, ours is on that tensor environment. */
function rowFor(workload: string, rivals: readonly Rival[], twin?: string): TrainingRow {
  const path = workloadPath(workload);
  const words = [`--config=${path}`, ...(twin ? ['ppo', twin] : [])];
  return {
    name: twin ? `${workload}-tensor` : workload,
    group: 'train',
    rivals: rivals.map((rival) => ({ ...rival, workload: 'training', options: { path, ...rival.options } })),
    train: (seed, settings, nodeFlags) => trainInProcess(words, seed, settings, nodeFlags),
  };
}

const REJAX: Rival = { peer: 'rejax' };
const RLTOOLS = ['MKL', 'OpenBLAS'].map((blas): Rival => ({ peer: 'rltools', variant: blas, options: { blas } }));
const PUFFERLIB: readonly Rival[] = [
  { peer: 'pufferlib', variant: 'compiled', options: { compile: true } },
  { peer: 'pufferlib', variant: 'eager', options: { compile: false }, extra: true },
];
/** Five runs of one of these take minutes. */
const slow = (...peers: PeerName[]): Rival[] => peers.map((peer) => ({ peer, extra: true }));

const DEFAULT_RUN = ['ppo', 'Pendulum-v1', '--steps=500000'];

/** Nothing is set but the steps. Its ratio is the time on one thread over the time on two. */
const TWO_THREADS_ROW: TrainingRow = {
  name: 'ppo-default-on-2-threads',
  group: 'train',
  threads: 2,
  rivals: [],
  baseline: {
    name: 'one thread',
    train: (seed, settings) => trainInProcess(DEFAULT_RUN, seed, { ...settings, threads: 1 }),
  },
  train(seed, settings, nodeFlags) {
    if (availableParallelism() < 2) throw new Missing('it needs two cores');
    return trainInProcess(DEFAULT_RUN, seed, settings, nodeFlags);
  },
};

export const TRAINING_ROWS: readonly TrainingRow[] = [
  rowFor('ppo-cartpole', [REJAX, ...slow('sb3', 'sbx')]),
  rowFor('ppo-pendulum', [...RLTOOLS, REJAX, { peer: 'sb3' }, ...slow('sbx')]),
  rowFor('sac-pendulum', [...RLTOOLS, REJAX, ...slow('sb3', 'sbx')]),
  { ...rowFor('ppo-pong', PUFFERLIB), threads: 2 },
  rowFor('ppo-cartpole', [REJAX], 'TensorCartPole-v1'),
  rowFor('ppo-pendulum', [REJAX], 'TensorPendulum-v1'),
  TWO_THREADS_ROW,
];

const MANY_ENVS = rowFor('ppo-cartpole-tensor-4096', []);

/** Its figure is the steps a second. */
export const GPU_TRAINING_ROW: TrainingRow = {
  ...MANY_ENVS,
  train(seed, settings, nodeFlags) {
    if (settings.compiled !== 'cuda') throw new Missing('it is sized for --device cuda');
    return MANY_ENVS.train(seed, settings, nodeFlags);
  },
};
