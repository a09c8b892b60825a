import type { Problem } from './types.js';

/** A game, or its run, failed. The message may be the game's own, so show it as text. */
export class GameError extends Error implements Problem {
  override name = 'GameError';
  readonly line?: number;

  constructor({ message, line }: Problem) {
    super(message);
    this.line = line;
  }
}

/** Whether a call was rejected only because its sandbox was closed. */
export const isStop = (error: unknown): boolean => error instanceof DOMException && error.name === 'AbortError';
