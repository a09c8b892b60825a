import type { EnvDefinition, GameRules } from '@rl/envs';
import { gameSymmetries, type Symmetry } from '@rl/envs/internal';
import type { Positions } from '@rl/search/internal';
import type { NdArray, Rng, TypedArray } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { ObservedArrays } from '../../model/inputs/arrays.js';
import { BoardCells } from '../../model/inputs/board-cells.js';
import type { Inputs } from '../../model/inputs/settings.js';

/** The last search of each game, which takes seconds on a large board. A run asks twice. */
const found = new WeakMap<GameRules, { readonly boards: string; readonly symmetries: Symmetry[] }>();

/** The symmetries that a game states, or else those that its boards turn out to have. */
export function findSymmetries(game: EnvDefinition, inputs: Inputs | null): Symmetry[] {
  const arrays = new ObservedArrays(game.observation);
  const boards = Object.entries(inputs ?? {}).flatMap(([name, input]) => {
    if (input.as !== 'board') return [];
    const { height, width, arrays: layers } = BoardCells.named(name, input, arrays);
    // A path begins with the key of the view.
    return layers.map(({ path }) => ({ path: path.slice(1), height, width, channels: input.channels }));
  });
  const key = JSON.stringify(boards);
  const known = found.get(game.rules!);
  const symmetries = known?.boards === key ? known.symmetries : gameSymmetries(game, boards);
  found.set(game.rules!, { boards: key, symmetries });
  return symmetries;
}

/** Gives a function that turns or mirrors each row of a batch in place, by a symmetry that it draws, or by none. */
export function symmetricRows(game: EnvDefinition, inputs: Inputs | null, rng: Rng): (batch: Positions) => void {
  const symmetries = findSymmetries(game, inputs);
  const leaves = leafSpecs(game.rules!.observation);
  const held = new Float64Array(Math.max(game.rules!.moves, ...leaves.map(([, { size }]) => size)));
  const permute = (data: TypedArray, row: number, order: Int32Array): void => {
    const start = row * order.length;
    for (let i = 0; i < order.length; i++) held[i] = data[start + order[i]];
    for (let i = 0; i < order.length; i++) data[start + i] = held[i];
  };
  return ({ observation, policyTarget }) => {
    const views = leaves.map(([path]) => (entryAt(observation.view, path) as NdArray).data);
    for (let row = 0; symmetries.length > 0 && row < policyTarget.shape[0]; row++) {
      const symmetry = symmetries[rng.integer(symmetries.length + 1)];
      if (!symmetry) continue;
      views.forEach((data, i) => permute(data, row, symmetry.view[i]));
      permute(observation.actionMask.data, row, symmetry.moves);
      permute(policyTarget.data, row, symmetry.moves);
    }
  };
}
