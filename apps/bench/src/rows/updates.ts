import * as tf from '@tensorflow/tfjs-core';
import { adam, ensemble, gru, lstm, mlp, normalActor, softUpdate, tanhNormalActor, targetNetwork } from '@rl/nn';
import type { Actor } from '@rl/nn';
import { learnedTemperature, ppoLoss, sacLoss, type LossResult, type PpoBatch } from '@rl/objectives';
import { compile, currentRuntime, scan, type Argument, type Tensors } from '@rl/runtime';
import { bounded, Rng, unbounded, zeros, type NdArray } from '@rl/tensor';
import { learner, type Learner } from '@rl/trainers';
import { cycling, Missing, type PeerCall, type TimedRow, type Workload } from '../row.js';

/* Whole updates on 17 observations and 6 actions: losses, gradients, Adam and random draws. */

export const OBSERVATIONS = 17;
export const ACTIONS = 6;
export const BATCHES = 8;
const learningRate = 3e-4;

const normal = (rng: Rng, ...shape: number[]): NdArray => unbounded({ shape }).sample(rng);

export function updating<Batch>(step: Learner<Batch, LossResult>, makeBatch: () => Argument<Batch>): Workload {
  let result: ReturnType<typeof step.update> | undefined;
  return { run: cycling(BATCHES, makeBatch, (batch) => (result = step.update(batch, result))), close: step.close };
}

const squashedActor = (hidden: number[], rng: Rng): Actor =>
  tanhNormalActor(mlp({ inputs: OBSERVATIONS, hidden, outputs: 2 * ACTIONS, rng }));

/** Update B: batch 256, relu networks of 256-256, twin critics, a learned temperature and a soft target update. */
export function sacUpdate(rows = 256, shards = 1, makeActor = squashedActor): Workload {
  const rng = new Rng(0);
  const hidden = [256, 256];
  const actor = makeActor(hidden, rng);
  const critics = ensemble([0, 1].map(() => mlp({ inputs: OBSERVATIONS + ACTIONS, hidden, outputs: 1, rng })));
  const [targetCritics, temperature] = [targetNetwork(critics), learnedTemperature()];
  const step = learner({
    loss: sacLoss({ actor, critics, targetCritics, temperature }),
    optimizers: [adam({ actor, critics, temperature }, { learningRate })],
    after: [softUpdate(critics, targetCritics, { tau: 0.005 })],
    rng,
    shards,
  });
  return updating(step, () => ({
    observation: normal(rng, rows, OBSERVATIONS),
    action: bounded({ shape: [rows, ACTIONS], low: -1, high: 1 }).sample(rng),
    next: {
      observation: normal(rng, rows, OBSERVATIONS),
      reward: normal(rng, rows, 1),
      terminated: zeros([rows, 1], 'bool'),
    },
  }));
}

type PpoKey = 'observation' | 'action' | 'actionLogProb' | 'advantage' | 'valueTarget';

/** Steps of a standard normal policy, with estimates. */
export function ppoSteps(rng: Rng, ...batch: number[]): Record<PpoKey, NdArray> {
  const [action, actionLogProb] = [normal(rng, ...batch, ACTIONS), zeros([...batch, 1])];
  action.data.forEach((x, i) => (actionLogProb.data[Math.floor(i / ACTIONS)] -= (x * x + Math.log(2 * Math.PI)) / 2));
  const estimates = { advantage: normal(rng, ...batch, 1), valueTarget: normal(rng, ...batch, 1) };
  return { observation: normal(rng, ...batch, OBSERVATIONS), action, actionLogProb, ...estimates };
}

/** Update C: batch 64, tanh networks of 64-64, a free log deviation, normalised advantages, entropy and a norm limit. */
function ppoLearner(rng: Rng): Learner<PpoBatch, LossResult> {
  const [body, critic] = [ACTIONS, 1].map((outputs) => mlp({ inputs: OBSERVATIONS, outputs, activation: 'tanh', rng }));
  const actor = normalActor(body, { scale: tf.variable(tf.zeros([ACTIONS])) });
  return learner({
    loss: ppoLoss({ actor, critic, normalizeAdvantage: true, entropyWeight: 0.01 }),
    optimizers: [adam({ actor, critic }, { learningRate, maxGradientNorm: 0.5 })],
    rng,
  });
}

const PPO = { batchSize: 64, width: 64, updatesInPhase: 256 };

function ppoUpdate(): Workload {
  const rng = new Rng(0);
  return updating(ppoLearner(rng), () => ppoSteps(rng, PPO.batchSize));
}

/** Many of update C in one compiled call, each on a batch of its own. */
function ppoPhase(): Workload {
  if (currentRuntime().name !== 'native') throw new Missing('the peak is measured on the native runtime');
  const rng = new Rng(0);
  const { step, close } = ppoLearner(rng);
  const phase = compile(
    (batches: PpoBatch & Tensors) =>
      scan((carry, batch) => ({ carry, output: { ...step(batch) } }), tf.scalar(0), batches).output,
  );
  let result: ReturnType<typeof phase> | undefined;
  const makeBatches = (): Argument<PpoBatch> => ppoSteps(rng, PPO.updatesInPhase, PPO.batchSize);
  return {
    run: cycling(BATCHES, makeBatches, (batches) => (result = phase(batches, result))),
    close() {
      phase.close();
      close();
    },
  };
}

