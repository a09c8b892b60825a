// MinAtar's Space Invaders. Each alien shot earns 1, and each new wave marches faster. A bomb or an alien that reaches the
// cannon ends the game. The actions are stay, left, right and fire.
import { binary, categorical, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { PALETTE } from '../drawing.js';
import { clamp } from '../numbers.js';
import { LAST, light, screenDrawing, SIDE } from './screen.js';

const CHANNEL = { cannon: 0, alien: 1, marchingLeft: 2, marchingRight: 3, shot: 4, bomb: 5 };
const CHANNELS = 6;
const SHIFTS = [0, -1, 1, 0];
const FIRE = 3;
const STEPS_PER_SHOT = 5;
const STEPS_PER_BOMB = 10;
/** The steps between two moves of a whole wave: at first, and at least. */
const FIRST_PERIOD = 12;
const SHORTEST_PERIOD = 6;

interface Cell {
  x: number;
  y: number;
}

interface State {
  cannon: number;
  aliens: Cell[];
  shots: Cell[];
  bombs: Cell[];
  heading: number;
  period: number;
  time: number;
  nextShot: number;
  nextMarch: number;
}

const newWave = (): Cell[] => Array.from({ length: 24 }, (_, i) => ({ x: 2 + (i % 6), y: Math.floor(i / 6) }));

const indexAt = (things: Cell[], x: number, y: number): number => things.findIndex((it) => it.x === x && it.y === y);

/** The lowest alien of the column nearest the cannon, which is the left one of two. */
function nearestAlien({ aliens, cannon }: State): Cell {
  const rank = ({ x, y }: Cell): number => (Math.abs(x - cannon) * SIDE + x) * SIDE - y;
  return aliens.reduce((best, alien) => (rank(alien) < rank(best) ? alien : best));
}

/** Moves the wave sideways, or at an edge down. Says whether it has left the bottom row, to reappear at the top. */
function march(state: State): boolean {
  const { aliens, heading } = state;
  state.nextMarch += Math.min(aliens.length, state.period);
  if (aliens.every(({ x }) => x + heading >= 0 && x + heading <= LAST)) {
    for (const alien of aliens) alien.x += heading;
    return false;
  }
  state.heading = -heading;
  for (const alien of aliens) alien.y = (alien.y + 1) % SIDE;
  return aliens.some(({ y }) => y === 0);
}

/** Removes each shot that is on an alien, with that alien, and counts them. */
function resolveHits({ shots, aliens }: State): number {
  const before = aliens.length;
  for (let i = shots.length - 1; i >= 0; i--) {
    const hit = indexAt(aliens, shots[i].x, shots[i].y);
    if (hit < 0) continue;
    aliens.splice(hit, 1);
    shots.splice(i, 1);
  }
  return before - aliens.length;
}

function observe({ cannon, aliens, shots, bombs, heading }: State, screen: Uint8Array): Uint8Array {
  screen.fill(0);
  light(screen, CHANNELS, LAST, cannon, CHANNEL.cannon);
  for (const { x, y } of aliens) {
    light(screen, CHANNELS, y, x, CHANNEL.alien);
    light(screen, CHANNELS, y, x, heading < 0 ? CHANNEL.marchingLeft : CHANNEL.marchingRight);
  }
  for (const { x, y } of shots) light(screen, CHANNELS, y, x, CHANNEL.shot);
  for (const { x, y } of bombs) light(screen, CHANNELS, y, x, CHANNEL.bomb);
  return screen;
}

const observation = binary({ shape: [SIDE, SIDE, CHANNELS] });
const action = categorical(SHIFTS.length);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'SpaceInvaders-MinAtar',
  observation,
  action,
  maxSteps: 1000,
  reset: () => ({
    cannon: 5,
    aliens: newWave(),
    shots: [],
    bombs: [],
    heading: -1,
    period: FIRST_PERIOD,
    time: 0,
    nextShot: 0,
    nextMarch: FIRST_PERIOD,
  }),
  observe,
  step(state, move) {
    const { time } = state;
    state.cannon = clamp(state.cannon + SHIFTS[move], 0, LAST);
    if (move === FIRE && time >= state.nextShot) {
      state.shots.push({ x: state.cannon, y: LAST });
      state.nextShot = time + STEPS_PER_SHOT;
    }
    for (const shot of state.shots) shot.y--;
    for (const bomb of state.bombs) bomb.y++;
    state.shots = state.shots.filter(({ y }) => y >= 0);
    state.bombs = state.bombs.filter(({ y }) => y <= LAST);

    const onCannon = (things: Cell[]): boolean => indexAt(things, state.cannon, LAST) >= 0;
    const isHit = onCannon(state.bombs) || onCannon(state.aliens);
    const isOverrun = time === state.nextMarch && (march(state) || onCannon(state.aliens));
    if (time > 0 && time % STEPS_PER_BOMB === 0) state.bombs.push({ ...nearestAlien(state) });
    const reward = resolveHits(state);
    if (state.aliens.length === 0) {
      state.aliens = newWave();
      state.period = Math.max(SHORTEST_PERIOD, state.period - 1);
    }
    state.time++;
    return { reward, terminated: isHit || isOverrun };
  },
  drawing: screenDrawing(
    [PALETTE.agent, PALETTE.object, PALETTE.object, PALETTE.object, PALETTE.joint, PALETTE.danger],
    observe,
  ),
};

/** Steps out from under a bomb. Otherwise it goes under the nearest alien, ahead of the last few, and fires. */
export function scripted(state: State): number {
  const { cannon, bombs, aliens, heading } = state;
  const isBombed = (column: number): boolean => bombs.some(({ x, y }) => x === column && y >= LAST - 2 && y < LAST);
  if (isBombed(cannon)) return SHIFTS.indexOf(cannon < SIDE / 2 ? 1 : -1);
  const target = clamp(nearestAlien(state).x + (aliens.length < 6 ? heading : 0), 0, LAST);
  const shift = Math.sign(target - cannon);
  return shift === 0 || isBombed(cannon + shift) ? FIRE : SHIFTS.indexOf(shift);
}

export default defineEnv(rules);
