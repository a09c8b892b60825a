import { describe, expect, test } from '@jest/globals';
import { binary, bounded, composite, unbounded } from '@rl/tensor';
import { asCodes, codes, field, filled, inputsOf, noise, painted, pixels, switches } from '../../testing/layouts.js';

const inputOf = async (env) => Object.values(await inputsOf(env))[0];
const entry = (array, index) => ({ array: `observation.${array}`, index });
const drawn = (spec, draw) => noise(spec, filled(spec.size, draw));
const WIDE = { width: 9, height: 5 };
const FRACTIONS = { low: 0, high: 1 };

describe('the player of a board', () => {
  const walker = (high, marks) => field(codes([4, 5], high), (state) => painted(marks(state)));

  test.each([
    [
      'changes its code when an enemy does',
      walker(4, ({ player, rock, goal }) => [
        [rock, 1 + Number(goal[0] === 0)],
        [player, 3 + Number(goal[0] === 0)],
      ]),
      { channel: 0, codes: [3, 4] },
    ],
    [
      'may take a code that random play has not shown',
      walker(3, ({ player, goal }) => [
        [goal, 1],
        [player, 2],
      ]),
      { channel: 0, codes: [2], otherwise: [3] },
    ],
    [
      'has a channel for each direction',
      field(binary({ shape: [2, 4, 5] }), ({ player, facing }) =>
        [0, 1].flatMap((i) => painted([[player, Number(facing % 2 === i)]])),
      ),
      { anyOf: [0, 1].map((channel) => ({ channel, codes: [1] })) },
    ],
    [
      'has the highest of some values that others hold too',
      walker(5, ({ player, rock, goal }) =>
        [
          [rock, 1 + goal[0]],
          [player, Math.min(2 + goal[0], 5)],
        ].slice(goal[0] === 4 ? 1 : 0),
      ),
      { highestOf: 0 },
    ],
    [
      'is the gap among tiles',
      field(
        codes([4, 4], 15),
        ({ player: [x, y] }) => Array.from({ length: 16 }, (_, i) => (i === 4 * y + x ? 0 : i || 4 * y + x)),
        { width: 4 },
      ),
      { channel: 0, codes: [0] },
    ],
    [
      'is not something that grows',
      walker(1, ({ player, goal, rock }) => [
        [player, 1],
        [goal, Number(rock.join() === '0,0')],
      ]),
      undefined,
    ],
    [
      'is not the goal in a view that is centred already',
      field(codes([7, 9], 2), ({ player: [x, y], goal }) =>
        painted(
          [
            [[goal[0] - x + 4, goal[1] - y + 3], 1],
            [[4, 3], 2],
          ],
          { width: 9, height: 7 },
        ),
      ),
      undefined,
    ],
  ])('%s', async (_, env, wanted) => {
    const { as, player } = await inputOf(env);
    expect([as, player]).toEqual(['board', wanted]);
  });

  const beside = async (spec, numbers) => {
    const observation = composite({ at: spec, map: codes([4, 5], 1) });
    const env = field(observation, (state) => ({ at: numbers(state), map: painted([[state.goal, 1]]) }));
    return (await inputOf(env)).player;
  };

  test('stands beside it in pixels', async () => {
    const scale = { start: 20.5, unit: 40 };
    expect(await beside(unbounded({ shape: [2] }), ({ player }) => pixels(player))).toEqual({
      row: { ...entry('at', 1), ...scale },
      column: { ...entry('at', 0), ...scale },
    });
  });

  test('is not the direction that it faces', async () => {
    expect(await beside(codes([3], 4), ({ player, facing }) => [...player, facing])).toEqual({
      row: entry('at', 1),
      column: entry('at', 0),
    });
  });
});

