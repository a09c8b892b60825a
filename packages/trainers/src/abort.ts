/**
 * Gives up on a round when the signal comes, so that not even an environment that hangs can hold up the end.
 *
 * @param graceMs - How long the round may still take after that.
 */
export function unlessAborted<T>(round: Promise<T>, signal: AbortSignal | undefined, graceMs = 0): Promise<T> {
  if (!signal) return round;
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const abort = (): void => void (timer = setTimeout(() => reject(signal.reason), graceMs));
    // Ctrl-C also reaches the processes behind an environment, and their end is no fault.
    const fail = (error: unknown): void => reject(signal.aborted ? signal.reason : error);
    signal.addEventListener('abort', abort);
    void round.then(resolve, fail).finally(() => {
      signal.removeEventListener('abort', abort);
      clearTimeout(timer);
    });
    if (signal.aborted) abort();
  });
}
