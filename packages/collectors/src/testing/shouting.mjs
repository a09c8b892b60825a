import { bounded, defineGame } from '@rl/envs';

/** Each player in turn calls a number, three times over. A player sees the latest call of each of those who follow it. */
export default function shouting({ players = 2 } = {}) {
  return defineGame({
    source: { module: import.meta.url, export: 'default', options: { players } },
    players,
    observation: bounded({ shape: [players - 1], low: 0, high: 100 }),
    moves: 100,
    reset: () => ({ calls: Array(players).fill(100), turns: 0 }),
    observe: ({ calls }, player) => [...calls.slice(player + 1), ...calls.slice(0, player)],
    step(state, move, player) {
      state.calls[player] = move;
      return ++state.turns === 3 * players ? 'draw' : 'next';
    },
  });
}

/** The same, as a plain environment. */
export const againstRandom = { ...shouting(), createAgainst: undefined };
