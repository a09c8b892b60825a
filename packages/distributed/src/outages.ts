import { troubleOf } from './connection.js';
import type { Server } from './server.js';

/** Runs commands. If they fail, it gives undefined, for the caller to try again later. */
export type Tolerating = <T>(commands: () => Promise<T>) => Promise<T | undefined>;

/** A {@link Tolerating} that logs why commands fail, and when they work again. */
export function outageLog(server: Server, log: (message: string) => void): Tolerating {
  let trouble: string | undefined;
  return async (commands) => {
    try {
      const result = await commands();
      if (trouble) log(`${server.label} is back.`);
      trouble = undefined;
      return result;
    } catch (error) {
      const why = troubleOf(server, error);
      if (why !== trouble) log(`Waiting for ${server.label}: ${(trouble = why)}.`);
      return undefined;
    }
  };
}
