// The game as an environment: what the bot sees, what it can do, and what it is rewarded for.
import { categorical, defineEnv, unbounded } from '@rl/envs';
import { draw } from './draw.js';
import { Game, HEIGHT, ROUND_TICKS, TICKS_PER_SECOND, WIDTH } from './rules.js';

export default defineEnv({
  observation: unbounded({ shape: [6] }), // the numbers of view()
  action: categorical(3), // LEFT, STAY or RIGHT
  maxSteps: ROUND_TICKS,
  reset: (rng) => new Game(rng),
  observe: (game) => game.view(),
  step(game, action) {
    const before = game.stars;
    game.tick(action);
    return { reward: game.stars - before, terminated: game.hasCrashed };
  },
  drawing: { width: WIDTH, height: HEIGHT, stepsPerSecond: TICKS_PER_SECOND, draw },
});
