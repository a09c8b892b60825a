import { UsageError } from '@rl/tensor';
import { gameSymmetries } from '../../games/symmetries/game-symmetries.js';
import { gameFault, type GameFault } from './check-game.js';
import type { CheckedGame } from './game-probe.js';
import { hiddenInformation } from './hidden-information.js';

/** What all the checks of a game found. */
export interface GameFindings {
  readonly fault?: GameFault;
  /** Why the game cannot be searched: that fault, or what it hides. */
  readonly obstacle?: string;
}

function symmetryFault(game: CheckedGame): GameFault | undefined {
  try {
    gameSymmetries(game, []);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return { kind: 'mistaken', message: error.message };
    throw error;
  }
}

/** Checks a game's rules and the symmetries that they state, and looks for hidden information. */
export function gameFindings(game: CheckedGame): GameFindings {
  const fault = gameFault(game, true) ?? symmetryFault(game);
  return { fault, obstacle: fault?.message ?? hiddenInformation(game) };
}
