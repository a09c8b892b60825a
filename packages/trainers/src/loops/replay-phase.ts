import * as tf from '@tensorflow/tfjs-core';
import { mapTensors } from '@rl/nn/internal';
import type { LossResult } from '@rl/objectives';
import { compile, currentRuntime, scan, when, type AsArrays, type Compiled } from '@rl/runtime';
import { zeros, type NdArray, type Rng } from '@rl/tensor';
import { frozenFields } from '@rl/tensor/internal';
import type { StoredTransitions } from '../agents/rows.js';
import type { Learner } from '../algorithm/learner.js';
import type { LearnerParts, ReplayRows } from '../algorithm/parts.js';
import { countingFailure } from './failed-update.js';
import type { ResidentRows } from './resident-rows.js';

type Logged = Pick<LossResult, 'losses' | 'metrics'>;

/** Nothing can interrupt a call, so it has at most so many updates, and so many trained weights × rows in all. */
const LONGEST_CALL = { updates: 256, work: 2 ** 32 };
/** What a call costs beyond its updates, as a share of a small one. */
const CALL_COST = 0.1;
/** A scan copies the weights and their moments in and out. On the processor, that costs a call for about so many weights. */
const WEIGHTS_PER_CALL = 2 ** 14;

/** The lengths of a scan that pays, and is not too long. */
interface ScanLengths {
  readonly least: number;
  readonly most: number;
}

/** Those that suit the largest of some learners, on the current runtime. */
export function scanLengths(learners: readonly LearnerParts<ReplayRows>[], batchSize: number): ScanLengths {
  const weights = Math.max(...learners.map(trainedWeights));
  return {
    least: currentRuntime().name === 'cuda' ? 2 : 1 + Math.ceil(weights / WEIGHTS_PER_CALL),
    most: Math.min(LONGEST_CALL.work / (weights * batchSize), LONGEST_CALL.updates),
  };
}

function trainedWeights({ optimizers, delayed }: LearnerParts<ReplayRows>): number {
  const all = [...Object.values(optimizers), ...Object.values(delayed?.optimizers ?? {})];
  return all.flatMap(({ trains }) => trains).reduce((sum, { size }) => sum + size, 0);
}

/**
 * The length of the one program that serves every round. A call that has fewer updates to make takes just as long, so with
 * a rate such as 2.5 updates a round, a call for each is the cheapest.
 */
export function cheapestLength(updatesPerRound: number, { least, most }: ScanLengths): number {
  const fewer = Math.floor(updatesPerRound);
  const share = updatesPerRound - fewer;
  const cost = (length: number): number =>
    ((1 - share) * Math.ceil(fewer / length) + share * Math.ceil((fewer + 1) / length)) * (length + CALL_COST);
  let best = 1;
  for (let length = least; length <= most; length++) if (cost(length) < cost(best)) best = length;
  return best;
}

/** `slots` is int32 `[length, batchSize]`. Only the first `count` of those batches are learned from. */
type Input = { readonly slots: tf.Tensor; readonly count: tf.Tensor };

/** Makes up to `length` updates in one compiled call, which gathers their rows itself. */
export class ReplayPhase {
  private readonly compiled: Compiled<Input, Logged>;
  private readonly input: Record<keyof Input, NdArray<'int32'>>;
  private result?: AsArrays<Logged>;

  constructor(
    private readonly rows: ResidentRows,
    learner: Learner<StoredTransitions, LossResult>,
    { length, batchSize }: { readonly length: number; readonly batchSize: number },
  ) {
    const update = (slots: tf.Tensor): Logged => {
      const { losses, metrics } = learner.step(rows.gather(slots) as StoredTransitions);
      return { losses, metrics };
    };
    this.compiled = compile((input) => (length > 1 ? updateEach(update, input) : update(tf.squeeze(input.slots, [0]))));
    // A call with frozen records skips their checks from the second time on.
    this.input = frozenFields({ slots: zeros([length, batchSize], 'int32'), count: zeros([], 'int32') });
  }

  get compileSeconds(): number {
    return this.compiled.compileSeconds;
  }

  /**
   * Makes `count` updates from the first `size` rows, or none if one fails. It draws the slots that `uniform()` would, so
   * a run learns the same wherever its rows are. The next call overwrites the result.
   */
  run(count: number, size: number, rng: Rng): AsArrays<LossResult> {
    const { data, shape } = this.input.slots;
    for (let i = 0; i < count * shape[1]; i++) data[i] = rng.integer(size);
    this.input.count.data[0] = count;
    return shape[0] > 1 ? countingFailure(this.call, ([update]) => update) : this.call();
  }

  close(): void {
    this.compiled.close();
    this.rows.close();
  }

  private readonly call = (): AsArrays<Logged> =>
    this.result ? this.compiled(this.input, this.result) : (this.result = frozenFields(this.compiled(this.input)));
}

/** Gives the result of the last update that counts. The steps after it change nothing. */
function updateEach(update: (slots: tf.Tensor) => Logged, { slots, count }: Input): Logged {
  const counts = tf.less(tf.range(0, slots.shape[0], 1, 'int32'), count);
  const { output: results } = scan(
    (carry, batch) => {
      let output!: Logged;
      when(batch.counts, () => void (output = update(batch.slots)));
      return { carry, output };
    },
    {},
    { slots, counts },
  );
  return mapTensors(results, (each) => tf.gather(each, tf.sub(count, tf.scalar(1, 'int32'))));
}
