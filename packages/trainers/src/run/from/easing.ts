import * as tf from '@tensorflow/tfjs-core';
import type { Program } from '@rl/compiler';
import { newVariable } from '@rl/nn';
import { compile } from '@rl/runtime';
import { zeros } from '@rl/tensor';
import type { Loop } from '../../loops/loop.js';
import type { PartRegistry } from '../../model/registry.js';

/** Takes back a part of what some variables have moved since the last call. */
function damper(variables: readonly tf.Variable[]): { keep(share: number): void; close(): void } {
  const anchors = variables.map((variable) => newVariable(() => tf.clone(variable), false));
  const blend = compile((share: tf.Tensor) => {
    variables.forEach((variable, i) => {
      const kept = tf.add(anchors[i], tf.mul(share, tf.sub(variable, anchors[i])));
      variable.assign(kept);
      anchors[i].assign(kept);
    });
    return share;
  });
  const share = zeros([]);
  return {
    keep(value) {
      share.data[0] = value;
      blend(share);
    },
    close() {
      blend.close();
      tf.dispose(anchors);
    },
  };
}

/**
 * Protects a policy that was learned elsewhere from a critic and optimizers that are new. For `holdSteps` after the
 * warm-up, each round's change to the policy is taken back; over as many again, more and more of it is kept. Between two
 * rounds there is nothing to save.
 */
export function easedIn(
  loop: Loop,
  parts: PartRegistry,
  policy: () => Program,
  { holdSteps, warmupSteps }: { readonly holdSteps: number; readonly warmupSteps: number },
): Loop {
  let damping: ReturnType<typeof damper> | undefined;
  const keptShare = (): number => Math.max((loop.steps() - warmupSteps) / holdSteps - 1, 0);
  const afterRound = (): void => void (keptShare() < 1 && damping!.keep(keptShare()));
  return {
    ...loop,
    async start(signal) {
      await loop.start?.(signal);
      if (keptShare() >= 1) return;
      const { variables } = parts;
      const trained = policy().weights.flatMap(({ name }) => (variables[name]?.trainable ? variables[name] : []));
      damping = parts.keep('easing', damper(trained));
    },
    round() {
      const waiting = loop.round();
      return waiting ? waiting.then(afterRound) : afterRound();
    },
  };
}
