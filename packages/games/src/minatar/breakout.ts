// MinAtar's Breakout. The ball moves diagonally, each brick earns 1, and the game ends when the ball passes the paddle.
// The actions are stay, left and right.
import { binary, categorical, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { PALETTE } from '../drawing.js';
import { clamp } from '../numbers.js';
import { LAST, light, screenDrawing, SIDE } from './screen.js';

const CHANNEL = { paddle: 0, ball: 1, trail: 2, brick: 3 };
const CHANNELS = 4;
const SHIFTS = [0, -1, 1];

interface State {
  paddle: number;
  ball: { x: number; y: number; dx: number; dy: number };
  trail: { x: number; y: number };
  /** For each row, a bit for each column. */
  bricks: number[];
  /** After it has broken a brick, the ball passes through others until it has met a cell without one. */
  isAmongBricks: boolean;
}

const newWall = (): number[] => Array.from({ length: SIDE }, (_, row) => (row >= 1 && row <= 3 ? 2 ** SIDE - 1 : 0));

function observe({ paddle, ball, trail, bricks }: State, screen: Uint8Array): Uint8Array {
  screen.fill(0);
  light(screen, CHANNELS, LAST, paddle, CHANNEL.paddle);
  light(screen, CHANNELS, ball.y, ball.x, CHANNEL.ball);
  light(screen, CHANNELS, trail.y, trail.x, CHANNEL.trail);
  for (let row = 0; row < SIDE; row++) {
    for (let bits = bricks[row], column = 0; bits !== 0; bits >>= 1, column++) {
      if (bits & 1) light(screen, CHANNELS, row, column, CHANNEL.brick);
    }
  }
  return screen;
}

const observation = binary({ shape: [SIDE, SIDE, CHANNELS] });
const action = categorical(SHIFTS.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Breakout-MinAtar',
  observation,
  action,
  maxSteps: 1000,
  reset(rng) {
    const x = LAST * rng.integer(2);
    const ball = { x, y: 3, dx: x === 0 ? 1 : -1, dy: 1 };
    return { paddle: 4, ball, trail: { x, y: ball.y }, bricks: newWall(), isAmongBricks: false };
  },
  observe,
  step(state, move) {
    const { ball, trail } = state;
    state.paddle = clamp(state.paddle + SHIFTS[move], 0, LAST);
    trail.x = ball.x;
    trail.y = ball.y;
    // A bounce takes a step, in which the ball does not move along that axis.
    if (ball.x + ball.dx < 0 || ball.x + ball.dx > LAST) ball.dx = -ball.dx;
    else ball.x += ball.dx;

    const row = ball.y + ball.dy;
    const meetsBrick = row >= 0 && (state.bricks[row] & (1 << ball.x)) !== 0;
    const breaksBrick = meetsBrick && !state.isAmongBricks;
    state.isAmongBricks = meetsBrick;
    if (breaksBrick) state.bricks[row] ^= 1 << ball.x;

    const hitsTop = row === LAST && state.paddle === trail.x;
    const hitsCorner = row === LAST && !hitsTop && state.paddle === ball.x;
    if (row === LAST && state.bricks.every((bits) => bits === 0)) state.bricks = newWall();
    if (hitsCorner) ball.dx = -ball.dx;
    if (row < 0 || breaksBrick || hitsTop || hitsCorner) ball.dy = -ball.dy;
    else ball.y = row;
    return { reward: Number(breaksBrick), terminated: ball.y === LAST };
  },
  drawing: screenDrawing([PALETTE.agent, PALETTE.joint, PALETTE.outline, PALETTE.object], observe),
};

/** Keeps the paddle under the ball. */
export function scripted({ paddle, ball }: State): number {
  const target = ball.y === LAST - 1 && ball.dy > 0 ? ball.x : ball.x + ball.dx;
  return SHIFTS.indexOf(Math.sign(target - paddle));
}

export default defineEnv(rules);
