import type * as tf from '@tensorflow/tfjs-core';
import { asSequences, eachMinibatch } from '@rl/buffers/internal';
import type { LossResult } from '@rl/objectives';
import { compile, keyedRng, permutations, type AsArrays, type TensorRng } from '@rl/runtime';
import { TensorDict, type NdArray } from '@rl/tensor';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import type { Learner } from '../../algorithm/learner.js';
import { countingFailure } from '../failed-update.js';
import { learnedFrom, type Estimates, type Rollout } from './estimate.js';
import { updatesBefore, type Minibatch } from './phase.js';
import type { PhaseSizes } from './sizes.js';

/** `key`, int32 `[2]`, decides the order of the rows. */
type Input = { readonly rollout: Rollout; readonly key: tf.Tensor };
type Result = AsArrays<LossResult>;

/** Makes the updates from a batch that the host holds. */
export interface PhaseCalls {
  /** @param latest - The result of the batch before, which may be overwritten. */
  run(input: AsArrays<Input>, latest: Result | undefined): Result | undefined;
  readonly compileSeconds: number;
  close(): void;
}

/** The whole phase as one compiled call. */
export function inOneCall(phase: (rollout: Rollout, rng: TensorRng) => LossResult, sizes: PhaseSizes): PhaseCalls {
  const compiled = compile(({ rollout, key }: Input) => phase(rollout, keyedRng(key)));
  const run: PhaseCalls['run'] = (input, latest) =>
    countingFailure(
      () => compiled(input, latest),
      (steps) => updatesBefore(steps, sizes),
    );
  return Object.assign(compiled, { run });
}

/** The same updates with a call for each, which shards need, and in which an eager runtime holds one update's tensors. */
export function updateByUpdate(
  group: Group,
  learner: Learner<Minibatch, LossResult>,
  sizes: PhaseSizes,
  estimate: (rollout: Rollout) => Estimates,
): PhaseCalls {
  const compiled = compile(({ rollout, key }: Input) => ({
    estimates: estimate(rollout),
    orders: permutations(keyedRng(key), sizes.epochs, sizes.rows),
  }));
  const run: PhaseCalls['run'] = (input, latest) => {
    const { estimates, orders } = compiled(input);
    const steps = new TensorDict({ ...learnedFrom(input.rollout), ...estimates }, input.rollout.done.shape.slice(0, 2));
    const rows = group.memory ? asSequences(steps, sizes.length) : steps.reshape([-1]);
    let result = latest;
    let made = 0;
    const visit = (minibatch: typeof rows.fields): void => {
      if (presence(group, minibatch.observation)?.data.includes(1) !== false)
        result = learner.update(minibatch, result);
      made++;
    };
    countingFailure(
      () => eachMinibatch(rows, sizes.size, orders as NdArray<'int32'>, visit),
      () => made,
    );
    return result;
  };
  return Object.assign(compiled, { run });
}
