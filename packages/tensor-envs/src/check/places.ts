import { throwSite } from '@rl/tensor/internal';

/** The calls that led to the running call of `fn`. Their text is only made if it is read. */
export function callsOf(fn: (...parameters: never[]) => unknown): Error {
  const calls = new Error();
  Error.captureStackTrace?.(calls, fn);
  return calls;
}

/** ` at file:line` for the innermost line of the user's code, or nothing if none is known. */
export function at(calls: unknown): string {
  const site = throwSite(calls);
  return site === undefined ? '' : ` at ${site}`;
}
