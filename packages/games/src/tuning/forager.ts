// Collect coins in a field of 600×400 pixels, for 10 points each, and keep away from the bouncing wasps: a sting ends the
// game. The observation is the player's place, and the game's lists of coins and wasps, padded with zeros.
import { categorical, composite, defineEnv, unbounded, type DefineEnvOptions, type Rng } from '@rl/envs';
import { clear, disc, PICTURE } from '@rl/envs/internal';
import { PALETTE } from '../drawing.js';
import { cheapest, clamp } from '../numbers.js';
import { DIRECTIONS, distance, type Vector } from '../plane.js';

const { width: WIDTH, height: HEIGHT } = PICTURE;
const MAX_COINS = 6;
const MAX_WASPS = 8;
const SPEED = 10;
/** Two things touch when their centres are nearer than this. */
const REACH = 24;

interface Wasp extends Vector {
  vx: number;
  vy: number;
}

interface State {
  player: Vector;
  coins: Vector[];
  wasps: Wasp[];
}

const anywhere = (rng: Rng): Vector => ({ x: rng.uniform(0, WIDTH), y: rng.uniform(0, HEIGHT) });

function newWasp(player: Vector, rng: Rng): Wasp {
  for (;;) {
    const { x, y } = anywhere(rng);
    if (distance({ x, y }, player) > 150) return { x, y, vx: rng.uniform(-6, 6), vy: rng.uniform(-6, 6) };
  }
}

const moved = ({ x, y }: Vector, direction: Vector, pixels: number): Vector => ({
  x: clamp(x + pixels * direction.x, 0, WIDTH),
  y: clamp(y + pixels * direction.y, 0, HEIGHT),
});

const observation = composite({
  player: unbounded({ shape: [2] }),
  coins: unbounded({ shape: [MAX_COINS, 2] }),
  wasps: unbounded({ shape: [MAX_WASPS, 4] }),
});
const action = categorical(DIRECTIONS.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Forager-v0',
  observation,
  action,
  maxSteps: 400,
  reset(rng) {
    const player = anywhere(rng);
    const coins = Array.from({ length: 3 }, () => anywhere(rng));
    return { player, coins, wasps: Array.from({ length: 3 }, () => newWasp(player, rng)) };
  },
  observe({ player, coins, wasps }, out) {
    out.player[0] = player.x;
    out.player[1] = player.y;
    out.coins.fill(0);
    coins.forEach(({ x, y }, slot) => {
      out.coins[2 * slot] = x;
      out.coins[2 * slot + 1] = y;
    });
    out.wasps.fill(0);
    wasps.forEach(({ x, y, vx, vy }, slot) => {
      out.wasps[4 * slot] = x;
      out.wasps[4 * slot + 1] = y;
      out.wasps[4 * slot + 2] = vx;
      out.wasps[4 * slot + 3] = vy;
    });
    return out;
  },
  step(state, move, rng) {
    const player = moved(state.player, DIRECTIONS[move], SPEED);
    const coins = state.coins.filter((coin) => distance(coin, player) >= REACH);
    const reward = 10 * (state.coins.length - coins.length);
    if (coins.length === 0 || (coins.length < MAX_COINS && rng.uniform() < 0.06)) coins.push(anywhere(rng));
    state.player = player;
    state.coins = coins;
    for (const wasp of state.wasps) {
      if (wasp.x + wasp.vx < 0 || wasp.x + wasp.vx > WIDTH) wasp.vx = -wasp.vx;
      if (wasp.y + wasp.vy < 0 || wasp.y + wasp.vy > HEIGHT) wasp.vy = -wasp.vy;
      wasp.x += wasp.vx;
      wasp.y += wasp.vy;
    }
    if (state.wasps.length < MAX_WASPS && rng.uniform() < 0.01) state.wasps.push(newWasp(player, rng));
    return { reward, terminated: state.wasps.some((wasp) => distance(wasp, player) < REACH) };
  },
  drawing: {
    ...PICTURE,
    draw({ player, coins, wasps }, context) {
      clear(context);
      for (const { x, y } of coins) disc(context, PALETTE.goal, [x, y], REACH / 2);
      for (const { x, y } of wasps) disc(context, PALETTE.danger, [x, y], REACH / 2);
      disc(context, PALETTE.agent, [player.x, player.y], REACH / 2);
    },
  },
};

/** The move that ends nearest a coin, unless it ends close to where a wasp is going. */
export function scripted({ player, coins, wasps }: State): number {
  const costs = DIRECTIONS.map((direction) => {
    const to = moved(player, direction, SPEED);
    const toCoin = Math.min(...coins.map((coin) => distance(coin, to)));
    const toWasp = Math.min(...wasps.map(({ x, y, vx, vy }) => distance({ x: x + vx, y: y + vy }, to)));
    return toCoin + 10 * Math.max(0, 2 * REACH - toWasp);
  });
  return cheapest(costs);
}

export default defineEnv(rules);
