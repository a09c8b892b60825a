import type { LoadedProgram, Program } from '@rl/compiler';
import { blankInputs, graphOf } from '@rl/compiler/internal';
import { observationWriter } from '@rl/envs/internal';
import { KEYS, Rng, zeros, type Fields, type NdArray, type Spec } from '@rl/tensor';
import { treeFrom } from '@rl/tensor/internal';
import type { Actor } from './acting-player.js';

/** Does with a policy's program what `createPolicy` does in its export. The actors share one loaded program. */
export function programActors(
  program: Program,
  loaded: LoadedProgram,
  { view: viewSpec, moves }: { readonly view: Spec; readonly moves: number },
): (options: { readonly seed: number }) => Actor {
  const blanks = blankInputs(graphOf(program));
  const view = viewSpec.zeros([1]);
  const actionMask = zeros([1, moves], 'bool');
  const writer = observationWriter(viewSpec, view, [KEYS.observation, 'view']);
  const key = zeros([1, 2], 'int32');
  const input = {
    ...treeFrom(blanks.map((array, i) => [program.inputs[i], array])),
    observation: { view, actionMask },
  };
  return ({ seed }) => {
    const rng = new Rng(seed);
    const isFirst = zeros([1, 1], 'bool');
    let memory: Fields = {};
    const reset = (): void => {
      isFirst.data[0] = 1;
      memory = {};
    };
    const act: Actor['act'] = (observation) => {
      writer.write(observation.view, 0);
      actionMask.data.set(observation.actionMask);
      key.data.set([rng.bits(), rng.bits()]);
      const { action, recurrentState } = loaded.run({ ...input, ...memory, isFirst, key });
      isFirst.data[0] = 0;
      if (recurrentState) memory = { recurrentState };
      return (action as NdArray).data[0];
    };
    reset();
    return { act, reset };
  };
}
