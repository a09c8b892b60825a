// Drive as far as possible in 40 seconds along a winding road, 12 metres wide. The reward is the metres gained, less 200
// for leaving the road. The tyres hold only so much, so the car must slow down for a tight bend.
import { bounded, defineEnv, unbounded, type DefineEnvOptions, type Rng } from '@rl/envs';
import { box, clear, line, PICTURE, type Point } from '@rl/envs/internal';
import { label, PALETTE } from '../drawing.js';
import { clamp } from '../numbers.js';

/** In seconds, metres and radians. */
const TICK = 0.1;
const HALF_WIDTH = 6;
const WHEELBASE = 2.5;
const GRIP = 12;
const DEGREES = 180 / Math.PI;
const KMH = 3.6;

interface State {
  speed: number;
  /** To the right of the road's middle, and of its direction. */
  offset: number;
  heading: number;
  /** The curvature of this stretch of road and of the next, which starts in `toNext` metres. */
  bend: number;
  nextBend: number;
  toNext: number;
}

const newBend = (rng: Rng): number => rng.uniform(-1, 1) / 30;

/** km/h, offset in metres, heading in degrees, this bend and the next in degrees per 100 m, and metres to the next. */
const observation = unbounded({ shape: [6] });
/** The wheels' angle in degrees, and the pedals in per cent, from full brake to full throttle. */
const action = bounded({ shape: [2], low: [-20, -100], high: [20, 100] });

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Rally-v0',
  observation,
  action,
  maxSteps: 400,
  reset: (rng) => ({ speed: 10, offset: rng.uniform(-2, 2), heading: 0, bend: 0, nextBend: newBend(rng), toNext: 50 }),
  observe({ speed, offset, heading, bend, nextBend, toNext }, out) {
    out[0] = speed * KMH;
    out[1] = offset;
    out[2] = heading * DEGREES;
    out[3] = bend * 100 * DEGREES;
    out[4] = nextBend * 100 * DEGREES;
    out[5] = toNext;
    return out;
  },
  step(state, controls, rng) {
    const pedal = controls[1] / 100;
    const acceleration = pedal * (pedal > 0 ? 5 : 9) - 0.002 * state.speed ** 2;
    state.speed = Math.max(0, state.speed + TICK * acceleration);
    const tightest = GRIP / Math.max(1, state.speed ** 2);
    const curvature = clamp(Math.tan(controls[0] / DEGREES) / WHEELBASE, -tightest, tightest);
    const driven = TICK * state.speed;
    const gained = driven * Math.cos(state.heading);
    state.heading += curvature * driven - state.bend * gained;
    state.offset += driven * Math.sin(state.heading);
    state.toNext -= gained;
    if (state.toNext <= 0) {
      state.bend = state.nextBend;
      state.nextBend = newBend(rng);
      state.toNext += rng.uniform(50, 120);
    }
    const isOff = Math.abs(state.offset) > HALF_WIDTH;
    return { reward: gained - (isOff ? 200 : 0), terminated: isOff };
  },
  drawing: {
    ...PICTURE,
    stepsPerSecond: 1 / TICK,
    draw({ speed, offset, heading, bend, nextBend, toNext }, context) {
      const scale = 5;
      const road: Point[] = [[0, 0]];
      for (let metres = 0, angle = 0; metres < 80; metres++) {
        const [x, y] = road[metres];
        angle += metres < toNext ? bend : nextBend;
        road.push([x + scale * Math.sin(angle), y - scale * Math.cos(angle)]);
      }
      clear(context);
      label(context, `${Math.round(speed * KMH)} km/h`, [70, 30], 20);
      context.translate(PICTURE.width / 2, PICTURE.height - 30);
      line(context, PALETTE.outline, 2 * HALF_WIDTH * scale, ...road);
      context.translate(scale * offset, 0);
      context.rotate(heading);
      box(context, PALETTE.agent, [0, 0], 2 * scale, 4.5 * scale);
    },
  },
};

/** Steers along the middle of the road, at a speed that is safe for this bend and the next. */
export function scripted({ speed, offset, heading, bend, nextBend }: State): Float32Array {
  const wheels = Math.atan(WHEELBASE * (bend - 0.15 * heading - 0.006 * offset)) * DEGREES;
  const safeSpeed = Math.sqrt((0.8 * GRIP) / Math.max(Math.abs(bend), Math.abs(nextBend), 0.005));
  return Float32Array.of(clamp(wheels, -20, 20), clamp(50 * (safeSpeed - speed), -100, 100));
}

export default defineEnv(rules);
