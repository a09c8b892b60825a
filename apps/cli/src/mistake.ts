import { UsageError } from '@rl/tensor';

/** Whether an error stands for wrong usage or input, which has the exit status 2. */
export function isMistake(error: unknown): boolean {
  // By name too, since a user's module may bring its own copy of the packages.
  const name = (error as Error | undefined)?.name;
  const cause = name === 'WorkerError' ? (error as Error).cause : error;
  return cause instanceof UsageError || name === 'UsageError';
}
