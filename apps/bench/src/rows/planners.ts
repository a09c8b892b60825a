import * as tf from '@tensorflow/tfjs-core';
import { mlp } from '@rl/nn';
import { bounded, Rng, unbounded, zeros } from '@rl/tensor';
import { cem, modelPlanner, mppi, type PlanningMethod } from '@rl/trainers';
import type { TimedRow, Workload } from '../row.js';

/* One action of a planner, whose model is a relu network of 64-64 on 17 observations and 6 actions. */

const OBSERVATIONS = 17;
const ACTIONS = 6;
const SEARCH = { horizon: 15, candidates: 256, iterations: 3 };
const elites = 32;

function planning(method: PlanningMethod): Workload {
  const rng = new Rng(0);
  const network = mlp({ inputs: OBSERVATIONS + ACTIONS, outputs: OBSERVATIONS + 1, rng });
  const step = (state: tf.Tensor, action: tf.Tensor): { state: tf.Tensor; reward: tf.Tensor } => {
    const [change, reward] = tf.split(network.apply([state, action]), [OBSERVATIONS, 1], 1);
    return { state: tf.add(state, change), reward };
  };
  const action = bounded({ shape: [ACTIONS], low: -1, high: 1 });
  const planner = modelPlanner({ action, model: { step }, method, ...SEARCH });
  const output = planner.output.zeros([1]) as Parameters<typeof planner.act>[1];
  const input = {
    observation: unbounded({ shape: [1, OBSERVATIONS] }).sample(rng),
    isFirst: zeros([1, 1], 'bool'),
    key: zeros([1, 2], 'int32'),
    policySteps: zeros([1, 1], 'float64'),
    recurrentState: zeros([1, SEARCH.horizon * ACTIONS]),
  };
  return {
    run() {
      input.key.data[0]++;
      planner.act(input, output);
    },
    close: planner.close,
  };
}

export const PLANNER_ROWS = Object.entries({ cem, mppi }).map(([method, make]): TimedRow => ({
  name: `plan-${method}`,
  group: 'update',
  rivals: ['eager', 'compiled'].map((mode) => ({
    peer: 'torchrl',
    variant: mode,
    workload: 'plan',
    options: { method, mode, elites, ...SEARCH },
  })),
  note: 'A call of plan-cem or plan-mppi plans one action. The compiled peer compiles its model.',
  prepare: () => planning(make({ elites })),
}));
