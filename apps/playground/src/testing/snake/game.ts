import { bounded, categorical, defineEnv } from '@rl/envs';
import { look, move, SIDE, start } from './rules.js';

const TILE = 30;

export default defineEnv({
  id: 'Snake',
  observation: bounded({ shape: [6], low: 0, high: 1 }),
  action: categorical(3),
  maxSteps: 200,
  reset: (rng) => start((count) => rng.integer(count)),
  observe: (snake) => look(snake),
  step(snake, turn, rng) {
    const outcome = move(snake, turn, (count) => rng.integer(count));
    return { reward: { died: -1, ate: 1, moved: 0 }[outcome], terminated: outcome === 'died' };
  },
  drawing: {
    width: SIDE * TILE,
    height: SIDE * TILE,
    stepsPerSecond: 20,
    draw({ body, food }, context) {
      context.fillStyle = 'rgb(200, 0, 50)';
      context.fillRect(food[0] * TILE, food[1] * TILE, TILE, TILE);
      context.fillStyle = 'rgb(0, 150, 50)';
      for (const [x, y] of body) context.fillRect(x * TILE, y * TILE, TILE, TILE);
    },
  },
});
