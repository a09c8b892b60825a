import * as tf from '@tensorflow/tfjs-core';
import { GuardError } from '@rl/compiler';
import { UsageError } from '@rl/tensor';
import { describeArray } from '@rl/tensor/internal';
import { peek } from '../internals.js';
import { tracing, type Recorder } from '../trace/recorder.js';
import { withoutGradients } from './gradients.js';

function checkCondition(where: string, condition: tf.Tensor): Recorder | undefined {
  if (!(condition instanceof tf.Tensor) || condition.dtype !== 'bool' || condition.rank !== 0) {
    const got = condition instanceof tf.Tensor ? describeArray(condition) : typeof condition;
    throw new UsageError(`${where}: the condition must be a scalar bool tensor, but it is ${got}.`);
  }
  return tracing.recorder;
}

/**
 * Conditional assignment: what `body` assigns to variables takes effect only if the scalar `condition` is true. Use it
 * for delayed updates and periodic copies, where a JavaScript `if` would be frozen into the trace.
 */
export function when(condition: tf.Tensor, body: () => void): void {
  const recorder = checkCondition('when', condition);
  if (!recorder) {
    if (peek(condition)[0]) body();
    return;
  }
  const { builder, frame } = recorder;
  const holds = recorder.nodeOf(condition);
  const assigned = recorder.watchVariables();
  const outerGuards = recorder.guards.length;
  body();
  for (const { variable, before } of assigned()) {
    variable.assign(recorder.tensorOf(builder.select(holds, recorder.nodeOf(variable), frame.resolve(before))));
  }
  for (const inner of recorder.guards.splice(outerGuards)) {
    recorder.guards.push({ ...inner, node: builder.select(holds, inner.node, builder.fill(1, [], 'bool')) });
  }
}

/**
 * Fails with a `GuardError` unless the scalar `condition` is true. Inside `compile`, no variable changes in a call that
 * fails, also none that was assigned before this line.
 *
 * @param code - Becomes the error's `code`, by which a caller can tell this guard from others.
 */
export function guard(condition: tf.Tensor, message: string, code?: string): void {
  const recorder = checkCondition('guard', condition);
  if (recorder)
    recorder.guards.push({ message, ...(code !== undefined && { code }), node: recorder.nodeOf(condition) });
  else if (!peek(condition)[0]) throw new GuardError(message, code);
}

/** A {@link guard} that every element is finite. `name` says what the tensor is, as in "The loss". */
export function guardFinite(x: tf.Tensor, name: string): void {
  tf.tidy(() => {
    // x − x is 0 if x is finite, and otherwise NaN.
    const finite = withoutGradients(() => tf.equal(tf.sum(tf.sub(x, x)), 0));
    guard(finite, `${name} is not finite, so the step was stopped before any weight changed.`);
  });
}