test.each([
  ['one axis that is no square', field(codes([45], 3), (state) => asCodes(state, WIDE), WIDE), { shape: [5, 9] }],
  [
    'one axis that only could be a square',
    field(codes([144], 3), (state) => asCodes(state, { width: 16, height: 9 }), { width: 16, height: 9 }),
    { shape: [9, 16] },
  ],
  ['one axis that may be counters', drawn(codes([16], 99), (rng) => rng.integer(4)), { shape: [4, 4], numbers: true }],
  [
    'scaled codes, of which random play shows a few',
    drawn(bounded({ shape: [4, 4], ...FRACTIONS }), (rng) => [0, 0, 0.25, 0.5][rng.integer(4)]),
    { codes: [[0, 0.25, 0.5, 0.75, 1]] },
  ],
  [
    'codes with a gap',
    drawn(codes([4, 4], 99), (rng) => [0, 0, 1, 2, 9][rng.integer(5)]),
    { codes: [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]] },
  ],
  ['a square whose edges differ', drawn(codes([3, 3], 9), (rng, i) => i + rng.integer(2)), {}],
  [
    'too many codes for its channels',
    drawn(codes([4, 4, 8], 20), (rng) => rng.integer(3)),
    { codes: Array(8).fill([]) },
  ],
  [
    'actions by columns',
    switches(1, (a) => (a % 4) * 6 + (a >> 2)),
    { actions: { kinds: 1, order: ['column', 'row', 'kind'] } },
  ],
  [
    'two actions for each cell',
    switches(2, (a) => a >> 1),
    { actions: { kinds: 2, order: ['row', 'column', 'kind'] } },
  ],
  ['two boards of actions', switches(2, (a) => a % 24), { actions: { kinds: 2, order: ['kind', 'row', 'column'] } }],
])('a board with %s', async (_, env, wanted) => {
  expect(await inputOf(env)).toMatchObject({ as: 'board', ...wanted });
});

test('twice as many actions as cells may be chance', async () => {
  expect((await inputOf(switches(2, () => 0))).actions).toBeUndefined();
});

describe('a list', () => {
  const things = (shape, rows, player = (state) => pixels(state.player)) =>
    field(composite({ player: unbounded({ shape: [2] }), things: unbounded({ shape }) }), (state) => ({
      player: player(state),
      things: Object.assign(Array(shape[0] * shape[1]).fill(0), rows(state).flat()),
    }));
  const FOUND = { as: 'list', position: [0, 1], player: [0, 1].map((i) => entry('player', i)) };
  const NONE = [-99, -99, 0];

  test.each([
    [
      'padded with a row',
      things([3, 3], ({ goal }) => [[...pixels(goal), 1], NONE, NONE]),
      { ...FOUND, padding: NONE },
    ],
    [
      'with gaps',
      things([3, 2], ({ goal, rock }) => (rock[0] % 2 ? [pixels(goal)] : [0, 0, pixels(goal)])),
      { ...FOUND, padding: 0 },
    ],
    [
      'as long as it is wide',
      things([8, 8], ({ goal, rock }) => [
        ...pixels(goal),
        ...Array.from({ length: 6 }, (_, i) => (rock[0] + 1) / (rock[1] + i + 1)),
      ]),
      { ...FOUND, padding: 0 },
    ],
    ['that random play never fills', things([8, 3], () => []), { as: 'list', padding: 0, ordered: true }],
  ])('%s', async (_, env, wanted) => {
    expect(await inputOf(env)).toEqual(wanted);
  });

  test('starts with the player, whatever numbers stand beside it', async () => {
    const env = things(
      [3, 2],
      ({ player, goal }) => [pixels(player), pixels(goal)],
      ({ rock }) => rock,
    );
    expect((await inputOf(env)).player).toEqual([0, 1].map((i) => entry('things', i)));
  });

  test.each([
    [
      'lanes',
      things(
        [4, 2],
        ({ goal }) => [Array(2 * goal[1]).fill(0), pixels(goal)[0], 7],
        ({ player }) => [pixels(player)[0], player[1]],
      ),
    ],
    [
      'cards',
      noise(codes([6, 2], 13), (rng) => filled(12, (_, i) => (i < 6 ? 1 + rng.integer(i % 2 ? 2 : 13) : 0))(rng)),
    ],
  ])('of %s keeps its order', async (_, env) => {
    expect(await inputOf(env)).toMatchObject({ as: 'list', padding: 0, ordered: true });
  });
});

test.each([
  ['a large picture of fractions', drawn(bounded({ shape: [65, 8, 1], ...FRACTIONS }), (rng) => rng.integer(3) / 2)],
  [
    'a table of unlike quantities',
    drawn(unbounded({ shape: [5, 17] }), (rng, i) => rng.uniform() * (i % 17 ? 1 : 100)),
  ],
  ['a vector with unlike bounds', drawn(codes([16], [...Array(15).fill(1), 9]), (rng) => rng.integer(2))],
  ['a vector of flags that is no square', drawn(binary({ shape: [48] }), (rng) => rng.integer(2))],
])('%s stays plain numbers', async (_, env) => {
  expect(await inputsOf(env)).toEqual({});
});
