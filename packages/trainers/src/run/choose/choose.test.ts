import { describe, expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { binary, bounded, categorical, composite, stacked, unbounded } from '@rl/tensor';
import { chooseSettings, ppo } from '../../index.js';
import {
  asCodes,
  codes,
  field,
  filled,
  inputsOf,
  mixedField,
  noise,
  painted,
  pixels,
  pointing,
} from '../../testing/layouts.js';
import { sign } from '../../testing/partly-seen.js';

const planes = ({ goal, rock, player }) => [goal, rock, player].map((cell) => painted([[cell, 1]]));
const FLAGS = [
  [0, 1],
  [0, 1],
  [0, 1],
];
const CODED = { as: 'board', codes: [[0, 1, 2, 3]], player: { channel: 0, codes: [3] } };
const THIRD = { as: 'board', codes: FLAGS, player: { channel: 2, codes: [1] } };
const entry = (array, index) => ({ array, index });
const SQUARE = { width: 5, height: 5 };

describe('boards', () => {
  test.each([
    ['integer codes', field(codes([4, 5], 3), asCodes), CODED],
    ['codes as floats', field(bounded({ shape: [4, 5], low: 0, high: 3 }), asCodes), CODED],
    ['categories', field(stacked(stacked(categorical(4), 5), 4), asCodes), CODED],
    ['one axis', field(codes([25], 3), (state) => asCodes(state, SQUARE), SQUARE), { ...CODED, shape: [5, 5] }],
    [
      'no bounds',
      field(unbounded({ shape: [4, 5] }), asCodes),
      { ...CODED, codes: [[0, 1, 2, 3, 4, 5, 6]], player: { ...CODED.player, otherwise: [4, 5, 6] } },
    ],
    [
      'an empty cell that is not 0',
      field(codes([4, 5], 4), (state) => asCodes(state, { empty: 4 })),
      { ...CODED, codes: [[4, 0, 1, 2, 3]], player: { ...CODED.player, otherwise: [0] } },
    ],
    [
      'a code for each way that the player faces',
      field(codes([4, 5], 5), ({ goal, player, facing }) =>
        painted([
          [goal, 1],
          [player, 2 + facing],
        ]),
      ),
      { as: 'board', codes: [[0, 1, 2, 3, 4, 5]], player: { channel: 0, codes: [2, 3, 4, 5] } },
    ],
    [
      'channels first',
      field(binary({ shape: [3, 4, 5] }), (state) => planes(state).flat()),
      { ...THIRD, channels: 'first' },
    ],
    [
      'channels last, as uint8',
      field(codes([4, 5, 3], 1, { dtype: 'uint8' }), (state) =>
        planes(state)[0].flatMap((_, i) => planes(state).map((plane) => plane[i])),
      ),
      { ...THIRD, channels: 'last' },
    ],
    [
      'tiles that double, of which random play shows a few',
      noise(
        codes([4, 4], 512),
        filled(16, (rng) => [0, 0, 2, 4, 8][rng.integer(5)]),
      ),
      { as: 'board', codes: [[0, 2, 4, 8, 16, 32, 64, 128, 256, 512]] },
    ],
    [
      'amounts',
      noise(
        unbounded({ shape: [6, 6] }),
        filled(36, (rng) => rng.normal()),
      ),
      { as: 'board', codes: [[]] },
    ],
    ['an action for each cell', pointing([3, 4]), { as: 'board', codes: [[0, 1, 2]], actions: true }],
  ])('%s', async (_, env, wanted) => {
    expect(await inputsOf(env)).toEqual({ observation: wanted });
  });

  test('boards of one shape in a record are the channels of one', async () => {
    const plane = binary({ shape: [4, 5] });
    const env = field(composite({ a: plane, b: plane, c: plane }), (state) => {
      const [a, b, c] = planes(state);
      return { a, b, c };
    });
    expect(await inputsOf(env)).toEqual({ 'observation.a': { ...THIRD, with: ['observation.b', 'observation.c'] } });
  });

  test.each([
    ['x and y', (cell) => cell, [1, 0]],
    ['row and column', (cell) => cell.toReversed(), [0, 1]],
  ])('a player whose %s stand beside the board', async (_, order, [row, column]) => {
    const observation = composite({ at: codes([2], 4), map: codes([4, 5], 1) });
    const env = field(observation, ({ player, goal }) => ({ at: order(player), map: painted([[goal, 1]]) }));
    expect((await inputsOf(env))['observation.map'].player).toEqual({
      row: entry('observation.at', row),
      column: entry('observation.at', column),
    });
  });
});

describe('lists', () => {
  const things = (shape, rows) =>
    field(composite({ player: unbounded({ shape: [3] }), things: unbounded({ shape }) }), (state) => ({
      player: [state.facing, ...pixels(state.player)],
      things: rows(state).flat(),
    }));
  const PLAYER = [1, 2].map((index) => entry('observation.player', index));

  test.each([0, -1])('the padding %d, and which numbers are positions', async (padding) => {
    const env = things([3, 3], ({ goal }) => [[7, ...pixels(goal)], Array(6).fill(padding)]);
    expect(await inputsOf(env)).toEqual({
      'observation.things': { as: 'list', padding, position: [1, 2], player: PLAYER },
    });
  });

  test('a list that is always full keeps its order', async () => {
    const env = things([3, 2], ({ goal, rock }) => [goal, rock, goal].map(pixels));
    expect((await inputsOf(env))['observation.things']).toMatchObject({ as: 'list', ordered: true });
  });

  test('the player may be the first thing', async () => {
    const env = field(unbounded({ shape: [3, 2] }), ({ player, goal }) => [...pixels(player), ...pixels(goal), 0, 0]);
    const player = [0, 1].map((index) => entry('observation', index));
    expect(await inputsOf(env)).toEqual({ observation: { as: 'list', padding: 0, position: [0, 1], player } });
  });

  test('a record mixes them with boards', async () => {
    const inputs = await inputsOf(mixedField());
    expect(Object.entries(inputs).map(([name, input]) => [name, input.as])).toEqual([
      ['observation.board', 'board'],
      ['observation.things', 'list'],
    ]);
  });
});

test.each([
  ['a vector', builtInEnv('MountainCarContinuous-v0'), {}],
  [
    'a picture',
    noise(
      codes([8, 8, 3], 255, { dtype: 'uint8' }),
      filled(192, (rng) => rng.integer(256)),
    ),
    {},
  ],
  ['a board that says so', field(codes([4, 5], 3, { layout: 'numbers' }), asCodes), {}],
  ["a board for the user's network", field(codes([4, 5], 3), asCodes), { network: () => (x) => x }],
  [
    'a stack of vectors',
    noise(unbounded({ shape: [4, 2] }), (rng, seen = [1, 2, 3, 4, 5, 6, 7, 8]) => [
      ...seen.slice(2),
      rng.normal(),
      9 * rng.normal(),
    ]),
    {},
  ],
])('%s is neither a board nor a list', async (_, env, options) => {
  expect(await inputsOf(env, options)).toEqual({});
});

test('the spec settles what a shape leaves open', async () => {
  const cube = (layout) =>
    noise(
      binary({ shape: [4, 4, 4], layout }),
      filled(64, (rng) => rng.integer(2)),
    );
  expect((await inputsOf(cube('channels-first'))).observation.channels).toBe('first');
  expect((await inputsOf(cube('channels-last'))).observation.channels).toBe('last');
  expect((await inputsOf(field(codes([4, 5], 3, { layout: 'list' }), asCodes))).observation.as).toBe('list');
});

test.each([
  [codes([65, 65], 3), /longer side of the board observation.*64.*layout: 'numbers'/s],
  [unbounded({ shape: [513, 3], layout: 'list' }), /length of the list observation.*512/s],
  [binary({ shape: [4, 4, 129] }), /codes and channels of the board observation.*128/s],
])('%s is refused with the limit', async (spec, message) => {
  const env = noise(spec, () => Array(spec.size).fill(1));
  await expect(chooseSettings({ env, algorithm: ppo(), steps: 1 })).rejects.toThrow(message);
});

test('memory and novelty come on only where they are needed, and never against the user', async () => {
  const chosen = async (env, options) => {
    const { algorithm, reasons } = await chooseSettings({ env: { ...env, id: undefined }, options });
    const { memory, novelty } = algorithm.options;
    return [memory, novelty, reasons.flatMap(({ settings }) => settings).filter((key) => /memory|novelty/.test(key))];
  };
  expect(await chosen(builtInEnv('CartPole-v1'))).toEqual([undefined, undefined, []]);
  expect(await chosen(sign())).toEqual(['gru', undefined, ['memory']]);
  expect(await chosen(builtInEnv('MountainCar-v0'))).toEqual([undefined, 1, ['novelty']]);
  expect(await chosen(builtInEnv('MountainCar-v0'), { novelty: null })).toEqual([undefined, null, []]);
});

test('more work for each step gives a lower cap', async () => {
  const cap = async (options) => (await chooseSettings({ env: pointing([3, 4]), options })).steps;
  const usual = await cap({});
  expect(await cap({ hidden: [512, 512] })).toBeLessThan(usual / 2);
  expect(await cap({ epochs: 1 })).toBeGreaterThan(usual);
});
