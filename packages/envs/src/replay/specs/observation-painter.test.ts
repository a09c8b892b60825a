import { expect, test } from '@jest/globals';
import { createCanvas } from '@napi-rs/canvas';
import { binary, bounded, categorical, composite, multiCategorical, Rng, stacked, unbounded } from '@rl/tensor';
import { COLORS } from '../../drawings/pen.js';
import { BUILT_IN_ENVS, builtInEnv } from '../../index.js';
import { checkReplayStep, namedValues, observationPainter, paintPicture } from '../../replay.js';
import { readingOf } from './reading.js';

const codes = (shape, more = {}) => bounded({ shape, dtype: 'int32', low: 0, high: 3, ...more });
const bytes = (shape) => bounded({ shape, dtype: 'uint8', low: 0, high: 255 });
const named = ({ calls }, name) => calls.filter((call) => call[0] === name).map((call) => call.slice(1));
const texts = (picture) => named(picture, 'fillText').map(([text]) => text);

/** Gives the colour at a point. */
function painted(picture) {
  const context = createCanvas(picture.width, picture.height).getContext('2d');
  paintPicture(picture, context);
  return (x, y) => `#${Buffer.from(context.getImageData(x, y, 1, 1).data).toString('hex', 0, 3)}`;
}

test.each([
  ['board 6 7 1', codes([6, 7])],
  ['board 6 7 1', stacked(stacked(categorical(3), 7), 6)],
  ['board 4 4 1', codes([16])],
  ['board 3 3 2', binary({ shape: [2, 9] })],
  ['board 10 10 4', binary({ shape: [10, 10, 4] })],
  ['board 8 8 3', unbounded({ shape: [3, 8, 8] })],
  ['board 5 6 2', codes([5, 6, 2], { layout: 'channels-last' })],
  ['image 84 84 4', bytes([4, 84, 84])],
  ['image 30 40 3', bytes([2, 30, 40, 3])],
  ['list', unbounded({ shape: [5, 4] })],
  ['list', codes([20, 3])],
  ['list', codes([6, 7], { layout: 'list' })],
  ['numbers', unbounded({ shape: [16] })],
  ['numbers', codes([6, 7], { layout: 'numbers' })],
  ['numbers', multiCategorical([2, 3])],
])('it reads as %s: %s', (wanted, spec) => {
  const { kind, grid } = readingOf(spec);
  expect(grid ? `${kind} ${grid.rows} ${grid.columns} ${grid.channels}` : kind).toBe(wanted);
});

test('a board has a colour and a number for each code, and says where it lies', () => {
  const painter = observationPainter({ observation: codes([2, 3], { layout: 'board' }) });
  const picture = painter.picture([
    [1, 0, 0],
    [0, 0, 2],
  ]);
  const colorAt = painted(picture);
  expect([colorAt(40, 40), colorAt(300, 40), colorAt(560, 360)]).toEqual([COLORS.agent, COLORS.scenery, COLORS.object]);
  expect(texts(picture)).toEqual(['1', '2']);
  expect(painter.board).toEqual({ x: 24, y: 16, width: 552, height: 368, rows: 2, columns: 3 });
});

test('pixels keep their colours and places', () => {
  const pixels = [255, 0, 0, 255, 0, 0, 0, 0, 255, 1, 2, 3];
  const colorAt = painted(observationPainter({ observation: bytes([2, 2, 3]) }).picture(pixels));
  expect([colorAt(200, 100), colorAt(400, 100), colorAt(200, 300), colorAt(400, 300)]).toEqual([
    '#ff0000',
    '#ff0000',
    '#0000ff',
    '#010203',
  ]);
});

test('a list has a point for each row that is not padding, past a column of flags', () => {
  const observation = bounded({ shape: [3, 3], low: 0, high: 10, layout: 'list' });
  const picture = observationPainter({ observation }).picture([1, 0, 10, 0, 0, 0, 1, 5, 5]);
  expect(named(picture, 'arc').map((call) => call.slice(0, 2))).toEqual([
    [128, 372],
    [300, 200],
  ]);
});

test('numbers are bars with their keys, and a mask is none of them', () => {
  const observation = composite({
    fuel: bounded({ shape: [1], low: 0, high: 8 }),
    speed: unbounded({ shape: [2] }),
    actionMask: binary({ shape: [2] }),
  });
  const picture = observationPainter({ observation }).picture({ fuel: 2, speed: [-3, 0.123456], actionMask: [1, 1] });
  expect(texts(picture)).toEqual(['fuel', '2', 'speed[0]', '-3', 'speed[1]', '0.123']);
  const [, track, bar] = named(picture, 'fillRect');
  expect(bar[2] / track[2]).toBeCloseTo(0.25, 2);
});

test('each of many agents is shown what it sees', () => {
  const own = unbounded({ shape: [1] });
  const env = { observation: composite({ ants: stacked(own, 2) }), agents: { ants: { count: 2, observation: own } } };
  expect(texts(observationPainter(env).picture({ ants: [7, 9] }))).toEqual([
    'ants 0',
    '[0]',
    '7',
    'ants 1',
    '[0]',
    '9',
  ]);
});

const many = (count, spec) => composite(Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, spec])));
const LARGE = [
  bytes([210, 160, 3]),
  unbounded({ shape: [5000] }),
  many(9, unbounded({ shape: [48, 48] })),
  many(99, codes([])),
];

test('whatever the specs, a step is within the limits', () => {
  for (const env of [
    ...BUILT_IN_ENVS.map(({ id }) => builtInEnv(id)),
    ...LARGE.map((observation) => ({ observation })),
  ]) {
    const seen = env.observation.sample(new Rng(0), [1]);
    const picture = observationPainter(env).picture(seen);
    const step = { step: 0, return: 0, picture, observation: namedValues(env.observation, seen), decisions: [] };
    expect(checkReplayStep(step).picture.calls.length).toBeGreaterThan(2);
  }
});
