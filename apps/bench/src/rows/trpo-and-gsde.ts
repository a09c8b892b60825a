import * as tf from '@tensorflow/tfjs-core';
import { mlp, normalActor, orthogonal, stateDependentActor, trustRegion, type Actor } from '@rl/nn';
import { trpoLoss, type PpoBatch } from '@rl/objectives';
import { compile, withoutGradients, type Tensors } from '@rl/runtime';
import { Rng } from '@rl/tensor';
import { learner } from '@rl/trainers';
import { cycling, type TimedRow, type Workload } from '../row.js';
import { ACTIONS, BATCHES, OBSERVATIONS, ppoSteps, sacUpdate } from './updates.js';

const TRPO = { rows: 2048, iterations: 10 };

/** The policy's step of TRPO, with a tanh network of 64-64. Each starts from the weights that collected the batches. */
function trpoUpdate(): Workload {
  const rng = new Rng(0);
  const initializer = orthogonal({ outputGain: 0.01 });
  const body = mlp({ inputs: OBSERVATIONS, outputs: ACTIONS, activation: 'tanh', initializer, rng });
  const actor = normalActor(body, { scale: tf.variable(tf.zeros([ACTIONS])) });
  const { step, close } = learner({
    loss: trpoLoss({ actor, normalizeAdvantage: true }),
    optimizers: [trustRegion({ actor }, { iterations: TRPO.iterations })],
    rng,
  });
  const update = compile((batch: PpoBatch & Tensors) => {
    const oldPolicy = withoutGradients(() => actor.apply(batch.observation).parameters());
    return step({ ...batch, oldPolicy }).losses.actor;
  });
  const start = actor.saveState();
  return {
    run: cycling(BATCHES, () => ppoSteps(rng, TRPO.rows), update),
    reset: () => actor.restoreState(start),
    close() {
      update.close();
      close();
    },
  };
}

function gsdeActor(hidden: number[], rng: Rng): Actor {
  const body = mlp({ inputs: OBSERVATIONS, hidden, outputs: ACTIONS, withLastHidden: true, rng });
  const sizes = { actions: ACTIONS, features: hidden.at(-1)!, period: 1 };
  return stateDependentActor(body, { ...sizes, squash: true, learnFeatures: true });
}

export const TRPO_AND_GSDE_ROWS: readonly TimedRow[] = [
  {
    name: 'update-trpo',
    group: 'update',
    note: "update-trpo is the policy's step alone. It makes all 10 trials of the line search, and the peer stops at a good one.",
    rivals: [{ peer: 'sb3', workload: 'trpo', options: TRPO }],
    prepare: trpoUpdate,
  },
  {
    name: 'update-sac-gsde',
    group: 'update',
    rivals: [{ peer: 'sb3', workload: 'sac_gsde', options: {} }],
    prepare: () => sacUpdate(256, 1, gsdeActor),
  },
];
