// MinAtar's Freeway. A chicken crosses eight lanes, one cell in three steps. A crossing earns 1 and gives the cars new
// speeds, and a car sends the chicken back to the start. The actions are stay, up and down.
import { binary, categorical, defineEnv, type DefineEnvOptions, type Rng } from '@rl/envs';
import { PALETTE } from '../drawing.js';
import { clamp } from '../numbers.js';
import { LAST, light, screenDrawing, SIDE } from './screen.js';

/** A car's trail is in channel `car + pause`, which shows its speed. */
const CHANNEL = { chicken: 0, car: 1 };
const LONGEST_PAUSE = 5;
const CHANNELS = 2 + LONGEST_PAUSE;
const CROSSING = 4;
const STEPS_PER_HOP = 3;
const HOPS = [0, -1, 1];

interface Car {
  x: number;
  y: number;
  dx: number;
  /** The steps that it stands still between two moves, and how many of them are left. */
  pause: number;
  wait: number;
}

interface State {
  chicken: number;
  /** The steps until the chicken can hop. */
  wait: number;
  cars: Car[];
}

const wrapped = (column: number): number => (column + SIDE) % SIDE;

function changeTraffic(cars: Car[], rng: Rng): void {
  for (const car of cars) car.wait = car.pause = 1 + rng.integer(LONGEST_PAUSE);
  for (const car of cars) car.dx = rng.uniform() < 0.5 ? -1 : 1;
}

function observe({ chicken, cars }: State, screen: Uint8Array): Uint8Array {
  screen.fill(0);
  light(screen, CHANNELS, chicken, CROSSING, CHANNEL.chicken);
  for (const { x, y, dx, pause } of cars) {
    light(screen, CHANNELS, y, x, CHANNEL.car);
    light(screen, CHANNELS, y, wrapped(x - dx), CHANNEL.car + pause);
  }
  return screen;
}

const observation = binary({ shape: [SIDE, SIDE, CHANNELS] });
const action = categorical(HOPS.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Freeway-MinAtar',
  observation,
  action,
  maxSteps: 2500,
  reset(rng) {
    const cars = Array.from({ length: SIDE - 2 }, (_, lane) => ({ x: 0, y: lane + 1, dx: 0, pause: 0, wait: 0 }));
    changeTraffic(cars, rng);
    return { chicken: LAST, wait: STEPS_PER_HOP, cars };
  },
  observe,
  step(state, move, rng) {
    if (state.wait === 0 && HOPS[move] !== 0) {
      state.chicken = clamp(state.chicken + HOPS[move], 0, LAST);
      state.wait = STEPS_PER_HOP;
    }
    state.wait = Math.max(0, state.wait - 1);
    const hasCrossed = state.chicken === 0;
    if (hasCrossed) {
      changeTraffic(state.cars, rng);
      state.chicken = LAST;
    }
    for (const car of state.cars) {
      const from = car.x;
      if (car.wait === 0) car.x = wrapped(from + car.dx);
      car.wait = car.wait === 0 ? car.pause : car.wait - 1;
      if (car.y === state.chicken && (from === CROSSING || car.x === CROSSING)) state.chicken = LAST;
    }
    return { reward: Number(hasCrossed), terminated: false };
  },
  drawing: screenDrawing([PALETTE.agent, PALETTE.danger, ...Array(LONGEST_PAUSE).fill(PALETTE.outline)], observe),
};

/** Hops up, unless the next lane's car is on the crossing or about to reach it. */
export function scripted({ chicken, cars }: State): number {
  const car = cars.find(({ y }) => y === chicken - 1);
  const isClear = car === undefined || wrapped((CROSSING - car.x) * car.dx) > (car.pause === 1 ? 2 : 1);
  return HOPS.indexOf(isClear ? -1 : 0);
}

export default defineEnv(rules);
