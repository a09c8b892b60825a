import { UsageError } from '@rl/tensor';

const REASONS = {
  finished: 'an episode has ended; call resetFinished() first',
  waiting: 'the environments are still at work on a promise; await the earlier call first',
  failed: 'an environment failed part of the way through a step; restore a saved state or make new environments',
  closed: 'the environments are closed',
};

/** What a batch of environments can do next. */
export type Status = 'ready' | keyof typeof REASONS;

/** Says why a method cannot be called now. */
export function refuse(method: string, status: Exclude<Status, 'ready'>): never {
  throw new UsageError(`${method}: ${REASONS[status]}.`);
}
