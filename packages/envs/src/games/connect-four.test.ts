import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { connectFour } from './connect-four.js';

const { rules } = connectFour;
const rng = new Rng(0);
const view = (state, player) => [...rules.observe(state, player, new Int32Array(42))];

/** The state after some moves, given by their names, and what the last one led to. */
function after(names) {
  const state = rules.reset(rng);
  const results = [...names].map((name, ply) => rules.step(state, rules.moveNames.indexOf(name), ply % 2, rng));
  return { state, result: results.at(-1) };
}

/** The 69 lines of four cells. */
const LINES = Array.from({ length: 42 }, (_, cell) => [Math.floor(cell / 7), cell % 7]).flatMap(([row, column]) =>
  [
    [0, 1],
    [1, 0],
    [1, 1],
    [1, -1],
  ]
    .filter(([down, right]) => row + 3 * down < 6 && column + 3 * right >= 0 && column + 3 * right < 7)
    .map(([down, right]) => [0, 1, 2, 3].map((i) => 7 * (row + i * down) + column + i * right)),
);

test('every line wins with its fourth disc, whichever that is', () => {
  const orders = LINES.flatMap((line) => line.map((last) => [...line.filter((cell) => cell !== last).reverse(), last]));
  const results = orders.map((cells) => {
    const state = rules.reset(rng);
    let result;
    for (const cell of cells) {
      // The other player fills the cells below that are not in the line.
      for (let below = 35 + (cell % 7); below >= cell; below -= 7) {
        if (view(state, 0)[below] === 0) result = rules.step(state, cell % 7, cells.includes(below) ? 0 : 1, rng);
      }
    }
    return result;
  });
  expect(results).toEqual(new Array(4 * 69).fill('win'));
});

test('random games end just when the view has a line of four, until one fills the board', () => {
  const faults = [];
  let result;
  for (let game = 0; game < 5000 && result !== 'draw'; game++) {
    const state = rules.reset(rng);
    result = 'next';
    for (let ply = 0; result === 'next'; ply++) {
      const open = [0, 1, 2, 3, 4, 5, 6].filter((column) => rules.isLegal(state, column, ply % 2));
      result = rules.step(state, open[rng.integer(open.length)], ply % 2, rng);
      const cells = view(state, ply % 2);
      const hasFour = LINES.some((line) => line.every((cell) => cells[cell] === 1));
      if (result !== (hasFour ? 'win' : cells.includes(0) ? 'next' : 'draw')) faults.push(cells);
    }
  }
  expect([faults, result]).toEqual([[], 'draw']);
});

test('discs fall, each player sees its own as 1, and a full column is closed', () => {
  const { state } = after('1111117');
  const columnOf = (cells, column) => cells.filter((_, cell) => cell % 7 === column);
  expect([columnOf(view(state, 0), 0), columnOf(view(state, 1), 6)]).toEqual([
    [2, 1, 2, 1, 2, 1],
    [0, 0, 0, 0, 0, 2],
  ]);
  expect([0, 1].map((column) => rules.isLegal(state, column, 1))).toEqual([false, true]);
});

test('a copy goes its own way', () => {
  const { state } = after('121212');
  expect(rules.step(rules.copy(state), 0, 0, rng)).toBe('win');
  expect(state).toEqual(after('121212').state);
});

test('is described from the top down', () => {
  expect(rules.describe(after('445').state, 1).split('\n').slice(3)).toEqual([
    '. . . . . . .',
    '. . . O . . .',
    '. . . X X . .',
    '1 2 3 4 5 6 7',
    'You are O.',
  ]);
});
