/**
 * A mistake in what the caller passed: an unknown option, a wrong shape, a damaged file. The message gives the cause
 * and the fix, so a command line can print it without a stack trace.
 */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** The message of anything thrown, also of an error from another realm. */
export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
