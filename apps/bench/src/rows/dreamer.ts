import { adam, categoricalActor, defineNetwork, mlp, rssm, softUpdate, targetNetwork, type Network } from '@rl/nn';
import { dreamerLoss, returnRange, type FlatObservation } from '@rl/objectives';
import { categorical, Rng, unbounded, zeros } from '@rl/tensor';
import { learner } from '@rl/trainers';
import type { TimedRow, Workload } from '../row.js';
import { updating } from './updates.js';

/** The sizes of `dreamer`'s defaults, on 17 observations and 6 discrete actions. The peer gets the same. */
const SIZES = {
  ...{ observations: 17, actions: 6, width: 64, latents: 8, classes: 8, bins: 63 },
  ...{ sequences: 16, time: 16, horizon: 15 },
};

/**
 * The world model, the imagined trajectories, the actor and the critic, with Adam and the critic's slow copy. As in
 * TorchRL's model with a plain GRU, no layer is normalised, and a trajectory starts from every stored step.
 */
function dreamerUpdate(): Workload {
  const { observations, actions, sequences, time, horizon, width, latents, classes, bins } = SIZES;
  const rng = new Rng(0);
  const layers = { activation: 'silu', rng } as const;
  const dynamics = rssm({ inputs: width, actions, size: width, width, latents, classes, ...layers });
  const onState = (outputs: number, ...hidden: number[]): Network =>
    mlp({ inputs: dynamics.stateSize, hidden, outputs, ...layers });
  const model = {
    encoder: mlp({ inputs: observations, hidden: [width], outputs: width, ...layers }),
    dynamics,
    decoder: onState(observations, width, width),
    reward: onState(bins, width),
    continuation: onState(1, width),
  };
  const [body, critic] = [actions, bins].map((outputs) => onState(outputs, width, width));
  const actor = categoricalActor(
    defineNetwork({ parts: { body }, apply: (seen) => body.apply((seen as FlatObservation).features) }),
  );
  const [targetCritic, range] = [targetNetwork(critic), returnRange()];
  const step = learner({
    loss: dreamerLoss({ model, actor, critic, targetCritic, returnRange: range, horizon }),
    optimizers: [adam({ ...model, actor, critic }, { learningRate: 3e-4 })],
    after: [range, softUpdate(critic, targetCritic, { tau: 0.02 })],
    rng,
  });
  const batch = [sequences, time];
  const seen = () => ({ features: unbounded({ shape: [...batch, observations] }).sample(rng) });
  return updating(step, () => ({
    observation: seen(),
    action: categorical(actions).sample(rng, batch),
    isFirst: zeros([...batch, 1], 'bool'),
    next: {
      observation: seen(),
      reward: unbounded({ shape: [...batch, 1] }).sample(rng),
      terminated: zeros([...batch, 1], 'bool'),
    },
  }));
}

export const DREAMER_ROW: TimedRow = {
  name: 'update-dreamer',
  group: 'update',
  rivals: ['eager', 'compiled'].map((mode) => ({
    peer: 'torchrl',
    variant: mode,
    workload: 'dreamer',
    options: { mode, ...SIZES },
  })),
  prepare: dreamerUpdate,
};
