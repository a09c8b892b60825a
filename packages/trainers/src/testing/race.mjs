import { categorical, defineGame } from '@rl/envs';

/** Three players take one to three sticks in turn, and whoever takes the last one wins. Workers can load it. */
export default defineGame({
  source: { module: import.meta.url, export: 'default' },
  players: 3,
  observation: categorical(30),
  moves: 3,
  reset: (rng) => ({ sticks: 20 + rng.integer(10) }),
  observe: ({ sticks }) => sticks,
  isLegal: ({ sticks }, move) => move < sticks,
  step: (state, move) => ((state.sticks -= move + 1) === 0 ? 'win' : 'next'),
});
