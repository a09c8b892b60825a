import { troubleOf } from './connection.js';
import type { Server } from './server.js';

/** Runs commands. If they fail, it gives undefined, for the caller to try again later. */
export type Tolerating = <T>(commands: () => Promise<T>) => Promise<T | undefined>;

/** A {@link Tolerating} that logs when commands start to fail, and when they work again. */
export function outageLog(server: Server, log: (message: string) => void): Tolerating {
  let isFailing = false;
  return async (commands) => {
    try {
      const result = await commands();
      if (isFailing) log(`${server.label} is back.`);
      isFailing = false;
      return result;
    } catch (error) {
      if (!isFailing) log(`Waiting for ${server.label}: ${troubleOf(server, error)}.`);
      isFailing = true;
      return undefined;
    }
  };
}