/** Each layer of update C is a product forwards and two backwards, but the first has no gradient for its input. */
function ppoFlops(): number {
  const { batchSize, width } = PPO;
  const multiplyAdds = (outputs: number): number => 2 * OBSERVATIONS * width + 3 * width * (width + outputs);
  return 2 * batchSize * (multiplyAdds(ACTIONS) + multiplyAdds(1));
}

const PHASE_ROW: TimedRow = {
  name: 'update-C-ppo-in-a-phase',
  group: 'update',
  note: `A call of update-C-ppo-in-a-phase makes ${PPO.updatesInPhase} updates.`,
  threads: 1,
  rivals: [],
  flops: PPO.updatesInPhase * ppoFlops(),
  prepare: ppoPhase,
};

const MEMORY = { sequences: 8, time: 32, size: 64, episodeLength: 100 };

/** Update C on 8 sequences of 32 steps, in which episodes start. Both networks also read a recurrent layer of 64. */
function recurrentPpoUpdate(cell: typeof gru): Workload {
  const [rng, { sequences, time, size, episodeLength }] = [new Rng(0), MEMORY];
  const memory = cell({ inputs: OBSERVATIONS, size, rng });
  const [body, critic] = [ACTIONS, 1].map((outputs) =>
    mlp({ inputs: OBSERVATIONS + size, outputs, activation: 'tanh', rng }),
  );
  const actor = normalActor(body, { scale: tf.variable(tf.zeros([ACTIONS])) });
  const loss = ppoLoss({ actor, critic, normalizeAdvantage: true, entropyWeight: 0.01 });
  const step = learner({
    loss(batch: PpoBatch & Record<'observation' | 'isFirst' | 'recurrentState', tf.Tensor>, draws) {
      const { output } = memory.unroll(batch.observation, batch.recurrentState, batch.isFirst);
      return loss({ ...batch, observation: tf.concat([batch.observation, output], -1) }, draws);
    },
    optimizers: [adam({ memory, actor, critic }, { learningRate, maxGradientNorm: 0.5 })],
    rng,
  });
  return updating(step, () => {
    const isFirst = zeros([sequences, time, 1], 'bool');
    isFirst.data.forEach((_, i) => (isFirst.data[i] = Number(rng.integer(episodeLength) === 0)));
    return {
      ...ppoSteps(rng, sequences, time),
      isFirst,
      recurrentState: normal(rng, sequences, memory.stateSize),
    } as never;
  });
}

export function rowFor(name: string, workload: string, prepare: () => Workload, ...others: PeerCall[]): TimedRow {
  const rivals = ['eager', 'compiled'].map(
    (mode) => ({ peer: 'torchrl', variant: mode, workload, options: { mode } }) as const,
  );
  return { name, group: 'update', rivals: [...rivals, ...others], prepare };
}

function recurrentRow(cell: 'gru' | 'lstm'): TimedRow {
  const rivals = [
    ['eager', 'pad'],
    ['compiled', 'pad'],
    ['compiled', 'scan'],
  ].map(
    ([mode, backend]) =>
      ({
        peer: 'torchrl',
        variant: `${mode} ${backend}`,
        workload: 'recurrent_ppo',
        options: { mode, backend, cell },
      }) as const,
  );
  return {
    name: `update-ppo-${cell}`,
    group: 'update',
    rivals,
    prepare: () => recurrentPpoUpdate({ gru, lstm }[cell]),
  };
}

export const UPDATE_ROWS = [
  rowFor('update-B-sac', 'sac', sacUpdate, { peer: 'torch', variant: 'CUDA graph', workload: 'sac', options: {} }),
  rowFor('update-C-ppo', 'ppo', ppoUpdate),
  PHASE_ROW,
  recurrentRow('gru'),
  recurrentRow('lstm'),
];

/** The ratio is to one learner with `--threads`: 1 shows what shards gain, and 2 how they compare with threads. */
export const SHARD_ROWS = [256, 4096].map((rows): TimedRow => ({
  name: `update-B-on-2-shards[${rows}]`,
  group: 'update',
  rivals: [],
  baseline: { name: 'one learner', prepare: async () => sacUpdate(rows) },
  prepare() {
    if (currentRuntime().name === 'cuda') throw new Missing('shards run on the processor');
    return sacUpdate(rows, 2);
  },
}));

/** 581 MFLOP. The side is whole vectors, since the libraries lose a tenth of their speed otherwise. */
const PRODUCT = { side: 672, depth: 643 };

/** Its ratio is the share of MKL's or OpenBLAS's peak, whichever is higher, that update B reaches. */
export const PEAK_ROW: TimedRow = {
  name: 'update-B-against-one-product',
  group: 'update',
  note: "The peer makes one matrix product with as many operations as all of update B's.",
  rivals: [
    { peer: 'numpy', workload: 'product', options: PRODUCT },
    { peer: 'torchrl', variant: 'MKL', workload: 'product', options: PRODUCT },
  ],
  prepare: sacUpdate,
};
