import { expect, test } from '@jest/globals';
import { createCanvas } from '@napi-rs/canvas';
import { BUILT_IN_ENVS, builtInEnv, Rng } from '@rl/envs';
import { play, randomPolicy } from '@rl/collectors';
import { GifReader } from 'omggif';
import { gifRecorder } from '../node.js';

/** What another library's decoder shows. */
function decode(bytes) {
  const reader = new GifReader(bytes);
  const screen = new Uint8Array(4 * reader.width * reader.height);
  return Array.from({ length: reader.numFrames() }, (_, i) => {
    reader.decodeAndBlitFrameRGBA(i, screen);
    return { pixels: screen.slice(), ...reader.frameInfo(i) };
  });
}

const picture = (draw, stepsPerSecond = 10, width = 2, height = 1) => ({ width, height, stepsPerSecond, draw });
const flat = (color, ...rest) => picture((c) => ((c.fillStyle = color), c.fillRect(0, 0, 2, 1)), ...rest);

test.each(BUILT_IN_ENVS.map(({ id }) => id))('a decoder shows what %s drew', async (id) => {
  const [env, video, drawn] = [builtInEnv(id, { maxSteps: 3 }), gifRecorder(), []];
  for await (const { drawing } of play({ env, policy: randomPolicy(env.action), rng: new Rng(0), episodes: 1 })) {
    const context = createCanvas(drawing.width, drawing.height).getContext('2d');
    drawing.draw(context);
    drawn.push(context.getImageData(0, 0, drawing.width, drawing.height).data);
    video.add(drawing);
  }
  const frames = decode(video.finish());
  expect(frames).toHaveLength(drawn.length);
  const [shown, wanted] = [frames.at(-1), drawn.at(-1)];
  let [worst, inexact] = [0, 0];
  for (let i = 0; i < wanted.length; i++) {
    worst = Math.max(worst, Math.abs(shown.pixels[i] - wanted[i]));
    inexact += Number(shown.pixels[i] !== wanted[i]);
  }
  expect(worst).toBeLessThan(16);
  expect(inexact / wanted.length).toBeLessThan(0.01);
  expect(shown.disposal).toBe(1);
});

test('what a drawing clears is white', () => {
  const video = gifRecorder();
  video.add(picture((context) => (context.clearRect(0, 0, 2, 1), context.fillRect(1, 0, 1, 1))));
  expect([...decode(video.finish())[0].pixels]).toEqual([255, 255, 255, 255, 0, 0, 0, 255]);
});

test('a picture of 4,096 colours stays close', () => {
  const video = gifRecorder();
  const paint = (context) => {
    for (let i = 0; i < 4096; i++) {
      context.fillStyle = `rgb(${4 * (i % 64)},${4 * (i >> 6)},0)`;
      context.fillRect(i % 64, i >> 6, 1, 1);
    }
  };
  video.add(picture(paint, 1, 64, 64));
  const [{ pixels }] = decode(video.finish());
  const errors = Array.from({ length: 4096 }, (_, i) =>
    Math.hypot(pixels[4 * i] - 4 * (i % 64), pixels[4 * i + 1] - 4 * (i >> 6)),
  );
  expect(Math.max(...errors)).toBeLessThan(24);
});

test.each([
  [30, 3, [3, 4, 3]],
  [200, 9, [2, 2, 2]],
])('at %d steps a second, %d frames keep time and end on the last', (rate, count, delays) => {
  const video = gifRecorder();
  for (let i = 1; i <= count; i++) video.add(flat(i === count ? '#f00' : '#000', rate));
  const frames = decode(video.finish());
  expect(frames.map(({ delay }) => delay)).toEqual(delays);
  expect([...frames.at(-1).pixels]).toEqual([255, 0, 0, 255, 255, 0, 0, 255]);
});

test('refuses what cannot be in the video', () => {
  const video = gifRecorder();
  expect(() => video.finish()).toThrow('the video is empty');
  expect(() => video.add(undefined)).toThrow('give the drawing');
  expect(() => video.add(flat('#000'), 0)).toThrow('seconds');
  video.add(flat('#000'));
  expect(() => video.add(flat('#000', 10, 3))).toThrow('the video is 2×1, but this drawing is 3×1');
  expect(video.finish()).toEqual(video.finish());
  expect(() => video.add(flat('#000'))).toThrow('finished');
});
