/** A signal stopped the command. */
export class Interrupted extends Error {
  constructor(
    readonly signal: string,
    outcome = 'nothing was saved.',
  ) {
    super(`Stopped by ${signal}; ${outcome}`);
  }
}

/** Runs `body` with a signal that aborts on the first SIGINT or SIGTERM. A second one ends the process at once. */
export async function interruptible<T>(body: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (name: string): void => controller.abort(new Interrupted(name));
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await body(controller.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
