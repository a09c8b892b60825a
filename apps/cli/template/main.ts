// The page. Of rl it needs only bot.js, which `npm start` exports.
import { createPolicy } from './bot.js';
import { draw } from './draw.js';
import { Game, HEIGHT, LEFT, RIGHT, ROUND_TICKS, STAY, TICKS_PER_SECOND, WIDTH } from './rules.js';

type Player = 'bot' | 'you';
const KEYS: Record<string, number> = { ArrowLeft: LEFT, KeyA: LEFT, ArrowRight: RIGHT, KeyD: RIGHT };

const show = (id: string, text: string | number) => (document.getElementById(id)!.textContent = String(text));
const canvas = document.querySelector('canvas')!;
const context = canvas.getContext('2d')!;
canvas.width = WIDTH * devicePixelRatio;
canvas.height = HEIGHT * devicePixelRatio;
context.scale(devicePixelRatio, devicePixelRatio);

const bot = createPolicy();
const best = { bot: 0, you: 0 };
/** The keys and fingers that are down, each with its move. */
const held = new Map<string | number, number>();
let game = new Game();
let player: Player = 'bot';
let isPaused = false;
let ticksSinceEnd = 0;

const isOver = () => game.hasCrashed || game.ticks === ROUND_TICKS;

function startRound(next: Player): void {
  game = new Game();
  bot.reset();
  player = next;
  ticksSinceEnd = 0;
  show('swap', player === 'bot' ? 'Play yourself' : 'Let the bot play');
  pause(false);
}

function pause(on: boolean): void {
  isPaused = on;
  show('pause', on ? 'Continue' : 'Pause');
  show('status', on ? 'Paused.' : player === 'bot' ? 'The bot is playing.' : 'You are playing.');
}

function tick(): void {
  if (isOver()) {
    if (++ticksSinceEnd === TICKS_PER_SECOND) startRound(player);
    return;
  }
  game.tick(player === 'bot' ? bot.act(game.view()) : ([...held.values()].at(-1) ?? STAY));
  if (game.stars > best[player]) show(player, (best[player] = game.stars));
}

function press(input: string | number, move: number): void {
  held.set(input, move);
  if (player === 'bot') startRound('you');
  else if (isPaused) pause(false);
}

addEventListener('keydown', (event) => {
  if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  press(event.code, KEYS[event.code]);
});
addEventListener('keyup', ({ code }) => held.delete(code));
canvas.onpointerdown = ({ pointerId, offsetX }) => press(pointerId, offsetX < canvas.clientWidth / 2 ? LEFT : RIGHT);
canvas.onpointerup = canvas.onpointerleave = ({ pointerId }) => held.delete(pointerId);
addEventListener('blur', () => held.clear());
document.getElementById('swap')!.onclick = () => startRound(player === 'bot' ? 'you' : 'bot');
document.getElementById('pause')!.onclick = () => pause(!isPaused);

// The bot learned at a fixed tick, so the game keeps that tick whatever the screen's rate is.
let lastTime: number | undefined;
let dueTicks = 0;
function frame(time: number): void {
  // A hidden tab gets no frames, and does not catch up.
  const seconds = Math.min((time - (lastTime ?? time)) / 1000, 0.1);
  lastTime = time;
  if (!isPaused) dueTicks += seconds * TICKS_PER_SECOND;
  for (; dueTicks >= 1; dueTicks--) tick();
  draw(game, context, isOver() ? 0 : 1 - dueTicks);
  requestAnimationFrame(frame);
}

document.getElementById('game')!.hidden = false;
pause(matchMedia('(prefers-reduced-motion: reduce)').matches);
requestAnimationFrame(frame);
