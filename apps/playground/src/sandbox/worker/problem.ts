import { GameError } from '../errors.js';
import type { Problem } from '../types.js';

/** What the game's module is called in a stack, and so in the library's messages. */
export const GAME_FILE = 'game.ts';

const PLACE = /(?:^|[\s(@])game\.ts:(\d+)/;
const MOST_CAUSES = 5;

function lineIn(text: string): number | undefined {
  const place = PLACE.exec(text);
  return place ? Number(place[1]) : undefined;
}

/** A sentence of the library's, which names the line at which the game threw. */
export const problemIn = (message: string): Problem => ({ message, line: lineIn(message) });

/** The game's innermost line in the stack of an error, or in that of its deepest cause which has one. */
export function gameLine(error: unknown, depth = 0): number | undefined {
  if (!(error instanceof Error) || depth > MOST_CAUSES) return undefined;
  return gameLine(error.cause, depth + 1) ?? lineIn(error.stack ?? '');
}

/** Whatever was thrown, as a problem. */
export function problemFrom(error: unknown): Problem {
  if (error instanceof GameError) return { message: error.message, line: error.line };
  const message = error instanceof Error ? error.message : String(error);
  return { message, line: gameLine(error) ?? lineIn(message) };
}
