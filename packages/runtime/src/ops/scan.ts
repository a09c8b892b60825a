import * as tf from '@tensorflow/tfjs-core';
import { GuardError } from '@rl/compiler';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { describeArray, entryAt, formatPath } from '@rl/tensor/internal';
import { assemblerFor, tensorsOf, type Assemble, type Tensors } from '../records.js';
import { remaindersOf, withoutRemainders } from '../remainders.js';
import { tracing } from '../trace/recorder.js';
import { traceScan, type Step } from '../trace/scan.js';

/** What one step of a {@link scan} returns, and, stacked over time, what the scan returns. */
export interface ScanResult<Carry, Output> {
  readonly carry: Carry;
  readonly output?: Output;
}

/** As in compiled code, a carry or a result has no more bits than float32, and does not change with a variable. */
const settled = (x: tf.Tensor): tf.Tensor =>
  remaindersOf(x) || x instanceof tf.Variable ? withoutRemainders(() => tf.clone(x)) : x;

/** Runs one step, frees what only it needs, and adds its number to a guard that fails. */
function atStep(time: number, run: () => tf.Tensor[]): tf.Tensor[] {
  try {
    return tf.tidy(run);
  } catch (error) {
    throw error instanceof GuardError ? new GuardError(error.message, error.code, [time, ...error.steps]) : error;
  }
}

function unroll(step: Step, initial: tf.Tensor[], sequences: tf.Tensor[], reverse: boolean): tf.Tensor[] {
  // The gradient of tf.unstack fails when there is one slice.
  const slices = sequences.map((x) => (x.shape[0] === 1 ? [tf.squeeze(x, [0])] : tf.unstack(x)));
  const times = [...slices[0].keys()];
  const outputs: tf.Tensor[][] = [];
  let carries = initial.map(settled);
  for (const time of reverse ? times.toReversed() : times) {
    const given = carries;
    const results = atStep(time, () =>
      step(
        // As in a trace, a gradient taken for a carry must not count other uses of the tensor that it came from.
        given.map((carry) => tf.clone(carry)),
        slices.map((slice) => slice[time]),
      ).map(settled),
    );
    carries = results.slice(0, initial.length);
    outputs[time] = results.slice(initial.length);
  }
  // The caller owns the results, and a carry that was passed through is the caller's own argument.
  return [
    ...carries.map((carry) => tf.clone(carry)),
    ...outputs[0].map((_, i) => tf.stack(outputs.map((output) => output[i]))),
  ];
}

/**
 * Runs `body` for each step of `sequence` along its first axis, handing a carry from one step to the next. It is
 * differentiable, and compiles to a loop instead of a copy of the body for each step. The carry, the sequence and the
 * output are each a tensor or a record of them. The body may assign variables, draw from a `tensorRng`, and use `when`
 * and guards, so that many updates can be one compiled call. A `GuardError` then says in `steps` which step failed.
 *
 * The gradient keeps only each step's carry, and computes the step again. While a call runs, it holds a second copy of
 * the variables that the body assigns.
 *
 * @param options.reverse - Start from the last step. Outputs keep the order of the sequence.
 * @returns The last carry, and the outputs stacked along a new first axis.
 * @example
 * const { output: sums } = scan((sum, x) => ({ carry: tf.add(sum, x), output: tf.add(sum, x) }), tf.scalar(0), xs);
 */
export function scan<Carry extends Tensors, Slice extends Tensors, Output extends Tensors | undefined = undefined>(
  body: (carry: Carry, slice: Slice) => ScanResult<Carry, Output>,
  initial: Carry,
  sequence: Slice,
  options: { readonly reverse?: boolean } = {},
): Required<ScanResult<Carry, Output>> {
  const { reverse } = parseOptions('scan', { reverse: option(schema.boolean, false) }, options);
  const [carried, stepped] = [tensorsOf(initial), tensorsOf(sequence)];
  const [assembleCarry, assembleSlice] = [initial, sequence].map(assemblerFor);
  const [carries, sequences] = [carried, stepped].map((leaves) => leaves.map(([, tensor]) => tensor));
  const lengths = new Set(sequences.map(({ shape }) => shape[0] ?? 0));
  if (lengths.size !== 1 || lengths.has(0)) {
    const got = sequences.map(describeArray).join(', ');
    throw new UsageError(`scan: the sequence needs one first axis, of length 1 or more, but it is ${got}.`);
  }

  let assembleOutput!: Assemble;
  const step: Step = (current, slices) => {
    const { carry, output } = body(assembleCarry(current) as Carry, assembleSlice(slices) as Slice);
    const next = carried.map(([path], i) => {
      const tensor = entryAt(carry, path);
      const [wanted, got] = [
        describeArray(carries[i]),
        tensor instanceof tf.Tensor ? describeArray(tensor) : 'missing',
      ];
      if (got === wanted) return tensor as tf.Tensor;
      throw new UsageError(`scan: ${formatPath(['carry', ...path])} starts as ${wanted} but comes back ${got}.`);
    });
    const stray = tensorsOf(carry).find(([path]) => entryAt(initial, path) === undefined);
    if (stray) throw new UsageError(`scan: ${formatPath(['carry', ...stray[0]])} comes back but has no initial value.`);
    const outputs = tensorsOf(output);
    assembleOutput = assemblerFor(output);
    return [...next, ...outputs.map(([, tensor]) => tensor)];
  };

  const { recorder } = tracing;
  const results = tf.tidy(() =>
    recorder ? traceScan(recorder, step, carries, sequences, reverse) : unroll(step, carries, sequences, reverse),
  );
  return {
    carry: assembleCarry(results) as Carry,
    output: assembleOutput(results.slice(carries.length)) as Output,
  };
}
