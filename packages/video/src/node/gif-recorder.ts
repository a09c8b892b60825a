import { createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import type { Drawing } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { checkNumber } from '@rl/tensor/internal';
import { gifenc } from './gifenc.js';
import { indexedFrame, UNCHANGED } from './indexed-frame.js';

/** Made by {@link gifRecorder}. */
export interface GifRecorder {
  /** The length of the video so far. */
  readonly seconds: number;
  /**
   * Adds what a drawing shows now. All drawings must have one size.
   *
   * @param seconds - How long it stays. Default: one step. Beyond 50 frames a second, some are left out.
   */
  add(drawing: Drawing, seconds?: number): void;
  /** The bytes of the GIF file, which plays in a loop. Nothing can be added afterwards. */
  finish(): Uint8Array;
}

/** A GIF counts time in hundredths of a second, in 16 bits. Browsers play a delay of 0 or 1 as 10. */
const TICKS = { perSecond: 100, least: 2, most: 65_535 };
const KEEP_FRAME = 1;

/** What a drawing has cleared, as a game's usually does first, would otherwise come out black. */
function groundInWhite(context: SKRSContext2D): void {
  context.save();
  context.resetTransform();
  Object.assign(context, { globalCompositeOperation: 'destination-over', globalAlpha: 1, fillStyle: '#fff' });
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();
}

/**
 * Turns drawings into an animated GIF, in memory.
 *
 * @example
 * const video = gifRecorder();
 * for await (const { drawing } of play({ env, policy, rng, episodes: 1 })) video.add(drawing);
 * writeFileSync('episode.gif', video.finish());
 */
export function gifRecorder(): GifRecorder {
  const encoder = gifenc.GIFEncoder();
  let context: SKRSContext2D | undefined;
  let before: Uint32Array | undefined;
  let [seconds, ticks] = [0, 0];
  let [isPending, isFinished] = [false, false];

  function write(delay: number): void {
    const { width, height } = context!.canvas;
    const pixels = new Uint32Array(context!.getImageData(0, 0, width, height).data.slice().buffer);
    const { indices, palette } = indexedFrame(pixels, before);
    const layering = { transparent: before !== undefined, transparentIndex: UNCHANGED, dispose: KEEP_FRAME };
    encoder.writeFrame(indices, width, height, { palette, delay: (1000 * delay) / TICKS.perSecond, ...layering });
    [before, ticks] = [pixels, ticks + delay];
  }

  return {
    get seconds() {
      return seconds;
    },
    add(drawing, duration = 1 / drawing?.stepsPerSecond) {
      if (isFinished) throw new UsageError('add: the video is finished. Make another gifRecorder().');
      if (typeof drawing?.draw !== 'function')
        throw new UsageError("add: give the drawing of an environment's instance.");
      checkNumber('add', 'seconds', duration, { above: 0, max: Math.floor(TICKS.most / TICKS.perSecond) });
      context ??= createCanvas(drawing.width, drawing.height).getContext('2d');
      const { width, height } = context.canvas;
      if (drawing.width !== width || drawing.height !== height) {
        throw new UsageError(
          `add: the video is ${width}×${height}, but this drawing is ${drawing.width}×${drawing.height}.`,
        );
      }
      drawing.draw(context);
      groundInWhite(context);
      seconds += duration;
      const due = Math.round(seconds * TICKS.perSecond) - ticks;
      isPending = due < TICKS.least;
      if (!isPending) write(due);
    },
    finish() {
      if (context === undefined) throw new UsageError('finish: the video is empty. Call add() first.');
      if (isPending) write(TICKS.least);
      if (!isFinished) encoder.finish();
      [isPending, isFinished] = [false, true];
      return encoder.bytes();
    },
  };
}
