import { drawLegal, maskIn } from '@rl/envs/internal';
import { composite, KEYS, Rng, UsageError, type Infer, type NdArray, type Spec } from '@rl/tensor';
import { entryAt, isSpec, leafSpecs } from '@rl/tensor/internal';
import type { Policy } from './policy.js';

/**
 * A policy that samples the action spec: uniformly, wherever its bounds are finite. Of the observation it reads only an
 * `actionMask`, which a categorical action obeys.
 */
export function randomPolicy<A extends Spec>(action: A): Policy<Spec, { readonly action: Infer<A> }> {
  if (!isSpec(action)) throw new UsageError('randomPolicy: give the spec of the action, such as env.action.');
  const leaves = leafSpecs(action, [KEYS.action]).map(([path, spec]) => ({ path, spec }));
  const choices = action.kind === 'categorical' ? action.count : 0;
  const rng = new Rng(0);
  return {
    output: composite({ action }),
    act({ key, observation }, output) {
      const mask = choices > 0 ? maskIn(observation) : undefined;
      for (let row = 0; row < key.shape[0]; row++) {
        rng.rekey(key.data[2 * row], key.data[2 * row + 1]);
        for (let i = 0; i < leaves.length; i++) {
          const { path, spec } = leaves[i];
          const { data } = entryAt(output, path) as NdArray;
          if (mask) data[row] = drawLegal(mask, row, choices, rng);
          else spec.sampleInto(rng, data as never, row);
        }
      }
    },
  };
}
