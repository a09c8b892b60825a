import { setTimeout as sleep } from 'node:timers/promises';

/** Waits so long, or until the signal comes. It never rejects. */
export function rest(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}
