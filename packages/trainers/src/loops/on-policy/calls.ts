import type * as tf from '@tensorflow/tfjs-core';
import { asSequences, eachMinibatch } from '@rl/buffers/internal';
import type { LossResult } from '@rl/objectives';
import { compile, type AsArrays } from '@rl/runtime';
import { TensorDict, zeros, type NdArray, type Rng } from '@rl/tensor';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import { countingFailure } from '../failed-update.js';
import { learnedFrom, type Estimates, type Rollout } from './estimate.js';
import { joinStages, updatesBefore, type Phase, type Stage } from './phase.js';
import type { PhaseSizes } from './sizes.js';

type Result = AsArrays<LossResult>;

/** Whose batches are learned from, and how they are cut up. */
interface Batches {
  readonly group: Group;
  readonly sizes: PhaseSizes;
  /** The orders come from the generator that checkpoints hold, so that a stored run goes on as it would have. */
  readonly shuffling: Rng;
}

/** Makes the updates from a batch that the host holds. */
export interface PhaseCalls {
  /** @param latest - The result of the batch before, which may be overwritten. */
  run(rollout: AsArrays<Rollout>, latest: Result | undefined): Result | undefined;
  readonly compileSeconds: number;
  close(): void;
}

const hasAgents = (group: Group, observation: unknown): boolean =>
  presence(group, observation)?.data.includes(1) !== false;

/** Gives a function that draws the order of a batch's rows in each epoch, `[epochs, rows]`, into one array. */
function orderDrawer({ sizes: { epochs, rows, minibatches }, shuffling }: Batches): () => NdArray<'int32'> {
  const order = new Int32Array(rows);
  const orders = zeros([epochs, rows], 'int32');
  return () => {
    if (minibatches === 1) return orders;
    for (let row = 0; row < rows; row++) order[row] = row;
    for (let epoch = 0; epoch < epochs; epoch++) orders.data.set(shuffling.shuffle(order), epoch * rows);
    return orders;
  };
}

/** The whole phase as one compiled call. */
export function inOneCall(batches: Batches, phase: Phase): PhaseCalls {
  const compiled = compile(({ rollout, orders }: { rollout: Rollout; orders: tf.Tensor }) => phase(rollout, orders));
  const drawOrders = orderDrawer(batches);
  const run: PhaseCalls['run'] = (rollout, latest) => {
    const orders = drawOrders();
    if (!hasAgents(batches.group, rollout.observation)) return latest;
    return countingFailure(
      () => compiled({ rollout, orders }, latest),
      (steps) => updatesBefore(steps, batches.sizes),
    );
  };
  return Object.assign(compiled, { run });
}

/** The same updates with a call for each, which shards need, and in which an eager runtime holds one update's tensors. */
export function updateByUpdate(
  batches: Batches,
  stages: readonly Stage[],
  estimate: (rollout: Rollout) => Estimates,
): PhaseCalls {
  const { group } = batches;
  const compiled = compile(estimate);
  const drawOrders = orderDrawer(batches);
  const results: Result[] = [];
  const run: PhaseCalls['run'] = (rollout, latest) => {
    const orders = drawOrders();
    if (!hasAgents(group, rollout.observation)) return latest;
    const steps = new TensorDict(
      { ...learnedFrom(group, rollout), ...compiled(rollout) },
      rollout.done.shape.slice(0, 2),
    );
    const rows = group.memory ? asSequences(steps, batches.sizes.length) : steps.reshape([-1]);
    stages.forEach(({ learner, sizes }, i) => {
      let made = 0;
      const visit = (minibatch: typeof rows.fields): void => {
        if (hasAgents(group, minibatch.observation)) results[i] = learner.update(minibatch, results[i]);
        made++;
      };
      countingFailure(
        () => eachMinibatch(rows, sizes.size, sizes.epochs, orders.data, visit),
        () => made,
      );
    });
    return joinStages(results);
  };
  return Object.assign(compiled, { run });
}
