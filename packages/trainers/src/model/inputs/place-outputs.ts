import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, heUniform, mlp, orthogonal, type Network } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import type { Places } from './reader.js';

/** The width of the layer in which a place meets the features of the whole observation. */
const WIDTH = 16;

/**
 * One head for all cells of a board or slots of a list, so that what is learned of one action holds for all. It takes
 * `[places, row]`: `[...batch, count, size]`, and the whole observation's `[...batch, inputs]`. It gives `outputs` values:
 * an equal share for each action, after one more for a dueling head's value. The shares of other actions are 0.
 * If `outputs` is no such number, there is no head.
 */
export function placeOutputs(
  { count, size, kinds = 1, arrange = (values) => values }: Omit<Places, 'apply'>,
  { inputs, outputs, actions, rng }: Record<'inputs' | 'outputs' | 'actions', number> & { readonly rng: Rng },
): Network | undefined {
  const leading = [0, 1].find((extra) => outputs % (actions + extra) === 0);
  if (leading === undefined || actions < count * kinds) return undefined;
  const share = outputs / (actions + leading);
  const own = mlp({ inputs: size, hidden: [], outputs: WIDTH, initializer: heUniform(), rng });
  const whole = mlp({ inputs, hidden: [], outputs: WIDTH, rng });
  const last = mlp({
    inputs: WIDTH,
    hidden: [],
    outputs: kinds * share,
    initializer: orthogonal({ outputGain: 0.1 }),
    rng,
  });
  return defineNetwork({
    parts: { own, whole, last },
    apply(input) {
      const [places, row] = input as tf.Tensor[];
      const context = tf.reshape(whole.apply(row), [-1, 1, WIDTH]);
      const joined = tf.relu(tf.add(own.apply(tf.reshape(places, [-1, count, size])), context));
      const values = tf.reshape(arrange(last.apply(joined)), [-1, count * kinds * share]);
      const margins: [number, number] = [leading * share, (actions - count * kinds) * share];
      return tf.reshape(tf.pad(values, [[0, 0], margins]), row.shape.with(-1, outputs));
    },
  });
}
