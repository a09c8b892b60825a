import { adam, defineNetwork, hardUpdate, imageEncoder, mlp, targetNetwork } from '@rl/nn';
import { dqnLoss } from '@rl/objectives';
import { bounded, categorical, Rng, unbounded, zeros } from '@rl/tensor';
import { learner } from '@rl/trainers';
import type { TimedRow, Workload } from '../row.js';
import { updating } from './updates.js';

const BATCH = 32;
const ACTIONS = 6;

/** DQN on the network of Mnih et al. 2015: uint8 frames of 4×84×84, Adam, and a target copied every 1,000 updates. */
function natureUpdate(): Workload {
  const rng = new Rng(0);
  const frames = bounded({ shape: [4, 84, 84], dtype: 'uint8', low: 0, high: 255 });
  const encoder = imageEncoder(frames, { rng });
  const head = mlp({ inputs: encoder.size, hidden: [], outputs: ACTIONS, rng });
  const critic = defineNetwork({ parts: { encoder, head }, apply: (x) => head.apply(encoder.apply(x)) });
  const targetCritic = targetNetwork(critic);
  const step = learner({
    loss: dqnLoss({ critic, targetCritic, double: false }),
    optimizers: [adam({ critic }, { learningRate: 3e-4 })],
    after: [hardUpdate(critic, targetCritic, { period: 1000 })],
    rng,
  });
  return updating(step, () => ({
    observation: frames.sample(rng, [BATCH]),
    action: categorical(ACTIONS).sample(rng, [BATCH]),
    next: {
      observation: frames.sample(rng, [BATCH]),
      reward: unbounded({ shape: [1] }).sample(rng, [BATCH]),
      terminated: zeros([BATCH, 1], 'bool'),
    },
  }));
}

export const PIXEL_ROW: TimedRow = {
  name: 'update-dqn-nature',
  group: 'update',
  rivals: [
    { variant: 'eager', options: { mode: 'eager', channels_last: false } },
    { variant: 'eager, channels last', options: { mode: 'eager', channels_last: true } },
    { variant: 'compiled', options: { mode: 'compiled', channels_last: false } },
  ].map((call) => ({ peer: 'torchrl', workload: 'nature_dqn', ...call })),
  prepare: natureUpdate,
};
