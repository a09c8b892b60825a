import { adam, defineNetwork, ensemble, hardUpdate, implicitQuantiles, mlp, softUpdate } from '@rl/nn';
import { tanhNormalActor, targetNetwork } from '@rl/nn';
import { iqnLoss, learnedTemperature, qrDqnLoss, tqcLoss, type TransitionBatch } from '@rl/objectives';
import type { Argument } from '@rl/runtime';
import { bounded, categorical, Rng, unbounded, zeros, type LeafSpec, type NdArray } from '@rl/tensor';
import { learner } from '@rl/trainers';
import type * as tf from '@tensorflow/tfjs-core';
import type { PeerName } from '../peer.js';
import type { TimedRow, Workload } from '../row.js';
import { updating } from './updates.js';

/* Whole updates of the quantile critics, with the batch and the networks of update B. The peers get the same sizes. */

const SIZES = { observations: 17, actions: 6, rows: 256, width: 256 };
const { observations, actions, rows, width } = SIZES;
const hidden = [width, width];
const learningRate = 3e-4;

function transitions(rng: Rng, action: LeafSpec): () => Argument<TransitionBatch> {
  const normal = (size: number): NdArray => unbounded({ shape: [rows, size] }).sample(rng);
  return () => ({
    observation: normal(observations),
    action: action.sample(rng, [rows]),
    next: { observation: normal(observations), reward: normal(1), terminated: zeros([rows, 1], 'bool') },
  });
}

function qrDqnUpdate(quantiles: number): Workload {
  const rng = new Rng(0);
  const critic = mlp({ inputs: observations, hidden, outputs: actions * quantiles, rng });
  const loss = qrDqnLoss({ critic, targetCritic: targetNetwork(critic), quantiles });
  const step = learner({ loss, optimizers: [adam({ critic }, { learningRate })], rng });
  return updating(step, transitions(rng, categorical(actions)));
}

/** The head has 64 cosines and no hidden layer, as Tianshou's does by default. */
function iqnUpdate(quantiles: number): Workload {
  const rng = new Rng(0);
  const trunk = mlp({ inputs: observations, hidden: [width], outputs: width, rng });
  const head = implicitQuantiles({ inputs: width, hidden: [], outputs: actions, rng });
  const critic = defineNetwork({
    parts: { trunk, head },
    apply(input) {
      const [observation, levels] = input as tf.Tensor[];
      return head.apply([trunk.apply(observation), levels]);
    },
  });
  const targetCritic = targetNetwork(critic);
  const step = learner({
    loss: iqnLoss({ critic, targetCritic, double: true, quantiles, policyQuantiles: quantiles }),
    optimizers: [adam({ critic }, { learningRate })],
    after: [hardUpdate(critic, targetCritic, { period: 100 })],
    rng,
  });
  return updating(step, transitions(rng, categorical(actions)));
}

function tqcUpdate(quantiles: number): Workload {
  const rng = new Rng(0);
  const actor = tanhNormalActor(mlp({ inputs: observations, hidden, outputs: 2 * actions, rng }));
  const critics = ensemble([0, 1].map(() => mlp({ inputs: observations + actions, hidden, outputs: quantiles, rng })));
  const [targetCritics, temperature] = [targetNetwork(critics), learnedTemperature()];
  const step = learner({
    loss: tqcLoss({ actor, critics, targetCritics, temperature }),
    optimizers: [adam({ actor, critics, temperature }, { learningRate })],
    after: [softUpdate(critics, targetCritics, { tau: 0.005 })],
    rng,
  });
  return updating(step, transitions(rng, bounded({ shape: [actions], low: -1, high: 1 })));
}

function rowFor(name: string, peer: PeerName, quantiles: number, update: (quantiles: number) => Workload): TimedRow {
  const rival = { peer, workload: name.replace('-', '_'), options: { ...SIZES, quantiles } };
  return { name: `update-${name}`, group: 'update', rivals: [rival], prepare: () => update(quantiles) };
}

/** Each has its algorithm's default number of quantiles. */
export const QUANTILE_ROWS = [
  rowFor('qr-dqn', 'sb3', 32, qrDqnUpdate),
  rowFor('iqn', 'tianshou', 8, iqnUpdate),
  rowFor('tqc', 'sb3', 25, tqcUpdate),
];
