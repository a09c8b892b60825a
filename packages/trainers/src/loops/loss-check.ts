import * as tf from '@tensorflow/tfjs-core';
import { throwSite } from '@rl/envs/internal';
import type { Loss } from '@rl/objectives';
import { currentRuntime, traceShapes, type Argument, type AsArrays, type OpCall, type TensorRng } from '@rl/runtime';
import { UsageError, zeros, type Fields, type NdArray } from '@rl/tensor';
import { messageOf, sameShape, sizeOf } from '@rl/tensor/internal';
import type { Agents } from '../agents/agents.js';
import type { StoredTransitions } from '../agents/rows.js';

/* Before its first step, a run tries its loss on a batch that has shapes but no values. */

/** The entries of a batch that change what a right loss computes, and what to do with each. */
const MUST_READ: Readonly<Record<string, string>> = {
  stepsToNextObs: 'Discount the next value by γⁿ, as transitionTarget does, or set nSteps to 1.',
  priorityWeight: 'Weight each row by it, as weightedMean does, or set prioritized to null.',
  valid: 'Leave out the rows of absent agents, as weightedMean does.',
};

const ELEMENTWISE = ['Add', 'Sub', 'Multiply', 'RealDiv', 'Minimum', 'Maximum', 'SquaredDifference', 'Pow'];
const NO_DRAWS: TensorRng = { normal: (shape) => tf.zeros([...shape]), uniform: (shape) => tf.zeros([...shape]) };

/** Zeros in the shape of some stored steps: `[rows]`, or with memory `[rows, time]`. */
export function exampleSteps({ env, groups }: Agents, rows: number, time?: number): AsArrays<StoredTransitions> {
  const batch = time === undefined ? [rows] : [rows, time];
  const scalar = (dtype?: 'bool'): NdArray => zeros([...batch, 1], dtype);
  const observation: NdArray | Fields = env.observation.zeros(batch);
  const agentReward = Object.fromEntries(groups.map(({ name, count }) => [name, zeros([...batch, count, 1])]));
  const stateSize = groups.reduce((sum, { count, memory }) => sum + count * (memory?.stateSize ?? 0), 0);
  return {
    observation,
    action: env.action.zeros(batch) as NdArray | Fields,
    next: { observation, reward: scalar(), terminated: scalar('bool'), ...(env.agents && { agentReward }) },
    ...(stateSize > 0 && { isFirst: scalar('bool'), recurrentState: zeros([...batch, stateSize]) }),
  };
}

/** A trial of one group's loss. */
export interface LossTrial<Stored, Batch> {
  readonly where: string;
  example(rows: number): Argument<Stored>;
  toBatch(stored: Stored): Batch;
  /** Tries the actor and the critic on the batch, and adds to it what only they can give. */
  prepare(batch: Batch): Batch;
}

type AnyRows = { readonly observation: { readonly features: tf.Tensor } };

/** The op, if there is one, that combines `[rows]` with `[rows, 1]`, and so makes every row meet every other. */
function tryLoss<S, B extends AnyRows>(loss: Loss<B>, trial: LossTrial<S, B>, size: number): OpCall | undefined {
  const { where } = trial;
  let rows = 0;
  const run = (stored: S): void => {
    const batch = trial.prepare(trial.toBatch(stored));
    // An eager runtime is where a loss is stepped through, and may read its values.
    if (!currentRuntime().compiled) return;
    rows = sizeOf(batch.observation.features.shape.slice(0, 'isFirst' in batch ? 2 : 1));
    const unread = new Set(Object.keys(MUST_READ).filter((key) => key in batch));
    const watched = new Proxy(batch, { get: (target, key) => (unread.delete(String(key)), Reflect.get(target, key)) });
    const { tdError } = loss(watched, NO_DRAWS, tf.scalar(0, 'int32'));
    for (const key of unread) throw new UsageError(`${where} does not read the batch's ${key}. ${MUST_READ[key]}`);
    if ('priorityWeight' in batch && tdError?.size !== rows)
      throw new UsageError(`${where} must return tdError, each row's error as [batch, 1], for prioritized replay.`);
  };
  const has = ({ inputs }: OpCall, shape: number[]): boolean => inputs.some((given) => sameShape(given, shape));
  const calls = traceShapes(run, trial.example(size));
  return calls.find((call) => ELEMENTWISE.includes(call.op) && has(call, [rows]) && has(call, [rows, 1]));
}

/** Refuses a loss that fails, that has the wrong shape, or that would learn something wrong in silence. */
export function checkLoss<S, B extends AnyRows>(loss: Loss<B>, trial: LossTrial<S, B>): void {
  let crossing: OpCall | undefined;
  try {
    // Another axis may happen to be as long as the first batch, but not as both.
    crossing = tryLoss(loss, trial, 7) && tryLoss(loss, trial, 11);
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    const site = throwSite(cause);
    const place = site === undefined ? '' : ` at ${site}`;
    throw new UsageError(`${trial.where} failed on a trial batch${place}: ${messageOf(cause)}`, { cause });
  }
  if (!crossing) return;
  throw new UsageError(
    `${trial.where}: the op ${crossing.op} combines [batch] with [batch, 1], which broadcasts to [batch, batch]. ` +
      'Give both the last axis of length 1, with tf.expandDims(x, -1).',
  );
}
