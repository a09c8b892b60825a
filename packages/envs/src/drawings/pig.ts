import type { DrawingContext, DrawingOptions } from '../drawing.js';
import { box, clear, COLORS, disc, line, PICTURE, PLAYER_COLORS, type Point } from './pen.js';

/** What there is to see of a game of Pig. */
export interface PigTable {
  readonly banked: number[];
  /** The sum of this turn's rolls. */
  atStake: number;
  /** The last roll, or 0 before the first. */
  die: number;
  /** Who made it. */
  roller: number;
}

const DIE: Point = [PICTURE.width / 2, 92];
const TRACK = { left: 92, length: 460, middle: 276, pitch: 52, height: 32 };

/** For each face, its pips on a grid of three by three, row by row. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function write(context: DrawingContext, color: string, text: string, [x, y]: Point, align: 'left' | 'right'): void {
  context.fillStyle = color;
  context.font = 'bold 26px sans-serif';
  context.textAlign = align;
  context.fillText(text, x, y + 9);
}

function drawDie(context: DrawingContext, { die, roller, atStake }: PigTable): void {
  const [x, y] = DIE;
  box(context, die === 0 ? COLORS.scenery : PLAYER_COLORS[roller], DIE, 108, 108);
  for (const pip of PIPS[die]) {
    disc(context, COLORS.ground, [x + 28 * ((pip % 3) - 1), y + 28 * (Math.floor(pip / 3) - 1)], 10);
  }
  if (atStake > 0) write(context, COLORS.joint, `+${atStake}`, [x + 74, y], 'left');
}

/** The die in the colour of who rolled it, and for each player a bar of its bank, with the sum at stake in white. */
export function pigDrawing(goal: number): DrawingOptions<PigTable> {
  const xOf = (points: number): number => TRACK.left + TRACK.length * Math.min(points / goal, 1);
  return {
    ...PICTURE,
    stepsPerSecond: 2,
    draw(table, context) {
      clear(context);
      drawDie(context, table);
      table.banked.forEach((banked, player) => {
        const y = TRACK.middle + TRACK.pitch * (player - (table.banked.length - 1) / 2);
        const bar = (color: string, points: number): void => {
          if (points > 0) box(context, color, [(xOf(0) + xOf(points)) / 2, y], xOf(points) - xOf(0), TRACK.height);
        };
        bar(COLORS.scenery, goal);
        if (player === table.roller && table.atStake > 0) bar(COLORS.joint, banked + table.atStake);
        bar(PLAYER_COLORS[player], banked);
        write(context, PLAYER_COLORS[player], String(banked), [TRACK.left - 14, y], 'right');
      });
      const reach = (TRACK.pitch * table.banked.length) / 2;
      line(context, COLORS.outline, 4, [xOf(goal) + 10, TRACK.middle - reach], [xOf(goal) + 10, TRACK.middle + reach]);
    },
  };
}
