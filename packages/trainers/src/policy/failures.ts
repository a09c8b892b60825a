import { KEYS, UsageError, type Path } from '@rl/tensor';
import { messageOf, NO_LEGAL_ACTION_CODE } from '@rl/tensor/internal';

/* The kinds of error that end a run. They go by fields, since an error from a worker is a copy without its class. */

interface Thrown {
  readonly name?: string;
  readonly message?: string;
  readonly cause?: unknown;
  /** Of a `GuardError`. */
  readonly code?: unknown;
  /** Of an `EnvError`. */
  readonly key?: Path;
}

/** The error itself, or what a worker threw. */
export function originalError(error: unknown): Thrown {
  const thrown: Thrown = error ?? {};
  return thrown.name === 'WorkerError' ? (thrown.cause ?? {}) : thrown;
}

/** Whether a policy or a loss met a mask that allows no action. */
export const isEmptyMask = (error: unknown): boolean => originalError(error).code === NO_LEGAL_ACTION_CODE;

/** Whether the weights are at fault: a loss, a gradient or an action was not finite. */
export function isDivergence(error: unknown): boolean {
  const { name, key } = originalError(error);
  return name === 'GuardError' ? !isEmptyMask(error) : name === 'EnvError' && key?.[0] === KEYS.action;
}

/** A mask that allows no action is the environment's fault, whichever thread or program found it: a `UsageError`. */
export function blameEmptyMask(error: unknown): void {
  if (isEmptyMask(error)) throw new UsageError(messageOf(error), { cause: error });
}
