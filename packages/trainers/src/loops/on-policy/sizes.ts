import { UsageError } from '@rl/tensor';
import type { LoopOptions } from '../../algorithm/options.js';
import { memorySettings } from '../../model/memory.js';

type Options = LoopOptions<'on-policy'>;

const SEQUENCE_LENGTH = 32;

/** How a batch is cut into minibatches. A row is a step, or with memory a sequence. */
export interface PhaseSizes {
  /** The steps of a row. */
  readonly length: number;
  readonly rows: number;
  /** The rows of a minibatch: enough for `batchSize` steps. The last of an epoch may have fewer. */
  readonly size: number;
  readonly minibatches: number;
  readonly epochs: number;
  readonly updates: number;
}

function sequenceLength(options: Options): number {
  const { stepsPerEnv } = options;
  const memory = memorySettings(options);
  if (!memory) return 1;
  let length = memory.sequenceLength ?? Math.min(SEQUENCE_LENGTH, stepsPerEnv);
  if (memory.sequenceLength === undefined) while (stepsPerEnv % length > 0) length++;
  if (stepsPerEnv % length === 0) return length;
  throw new UsageError(
    `memory.sequenceLength is ${length}, which does not divide stepsPerEnv, ${stepsPerEnv}. Change one.`,
  );
}

export function phaseSizes(options: Options): PhaseSizes {
  const { envs, stepsPerEnv, batchSize, epochs } = options;
  const length = sequenceLength(options);
  const rows = (envs * stepsPerEnv) / length;
  const size = Math.min(Math.ceil((batchSize ?? Infinity) / length), rows);
  const minibatches = Math.ceil(rows / size);
  return { length, rows, size, minibatches, epochs, updates: epochs * minibatches };
}
