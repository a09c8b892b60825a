import { expect, test } from '@jest/globals';
import { createCanvas } from '@napi-rs/canvas';
import { BUILT_IN_ENVS, builtInEnv, Rng } from '../index.js';
import { paintPicture, recordPicture, REPLAY_LIMITS } from '../replay.js';

const bytesOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;
const colorAt = (context, x, y) => [...context.getImageData(x, y, 1, 1).data];

/** The share of bytes that clearly differ between a drawing and its picture, which has been through JSON. */
function difference(drawing) {
  const [direct, replayed] = [0, 1].map(() => createCanvas(drawing.width, drawing.height).getContext('2d'));
  drawing.draw(direct);
  paintPicture(JSON.parse(JSON.stringify(recordPicture(drawing))), replayed);
  const [wanted, got] = [direct, replayed].map(bytesOf);
  let count = 0;
  for (let i = 0; i < wanted.length; i++) if (Math.abs(wanted[i] - got[i]) > 32) count++;
  return count / wanted.length;
}

test.each(BUILT_IN_ENVS.map(({ id }) => id))('the picture of %s looks as its drawing does', (id) => {
  const env = builtInEnv(id).create(new Rng(0));
  env.reset();
  // Numbers are rounded, which may move an edge by a pixel.
  expect(difference(env.drawing)).toBeLessThan(1e-4);
});

test("a game's render function may use more of a canvas", () => {
  const draw = (context) => {
    const glow = context.createRadialGradient(20, 20, 2, 20, 20, 30);
    glow.addColorStop(0, 'red');
    glow.addColorStop(1, 'blue');
    context.fillStyle = glow;
    context.fillRect(0, 0, context.canvas.width, 40);
    context.save();
    context.lineWidth = 9;
    context.restore();
    context.lineWidth += 2;
    context.setTransform(2, 0, 0, 2, 0, 0);
    context.setLineDash([4, 2]);
    context.beginPath();
    context.ellipse(15, 15, 10, 5, 0.5, 0, 2, true);
    context.quadraticCurveTo(0, 0, 30, 5);
    context.roundRect(2, 2, 20, 20, [8, 0, 3, 0]);
    context.stroke();
  };
  expect(difference({ width: 64, height: 48, draw })).toBe(0);
});

test('a picture keeps to its own area, and leaves the context as it was', () => {
  const context = createCanvas(40, 40).getContext('2d');
  context.translate(10, 10);
  context.lineWidth = 5;
  const calls = [
    ...[['restore'], ['restore'], ['resetTransform'], ['arc', 0, 0, -1, 0, 1], ['fillStyle', '#f00']],
    ...[['fillRect', -99, -99, 999, 999], ['clearRect', 0, 0, 2, 2], ['save'], ['lineWidth', 1], ['scale', 0, 0]],
    ...[['reset'], ['filter', 'url(x)'], ['constructor'], ['fillRect', '0', 0, 9, 9], null, 'fill'],
  ];
  paintPicture({ width: 10, height: 10, calls }, context);
  expect([5, 10, 15, 25].map((at) => colorAt(context, at, at))).toEqual([
    [0, 0, 0, 0],
    [255, 255, 255, 255],
    [255, 0, 0, 255],
    [0, 0, 0, 0],
  ]);
  expect([context.lineWidth, context.getTransform().e, context.filter]).toEqual([5, 10, 'none']);
  context.fillRect(20, 20, 5, 5);
  expect(colorAt(context, 32, 32)[3]).toBe(255);
});

test('calls that a canvas ignores are left out, a long text is cut, and an endless drawing ends', () => {
  const recorded = (draw) => recordPicture({ width: 1, height: 1, draw }).calls;
  const calls = recorded((context) => {
    context.fillRect(NaN, 0, 1, 1);
    context.fillStyle = {};
    context.fillText(12, 1 / 3, -0);
    context.fillText('x'.repeat(1e6), 0, 0);
  });
  expect(calls).toEqual([
    ['fillText', '12', 0.3333, 0],
    ['fillText', 'x'.repeat(REPLAY_LIMITS.text), 0, 0],
  ]);
  const endless = (context) => {
    for (;;) context.lineTo(NaN, 0);
  };
  expect(() => recorded(endless)).toThrow('a picture may have 20000 calls');
});
