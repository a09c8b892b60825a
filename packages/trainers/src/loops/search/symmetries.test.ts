import { expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { positionSpec } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { symmetricRows } from './symmetries.js';

const marked = (data, start, length) => [...data.subarray(start, start + length)].flatMap((x, i) => (x ? i : []));

test('the view, the mask and the policy of a row are turned alike, in each of the ways', () => {
  const game = builtInEnv('TicTacToe-v0');
  const rows = 64;
  const batch = positionSpec(game.rules.observation, 9, 2).zeros([rows]);
  const { observation, policyTarget } = batch;
  // The player has a corner, the other has the edge beside it, and the search wants the corner beyond that.
  for (let row = 0; row < rows; row++) {
    observation.view.data[18 * row] = observation.view.data[18 * row + 9 + 1] = 1;
    observation.actionMask.data.fill(1, 9 * row + 2, 9 * row + 9);
    policyTarget.data[9 * row + 2] = 1;
  }
  symmetricRows(game, {}, new Rng(0))(batch);

  const lines = Array.from({ length: rows }, (_, row) => {
    const taken = [0, 9].flatMap((plane) => marked(observation.view.data, 18 * row + plane, 9));
    const free = [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((cell) => !taken.includes(cell));
    expect(marked(observation.actionMask.data, 9 * row, 9)).toEqual(free);
    return [...taken, ...marked(policyTarget.data, 9 * row, 9)].join('');
  });
  expect([...new Set(lines)].sort()).toEqual(['012', '036', '210', '258', '630', '678', '852', '876']);
});
