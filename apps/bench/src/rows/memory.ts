import * as tf from '@tensorflow/tfjs-core';
import { adam, deterministicActor, ensemble, gru, mlp, narrow, softUpdate, tanhNormalActor } from '@rl/nn';
import { targetNetwork, trajectoryTransformer, variablesOf, type TrajectorySteps } from '@rl/nn';
import { cloningLoss, learnedTemperature, sacLoss } from '@rl/objectives';
import type { Argument } from '@rl/runtime';
import { bounded, ndarray, Rng, unbounded, zeros, type NdArray } from '@rl/tensor';
import { learner } from '@rl/trainers';
import type { TimedRow, Workload } from '../row.js';
import { lossAndGradientLength, wave } from './fixed-weights.js';
import { updating } from './updates.js';

/* Whole updates on sequences in which episodes start, with 17 observations and 6 actions. */

const OBSERVATIONS = 17;
const ACTIONS = 6;
const EPISODE_LENGTH = 100;
const learningRate = 3e-4;

/** The defaults of `decision-transformer`. */
const TRANSFORMER = { size: 32, context: 8, layers: 2, heads: 1 };
const SEQUENCES = 16;

type Trajectories = TrajectorySteps & { readonly isFirst: tf.Tensor };

/** Its weights are waves, in the order of their names. */
function transformerModel() {
  const rng = new Rng(0);
  const { size } = TRANSFORMER;
  const encoder = mlp({ inputs: OBSERVATIONS, hidden: [], outputs: size, rng });
  const model = trajectoryTransformer({ ...TRANSFORMER, actions: ACTIONS, rng });
  const head = deterministicActor(mlp({ inputs: size, hidden: [], outputs: ACTIONS, rng }));
  const variables = { ...model.variables, ...variablesOf({ encoder, head }) };
  for (const [phase, name] of Object.keys(variables).sort().entries()) {
    const variable = variables[name];
    tf.tidy(() => variable.assign(tf.div(tf.tensor(wave(variable.size, phase), variable.shape), Math.sqrt(size))));
  }
  const cloning = cloningLoss({ actor: head });
  const loss = ({ isFirst, ...steps }: Trajectories) => {
    const observation = model.unroll({ ...steps, observation: encoder.apply(steps.observation) }, isFirst);
    return cloning({ observation, action: steps.action });
  };
  return { parts: { encoder, model, head }, loss };
}

function trajectories(phase: number): Argument<Trajectories> {
  const batch = [SEQUENCES, TRANSFORMER.context];
  const steps = SEQUENCES * TRANSFORMER.context;
  const rows = (width: number, shift: number): NdArray =>
    ndarray(wave(steps * width, phase + shift), { shape: [...batch, width] });
  const counts = Float32Array.from({ length: steps }, (_, i) => (i + phase) % EPISODE_LENGTH);
  const isFirst = zeros([...batch, 1], 'bool');
  counts.forEach((count, i) => (isFirst.data[i] = Number(count === 0)));
  const stepCount = ndarray(counts, { shape: isFirst.shape });
  return { observation: rows(OBSERVATIONS, 0), action: rows(ACTIONS, 1), returnToGo: rows(1, 2), stepCount, isFirst };
}

function transformerUpdate(): Workload {
  const { parts, loss } = transformerModel();
  const step = learner({ loss, optimizers: [adam(parts, { learningRate, maxGradientNorm: 0.25 })], rng: new Rng(0) });
  let phase = 0;
  return updating(step, () => trajectories(phase++));
}

/** The loss and the length of its gradient, on the first batch. */
function transformerCheck(): number[] {
  const { parts, loss } = transformerModel();
  const terms = (batch: Trajectories) => loss(batch).losses;
  return lossAndGradientLength(terms, Object.values(variablesOf(parts)), trajectories(0));
}

const RECURRENT = { time: 16, size: 64 };

type Sequences = Record<'observation' | 'isFirst' | 'recurrentState' | 'action' | 'reward' | 'terminated', tf.Tensor>;

/** SAC with networks of 64-64, which also read a GRU. A sequence has one more observation than it has steps. */
function recurrentSacUpdate(): Workload {
  const rng = new Rng(0);
  const { time, size } = RECURRENT;
  const inputs = OBSERVATIONS + size;
  const memory = gru({ inputs: OBSERVATIONS, size, rng });
  const actor = tanhNormalActor(mlp({ inputs, outputs: 2 * ACTIONS, rng }));
  const critics = ensemble([0, 1].map(() => mlp({ inputs: inputs + ACTIONS, outputs: 1, rng })));
  const targetCritics = targetNetwork(critics);
  const temperature = learnedTemperature();
  const loss = sacLoss({ actor, critics, targetCritics, temperature });
  const step = learner({
    loss({ observation, isFirst, recurrentState, action, ...outcome }: Sequences, draws) {
      const features = tf.concat([observation, memory.unroll(observation, recurrentState, isFirst).output], -1);
      const next = { ...outcome, observation: narrow(features, 1, 1) };
      return loss({ observation: narrow(features, 1, 0, time), action, next }, draws);
    },
    optimizers: [adam({ memory, actor, critics, temperature }, { learningRate })],
    after: [softUpdate(critics, targetCritics, { tau: 0.005 })],
    rng,
  });
  const normal = (...shape: number[]): NdArray => unbounded({ shape: [SEQUENCES, ...shape] }).sample(rng);
  return updating(step, () => {
    const isFirst = zeros([SEQUENCES, time + 1, 1], 'bool');
    isFirst.data.forEach((_, i) => (isFirst.data[i] = Number(rng.integer(EPISODE_LENGTH) === 0)));
    return {
      observation: normal(time + 1, OBSERVATIONS),
      isFirst,
      recurrentState: normal(size),
      action: bounded({ shape: [SEQUENCES, time, ACTIONS], low: -1, high: 1 }).sample(rng),
      reward: normal(time, 1),
      terminated: zeros([SEQUENCES, time, 1], 'bool'),
    };
  });
}

export const MEMORY_ROWS: readonly TimedRow[] = [
  {
    name: 'update-decision-transformer',
    group: 'update',
    note: "The peer is DTLoss on the same network in PyTorch. Both sides use Adam, and neither has the policy's reward model.",
    rivals: ['eager', 'compiled'].map((mode) => ({
      peer: 'torchrl',
      variant: mode,
      workload: 'decision_transformer',
      options: { mode, ...TRANSFORMER },
    })),
    check: { peer: 'torchrl', workload: 'decision_transformer_check', options: TRANSFORMER, ours: transformerCheck },
    prepare: transformerUpdate,
  },
  {
    name: 'update-sac-gru',
    group: 'update',
    note: 'Neither side has the burn-in, or the target copy of the GRU, that a run of sac with memory has.',
    rivals: [
      { mode: 'eager', backend: 'pad' },
      { mode: 'compiled', backend: 'scan' },
    ].map((options) => ({
      peer: 'torchrl',
      variant: `${options.mode} ${options.backend}`,
      workload: 'recurrent_sac',
      options,
    })),
    prepare: recurrentSacUpdate,
  },
];
