// The picture. The game's page, rl's reports and `rl train --watch` all use it.
import type { DrawingContext } from '@rl/envs';
import { FALL_SPEED, HEIGHT, ROUND_TICKS, SHIP_Y, WIDTH, type Game } from './rules.js';

const GOLD = '#ffd45e';
/** The distances of a shape's corners from its centre. */
const STAR = [17, 8, 17, 8, 17, 8, 17, 8, 17, 8];
const ROCK = [21, 18, 22, 20, 16, 21, 19, 22];

function disc(context: DrawingContext, color: string, x: number, y: number, radius: number): void {
  context.fillStyle = color;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

function polygon(context: DrawingContext, color: string, corners: number[][]): void {
  context.fillStyle = color;
  context.beginPath();
  for (const [x, y] of corners) context.lineTo(x, y);
  context.fill();
}

function around(radii: number[]): number[][] {
  const turn = (2 * Math.PI) / radii.length;
  return radii.map((radius, i) => [radius * Math.sin(i * turn), -radius * Math.cos(i * turn)]);
}

function drawShip(game: Game, context: DrawingContext): void {
  const sinceCatch = game.ticks - game.lastCatch;
  if (sinceCatch < 8) disc(context, `rgba(255, 212, 94, ${(8 - sinceCatch) / 16})`, 0, 0, 24 + 3 * sinceCatch);
  if (game.hasCrashed) disc(context, '#ff6b5e88', 0, 0, 40);
  context.rotate(game.speed / 40);
  disc(context, '#ff9f43', 0, 15, 5 + (game.ticks % 3));
  polygon(context, '#6fd6ff', around([24, 9, 26, 12, 26, 9]));
  disc(context, '#f4fbff', 0, -3, 5);
}

/** `lag` draws the game that share of a tick earlier, for smooth motion on a screen that is faster than the ticks. */
export function draw(game: Game, context: DrawingContext, lag = 0): void {
  context.fillStyle = '#141a3a';
  context.fillRect(0, 0, WIDTH, HEIGHT);
  context.fillStyle = '#6673b8';
  for (let i = 1; i <= 24; i++) {
    const depth = 1 + (i % 3);
    context.fillRect((i * 149) % WIDTH, (i * i * 37 + ((game.ticks - lag) * depth) / 2) % HEIGHT, depth, depth);
  }

  for (const thing of game.things) {
    const y = thing.y - lag * FALL_SPEED;
    context.save();
    context.translate(thing.x, y);
    context.rotate(thing.x + y / 90);
    if (thing.isRock) {
      polygon(context, '#9b8794', around(ROCK));
      disc(context, '#74626f', -6, -4, 5);
      disc(context, '#74626f', 7, 7, 3);
    } else {
      polygon(context, GOLD, around(STAR));
    }
    context.restore();
  }

  context.save();
  context.translate(game.x - lag * game.speed, SHIP_Y);
  drawShip(game, context);
  context.restore();

  context.fillStyle = GOLD;
  context.fillRect(0, HEIGHT - 4, WIDTH * (1 - game.ticks / ROUND_TICKS), 4);
  context.font = 'bold 28px sans-serif';
  context.fillText(String(game.stars), 16, 40);
}
