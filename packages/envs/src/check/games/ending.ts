import type { GameProbe } from './game-probe.js';
import { Playthrough } from './playthrough.js';

/** A game of random moves that lasts this long is taken to be endless. */
const ENDLESS = 50_000;
const RETRIES = 20;
/** With `maxSteps`, so many games get the chance to end. */
const LIMITED_GAMES = 1000;
/** Without it, so many games, or games of so many moves in all, must end. */
const UNLIMITED = { games: 100, moves: 5000 };

const count = (value: number): string => value.toLocaleString('en');

/** Why games do not end. */
export interface Endlessness {
  readonly message: string;
  /** Whether not even `maxSteps` or luck ended one. */
  readonly isTotal: boolean;
}

/** Whether one of some further games ends, in a part of the moves that an endless one was given. */
function endsSoon(probe: GameProbe): boolean {
  for (let seed = 1; seed <= RETRIES; seed++)
    if (new Playthrough(probe, seed).playRandomly(ENDLESS / RETRIES).isOver) return true;
  return false;
}

/** Finds a game that random play does not bring to an end. */
export function endlessness(probe: GameProbe): Endlessness | undefined {
  const { hasScores } = probe.referee;
  const ending = hasScores ? "'end'" : "'win', 'loss' or 'draw'";
  let games = 0;
  let moves = 0;
  if (probe.maxSteps === Infinity) {
    for (; games < UNLIMITED.games && moves < UNLIMITED.moves; games++) {
      const game = new Playthrough(probe, games).playRandomly(ENDLESS);
      moves += game.turn;
      if (game.isOver) continue;
      const isTotal = games === 0 && !endsSoon(probe);
      const message =
        `The game ${isTotal ? 'never ends' : 'does not always end'}: in ${count(ENDLESS)} random moves, step did not ` +
        `return ${ending}. Have step end the game, or set maxSteps to cut it off.`;
      return { message, isTotal };
    }
    return undefined;
  }
  // Points are earned on the way, so such a game may well last until it is cut off.
  if (hasScores) return undefined;
  for (; games < LIMITED_GAMES && moves < ENDLESS; games++) {
    const game = new Playthrough(probe, games).playRandomly(ENDLESS);
    if (game.isOver) return undefined;
    moves += game.turn;
  }
  const message =
    `The game never ends: in ${count(moves)} random moves, step did not return ${ending} before maxSteps ` +
    `(${count(probe.maxSteps)}) cut it off, so there is no result to learn from. Have step end the game, raise maxSteps, ` +
    'or give the game a score.';
  return { message, isTotal: false };
}
