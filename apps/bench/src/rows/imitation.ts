import * as tf from '@tensorflow/tfjs-core';
import { adam, categoricalActor, ensemble, mlp, normalActor, softUpdate, targetNetwork, type Network } from '@rl/nn';
import { discreteIqlLoss, gailLoss, ppoLoss, type GailBatch, type PpoBatch } from '@rl/objectives';
import { categorical, Rng, unbounded, zeros, type NdArray } from '@rl/tensor';
import { learner } from '@rl/trainers';
import type { TimedRow, Workload } from '../row.js';
import { ACTIONS, OBSERVATIONS, ppoSteps, rowFor, updating } from './updates.js';

/* Whole updates from recorded steps, with each algorithm's default batch and networks. */

const ROWS = 256;
const learningRate = 3e-4;

const normal = (rng: Rng, size: number): NdArray => unbounded({ shape: [ROWS, size] }).sample(rng);

/** An actor, twin critics and a value network, each of relu 64-64, and a soft target update. */
function discreteIqlUpdate(): Workload {
  const rng = new Rng(0);
  const network = (outputs: number): Network => mlp({ inputs: OBSERVATIONS, outputs, rng });
  const actor = categoricalActor(network(ACTIONS));
  const critics = ensemble([network(ACTIONS), network(ACTIONS)]);
  const targetCritics = targetNetwork(critics);
  const value = network(1);
  const step = learner({
    loss: discreteIqlLoss({ actor, critics, targetCritics, value }),
    optimizers: [adam({ actor, critics, value }, { learningRate })],
    after: [softUpdate(critics, targetCritics, { tau: 0.005 })],
    rng,
  });
  return updating(step, () => ({
    observation: normal(rng, OBSERVATIONS),
    action: categorical(ACTIONS).sample(rng, [ROWS]),
    next: { observation: normal(rng, OBSERVATIONS), reward: normal(rng, 1), terminated: zeros([ROWS, 1], 'bool') },
  }));
}

/** Update C, and a discriminator of tanh 64-64 that reads the same steps and as many demonstrated ones. */
function gailUpdate(): Workload {
  const rng = new Rng(0);
  const network = (inputs: number, outputs: number): Network => mlp({ inputs, outputs, activation: 'tanh', rng });
  const actor = normalActor(network(OBSERVATIONS, ACTIONS), { scale: tf.variable(tf.zeros([ACTIONS])) });
  const critic = network(OBSERVATIONS, 1);
  const discriminator = network(OBSERVATIONS + ACTIONS, 1);
  const policyLoss = ppoLoss({ actor, critic, normalizeAdvantage: true, entropyWeight: 0.01 });
  const discriminatorLoss = gailLoss({ discriminator });
  const step = learner({
    loss(batch: PpoBatch & GailBatch, draws) {
      const policy = policyLoss(batch, draws);
      const { losses, metrics } = discriminatorLoss(batch);
      return { losses: { ...policy.losses, ...losses }, metrics: { ...policy.metrics, ...metrics } };
    },
    optimizers: [adam({ actor, critic, discriminator }, { learningRate, maxGradientNorm: 0.5 })],
    rng,
  });
  return updating(step, () => ({
    ...ppoSteps(rng, ROWS),
    demonstration: { observation: normal(rng, OBSERVATIONS), action: normal(rng, ACTIONS) },
  }));
}

export const IMITATION_ROWS: readonly TimedRow[] = [
  rowFor('update-discrete-iql', 'discrete_iql', discreteIqlUpdate),
  {
    ...rowFor('update-gail', 'gail', gailUpdate),
    note: 'In update-gail, both sides step the policy and the discriminator with one Adam. Neither computes rewards.',
  },
];
