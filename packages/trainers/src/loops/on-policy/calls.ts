import type * as tf from '@tensorflow/tfjs-core';
import { asSequences, eachMinibatch } from '@rl/buffers/internal';
import type { LossResult } from '@rl/objectives';
import { compile, type AsArrays } from '@rl/runtime';
import { TensorDict, zeros, type Rng } from '@rl/tensor';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import type { Learner } from '../../algorithm/learner.js';
import { countingFailure } from '../failed-update.js';
import { learnedFrom, type Estimates, type Rollout } from './estimate.js';
import { updatesBefore, type Minibatch, type Phase } from './phase.js';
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

/** The whole phase as one compiled call. */
export function inOneCall({ group, sizes, shuffling }: Batches, phase: Phase): PhaseCalls {
  const { epochs, rows, minibatches } = sizes;
  const compiled = compile(({ rollout, orders }: { rollout: Rollout; orders: tf.Tensor }) => phase(rollout, orders));
  const order = new Int32Array(rows);
  const orders = zeros([epochs, rows], 'int32');
  const run: PhaseCalls['run'] = (rollout, latest) => {
    for (let row = 0; row < rows; row++) order[row] = row;
    if (minibatches > 1)
      for (let epoch = 0; epoch < epochs; epoch++) orders.data.set(shuffling.shuffle(order), epoch * rows);
    if (!hasAgents(group, rollout.observation)) return latest;
    return countingFailure(
      () => compiled({ rollout, orders }, latest),
      (steps) => updatesBefore(steps, sizes),
    );
  };
  return Object.assign(compiled, { run });
}

/** The same updates with a call for each, which shards need, and in which an eager runtime holds one update's tensors. */
export function updateByUpdate(
  { group, sizes, shuffling }: Batches,
  learner: Learner<Minibatch, LossResult>,
  estimate: (rollout: Rollout) => Estimates,
): PhaseCalls {
  const compiled = compile(estimate);
  const run: PhaseCalls['run'] = (rollout, latest) => {
    const steps = new TensorDict({ ...learnedFrom(rollout), ...compiled(rollout) }, rollout.done.shape.slice(0, 2));
    const rows = group.memory ? asSequences(steps, sizes.length) : steps.reshape([-1]);
    let result = latest;
    let made = 0;
    const visit = (minibatch: typeof rows.fields): void => {
      if (hasAgents(group, minibatch.observation)) result = learner.update(minibatch, result);
      made++;
    };
    countingFailure(
      () => eachMinibatch(rows, sizes.size, sizes.epochs, shuffling, visit),
      () => made,
    );
    return result;
  };
  return Object.assign(compiled, { run });
}
