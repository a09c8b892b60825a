import { UsageError } from '@rl/tensor';
import { messageOf, NO_LEGAL_ACTION } from '@rl/tensor/internal';

/** A mask that allows no action is the environment's fault, whichever thread or program found it: a `UsageError`. */
export function blameEmptyMask(error: unknown): void {
  if (messageOf(error).includes(NO_LEGAL_ACTION)) throw new UsageError(messageOf(error), { cause: error });
}
