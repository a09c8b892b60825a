import { OVER, type Referee } from '@rl/envs/internal';
import type { Contestant } from '@rl/search';
import { Rng, UsageError } from '@rl/tensor';

/** That of tic-tac-toe. */
const LONGEST_LINE = 9;

/** How the lines of play ended for a contestant. */
export interface Lines {
  wins: number;
  draws: number;
  /** The moves of each line that it lost. */
  readonly lost: number[][];
}

/** Plays a contestant, from each seat, against every sequence of legal moves in a short game without dice. */
export function playEveryLine<S extends object>(referee: Referee<S>, contestant: Contestant<S>): Lines {
  const lines: Lines = { wins: 0, draws: 0, lost: [] };
  const rng = new Rng(0);
  const all = Array.from({ length: referee.moves }, (_, move) => move);

  function walk(seat: number, before: S, player: number, line: readonly number[]): void {
    if (line.length === LONGEST_LINE)
      throw new UsageError(`Every line can be played only in a game of up to ${LONGEST_LINE} moves.`);
    const legal = all.filter((move) => referee.allows(before, move, player));
    for (const move of player === seat ? [contestant.move(before, player)] : legal) {
      if (!legal.includes(move)) throw new Error(`After [${line.join(', ')}], the move ${move} is not legal.`);
      const state = referee.copy(before);
      const next = referee.play(state, move, player, rng);
      if (next !== OVER) walk(seat, state, next, [...line, move]);
      else if (referee.outcome(state, seat) < 0) lines.lost.push([...line, move]);
      else lines[referee.outcome(state, seat) > 0 ? 'wins' : 'draws']++;
    }
  }

  for (let seat = 0; seat < referee.players; seat++) walk(seat, referee.begin(rng), 0, []);
  return lines;
}
