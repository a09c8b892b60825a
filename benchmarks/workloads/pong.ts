// Pong against a paddle that follows the ball, to 21 points. A point is worth ±1, and returning the ball 0.1.
// The sizes, speeds and rewards are those of PufferLib's Pong, so that the two sides' returns can be compared.
import { bounded, categorical, defineEnv, type Rng } from '@rl/envs';

/** In pixels and frames. Positions are those of the centres. */
const COURT = { width: 500, height: 640 };
const RADIUS = 16;
const PADDLE = { height: 70, speed: 8 };
const BALL = { serveX: 116, speedX: 10, maxSpeedY: 13, spin: 3 };
const FRAMES_PER_STEP = 8;
const WINNING_SCORE = 21;
/** The direction of the player's paddle, for each action. */
const MOVES = [0, 1, -1];

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

const newRally = (rng: Rng) => ({
  player: COURT.height / 2,
  opponent: COURT.height / 2,
  x: BALL.serveX,
  y: COURT.height / 2,
  speedX: BALL.speedX,
  speedY: -rng.integer(2),
});

type Rally = ReturnType<typeof newRally>;

const reaches = (paddle: number, { y }: Rally): boolean => Math.abs(paddle - y) < PADDLE.height / 2 + RADIUS;

/** Plays one frame. The player defends the right side. */
function advance(rally: Rally, move: number): 'won' | 'lost' | 'returned' | undefined {
  const chase = clamp(rally.y - RADIUS - rally.opponent, -PADDLE.speed, PADDLE.speed);
  rally.opponent = clamp(rally.opponent + chase, 0, COURT.height);
  rally.player = clamp(rally.player + move * PADDLE.speed, 0, COURT.height);
  rally.x += rally.speedX;
  rally.y += rally.speedY;
  if (rally.y < RADIUS || rally.y > COURT.height - RADIUS) rally.speedY *= -1;

  if (rally.x < RADIUS) {
    if (!reaches(rally.opponent, rally)) return 'won';
    rally.speedX = BALL.speedX;
  }
  if (rally.x <= COURT.width - RADIUS) return undefined;
  if (!reaches(rally.player, rally)) return 'lost';
  rally.x = COURT.width - RADIUS;
  rally.y = clamp(rally.y, RADIUS, COURT.height - RADIUS);
  rally.speedX = -BALL.speedX;
  // A moving paddle deflects the ball, which never comes back level.
  rally.speedY = clamp(rally.speedY + move * BALL.spin, -BALL.maxSpeedY, BALL.maxSpeedY) || BALL.spin;
  return 'returned';
}

export default defineEnv({
  id: 'Pong',
  observation: bounded({ shape: [8], low: 0, high: 1 }),
  action: categorical(MOVES.length),
  maxSteps: 1000,
  reset: (rng) => ({ rally: newRally(rng), won: 0, lost: 0 }),
  observe({ rally, won, lost }, out) {
    out[0] = rally.opponent / COURT.height;
    out[1] = rally.player / COURT.height;
    out[2] = rally.x / COURT.width;
    out[3] = rally.y / COURT.height;
    out[4] = rally.speedX > 0 ? 1 : 0;
    out[5] = (1 + rally.speedY / BALL.maxSpeedY) / 2;
    out[6] = lost / WINNING_SCORE;
    out[7] = won / WINNING_SCORE;
    return out;
  },
  step(state, action, rng) {
    let reward = 0;
    for (let frame = 0; frame < FRAMES_PER_STEP; frame++) {
      const event = advance(state.rally, MOVES[action]);
      if (event === 'returned') reward = 0.1;
      else if (event) {
        state[event]++;
        state.rally = newRally(rng);
        return { reward: event === 'won' ? 1 : -1, terminated: state[event] === WINNING_SCORE };
      }
    }
    return { reward, terminated: false };
  },
});
