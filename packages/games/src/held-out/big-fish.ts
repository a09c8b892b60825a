// Eat smaller fish, for as many points as their radius, and grow. Touching a larger one ends the game. The observation is
// the player, and the game's list of up to 12 fish that cross the pond, in pixels and padded with zeros.
import { categorical, composite, defineEnv, unbounded, type DefineEnvOptions, type Rng } from '@rl/envs';
import { clear, disc, PICTURE } from '@rl/envs/internal';
import { PALETTE } from '../drawing.js';
import { cheapest, clamp } from '../numbers.js';
import { DIRECTIONS, distance, type Vector } from '../plane.js';

const { width: WIDTH, height: HEIGHT } = PICTURE;
const MAX_FISH = 12;
const SPEED = 8;
const LARGEST_PLAYER = 22;

interface Body extends Vector {
  radius: number;
}

interface Fish extends Body {
  vx: number;
}

interface State {
  player: Body;
  fish: Fish[];
}

function newFish(rng: Rng): Fish {
  const vx = rng.uniform(3, 7) * (rng.uniform() < 0.5 ? -1 : 1);
  return { x: vx > 0 ? 0 : WIDTH, y: rng.uniform(0, HEIGHT), radius: rng.uniform(5, 30), vx };
}

const gap = (a: Body, b: Body): number => distance(a, b) - a.radius - b.radius;

/** The player stays out of the reeds at both sides, where fish appear. */
const swum = ({ x, y, radius }: Body, direction: Vector): Body => ({
  x: clamp(x + SPEED * direction.x, 80, WIDTH - 80),
  y: clamp(y + SPEED * direction.y, 0, HEIGHT),
  radius,
});

const observation = composite({ player: unbounded({ shape: [3] }), fish: unbounded({ shape: [MAX_FISH, 4] }) });
const action = categorical(DIRECTIONS.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'BigFish-v0',
  observation,
  action,
  maxSteps: 500,
  reset: (rng) => ({
    player: { x: WIDTH / 2, y: HEIGHT / 2, radius: 15 },
    fish: Array.from({ length: 4 }, () => newFish(rng)),
  }),
  observe({ player, fish }, out) {
    out.player[0] = player.x;
    out.player[1] = player.y;
    out.player[2] = player.radius;
    out.fish.fill(0);
    fish.forEach(({ x, y, radius, vx }, slot) => {
      out.fish[4 * slot] = x;
      out.fish[4 * slot + 1] = y;
      out.fish[4 * slot + 2] = radius;
      out.fish[4 * slot + 3] = vx;
    });
    return out;
  },
  step(state, move, rng) {
    const player = swum(state.player, DIRECTIONS[move]);
    const swimming: Fish[] = [];
    let reward = 0;
    let isEaten = false;
    for (const other of state.fish) {
      other.x += other.vx;
      const touches = gap(other, player) < 0;
      if (touches && other.radius < player.radius) reward += Math.round(other.radius);
      else if (other.x >= 0 && other.x <= WIDTH) swimming.push(other);
      isEaten ||= touches && other.radius >= player.radius;
    }
    if (swimming.length < MAX_FISH && rng.uniform() < 0.1) swimming.push(newFish(rng));
    player.radius = Math.min(LARGEST_PLAYER, player.radius + reward / 40);
    state.player = player;
    state.fish = swimming;
    return { reward, terminated: isEaten };
  },
  drawing: {
    ...PICTURE,
    draw({ player, fish }, context) {
      clear(context);
      for (const { x, y, radius } of fish) {
        disc(context, radius < player.radius ? PALETTE.goal : PALETTE.danger, [x, y], radius);
      }
      disc(context, PALETTE.agent, [player.x, player.y], player.radius);
    },
  },
};

/** The move that ends nearest a smaller fish, unless it ends close to a larger one. */
export function scripted({ player, fish }: State): number {
  const soon = fish.map((other) => ({ ...other, x: other.x + 2 * other.vx }));
  const costs = DIRECTIONS.map((direction) => {
    const to = swum(player, direction);
    const nearest = (some: Fish[]): number => Math.min(WIDTH, ...some.map((other) => gap(other, to)));
    const toThreat = nearest(soon.filter(({ radius }) => radius >= player.radius));
    return nearest(soon.filter(({ radius }) => radius < player.radius)) + 10 * Math.max(0, 30 - toThreat);
  });
  return cheapest(costs);
}

export default defineEnv(rules);
