// Trails, for three players on 6×6. Each steps up, right, down or left onto a free cell, and leaves a wall behind it. One
// who cannot step is out, and the last to remain wins. A player sees 1 for walls, 2 for itself, and 3 and 4 for the
// players after it.
import { bounded, defineGame } from '@rl/envs';

const SIZE = 6;
const CELLS = SIZE * SIZE;
const PLAYERS = [0, 1, 2];
const DOWN = [-1, 0, 1, 0];
const ACROSS = [0, 1, 0, -1];
const OUT = -1;

interface State {
  /** 1 for each cell that a player has been on. */
  taken: number[];
  /** Each player's cell, or `OUT`. */
  heads: number[];
  /** 1 for the player who remained. */
  points: number[];
}

function canStep({ taken, heads }: State, direction: number, player: number): boolean {
  const row = Math.floor(heads[player] / SIZE) + DOWN[direction];
  const column = (heads[player] % SIZE) + ACROSS[direction];
  return row >= 0 && row < SIZE && column >= 0 && column < SIZE && taken[row * SIZE + column] === 0;
}

export default defineGame({
  players: 3,
  observation: bounded({ shape: [SIZE, SIZE], low: 0, high: 4, dtype: 'int32' }),
  moves: 4,
  reset(): State {
    const heads = [1 * SIZE + 1, 1 * SIZE + 4, 4 * SIZE + 2];
    return { taken: Array.from({ length: CELLS }, (_, cell) => +heads.includes(cell)), heads, points: [0, 0, 0] };
  },
  observe({ taken, heads }, player) {
    const view = taken.slice();
    for (const later of PLAYERS) if (heads[(player + later) % 3] !== OUT) view[heads[(player + later) % 3]] = 2 + later;
    return view;
  },
  isLegal: canStep,
  step(state, direction, player) {
    const { taken, heads } = state;
    heads[player] += DOWN[direction] * SIZE + ACROSS[direction];
    taken[heads[player]] = 1;
    for (let next = (player + 1) % 3; heads.filter((head) => head !== OUT).length > 1; next = (next + 1) % 3) {
      if (heads[next] === OUT) continue;
      if (DOWN.some((_, way) => canStep(state, way, next))) return { result: 'next', player: next };
      heads[next] = OUT;
    }
    state.points[heads.findIndex((head) => head !== OUT)] = 1;
    return 'end';
  },
  score: ({ points }, player) => points[player],
});
