// MinAtar's Asterix. Gold and enemies cross eight lanes, more often and faster as time passes. Gold earns 1, and an enemy
// ends the game. The actions are stay, left, up, right and down.
import { binary, categorical, defineEnv, type DefineEnvOptions, type Rng } from '@rl/envs';
import { PALETTE } from '../drawing.js';
import { cheapest, clamp } from '../numbers.js';
import { LAST, light, screenDrawing, SIDE } from './screen.js';

const CHANNEL = { player: 0, enemy: 1, trail: 2, gold: 3 };
const CHANNELS = 4;
const LANES = [1, 2, 3, 4, 5, 6, 7, 8];
const MOVES = [
  { dx: 0, dy: 0 },
  { dx: -1, dy: 0 },
  { dx: 0, dy: -1 },
  { dx: 1, dy: 0 },
  { dx: 0, dy: 1 },
];
const STEPS_PER_LEVEL = 102;

/** The steps between two arrivals, and between two moves of the things. */
const arrivalPeriod = (level: number): number => Math.max(1, 10 - level);
const movePeriod = (level: number): number => Math.max(1, 5 - Math.floor(level / 2));

interface Thing {
  x: number;
  y: number;
  dx: number;
  isGold: boolean;
}

interface State {
  x: number;
  y: number;
  /** At most one in each lane. */
  things: Thing[];
  time: number;
  nextArrival: number;
  nextMove: number;
}

function arrive({ things }: State, rng: Rng): void {
  const dx = rng.uniform() < 0.5 ? 1 : -1;
  const isGold = rng.uniform() < 1 / 3;
  const free = LANES.filter((lane) => things.every(({ y }) => y !== lane));
  if (free.length > 0) things.push({ x: dx > 0 ? 0 : LAST, y: free[rng.integer(free.length)], dx, isGold });
}

/** The thing in the player's cell. Gold is taken off the screen. */
function meet({ x, y, things }: State): Thing | undefined {
  const met = things.find((thing) => thing.x === x && thing.y === y);
  if (met?.isGold) things.splice(things.indexOf(met), 1);
  return met;
}

function observe(state: State, screen: Uint8Array): Uint8Array {
  screen.fill(0);
  light(screen, CHANNELS, state.y, state.x, CHANNEL.player);
  for (const { x, y, dx, isGold } of state.things) {
    light(screen, CHANNELS, y, x, isGold ? CHANNEL.gold : CHANNEL.enemy);
    if (x - dx >= 0 && x - dx <= LAST) light(screen, CHANNELS, y, x - dx, CHANNEL.trail);
  }
  return screen;
}

const observation = binary({ shape: [SIDE, SIDE, CHANNELS] });
const action = categorical(MOVES.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Asterix-MinAtar',
  observation,
  action,
  maxSteps: 1000,
  reset: () => ({ x: 5, y: 5, things: [], time: 0, nextArrival: arrivalPeriod(0), nextMove: movePeriod(0) }),
  observe,
  step(state, move, rng) {
    const level = Math.floor(state.time / STEPS_PER_LEVEL);
    if (state.time === state.nextArrival) {
      arrive(state, rng);
      state.nextArrival += arrivalPeriod(level);
    }
    state.x = clamp(state.x + MOVES[move].dx, 0, LAST);
    state.y = clamp(state.y + MOVES[move].dy, 1, LANES.length);
    let met = meet(state);
    if (state.time === state.nextMove) {
      for (const thing of state.things) thing.x += thing.dx;
      state.things = state.things.filter(({ x }) => x >= 0 && x <= LAST);
      state.nextMove += movePeriod(level);
      met ??= meet(state);
    }
    state.time++;
    return { reward: met?.isGold ? 1 : 0, terminated: met !== undefined && !met.isGold };
  },
  drawing: screenDrawing([PALETTE.agent, PALETTE.danger, PALETTE.outline, PALETTE.goal], observe),
};

/** The move that ends nearest gold, or else the middle, but not on an enemy or just in front of one. */
export function scripted({ x, y, things }: State): number {
  const costs = MOVES.map(({ dx, dy }) => {
    const toX = clamp(x + dx, 0, LAST);
    const toY = clamp(y + dy, 1, LANES.length);
    const isDeadly = things.some((it) => !it.isGold && it.y === toY && (it.x === toX || it.x + it.dx === toX));
    const toGold = things.filter(({ isGold }) => isGold).map((it) => Math.abs(it.x - toX) + Math.abs(it.y - toY));
    return (isDeadly ? 100 : 0) + Math.min(20 + Math.abs(toX - 5) + Math.abs(toY - 5), ...toGold);
  });
  return cheapest(costs);
}

export default defineEnv(rules);
