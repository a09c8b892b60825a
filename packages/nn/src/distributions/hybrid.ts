import * as tf from '@tensorflow/tfjs-core';
import { stopGradient, withoutGradients, type TensorRng } from '@rl/runtime';
import { narrow } from '../batch-axes.js';
import { greedy, type Categorical } from './categorical.js';
import { sameKind, type Distribution, type Draw } from './distribution.js';

/** `value`, with the gradient of `carrier`. */
const withGradientOf = (value: tf.Tensor, carrier: tf.Tensor): tf.Tensor =>
  tf.add(stopGradient(value), tf.sub(carrier, stopGradient(carrier)));

/**
 * A discrete choice, and continuous amounts that are independent of it. A value is one float32 row: the amounts, and
 * then the choice as a one-hot vector.
 *
 * The choice of a draw has the gradient of its mean, the probabilities, and its log-probability has that of minus the
 * entropy. So a critic that is linear in the one-hot vector gives an actor the gradient of its expected value.
 */
export class Hybrid implements Distribution {
  /** @param amounts - Left out if the action is only a choice. */
  constructor(
    readonly choice: Categorical,
    readonly amounts?: Distribution,
  ) {}

  sample(rng: TensorRng): Draw {
    const chosen = withoutGradients(() => ({ ...this.choice.sample(rng) }));
    const oneHot = withGradientOf(this.oneHot(chosen.value), this.choice.probs());
    const logProb = withGradientOf(chosen.logProb, tf.neg(this.choice.entropy()));
    const drawn = this.amounts?.sample(rng);
    if (!drawn) return { value: oneHot, logProb };
    return { value: tf.concat([drawn.value, oneHot], -1), logProb: tf.add(drawn.logProb, logProb) };
  }

  logProb(value: tf.Tensor): tf.Tensor {
    const axis = value.rank - 1;
    const size = value.shape[axis] - this.choice.logProbs.shape.at(-1)!;
    const chosen = this.choice.logProb(greedy(narrow(value, axis, size)));
    return this.amounts ? tf.add(chosen, this.amounts.logProb(narrow(value, axis, 0, size))) : chosen;
  }

  entropy(rng?: TensorRng): tf.Tensor {
    return tf.add(this.choice.entropy(), this.amounts?.entropy(rng) ?? 0);
  }

  deterministicSample(): tf.Tensor {
    const oneHot = this.oneHot(this.choice.deterministicSample());
    return this.amounts ? tf.concat([this.amounts.deterministicSample(), oneHot], -1) : oneHot;
  }

  kl(other: Distribution): tf.Tensor {
    const { choice, amounts } = sameKind(Hybrid, other);
    return tf.add(this.choice.kl(choice), this.amounts?.kl(amounts!) ?? 0);
  }

  parameters(): Record<string, tf.Tensor> {
    return { ...this.choice.parameters(), ...this.amounts?.parameters() };
  }

  withParameters(parameters: Readonly<Record<string, tf.Tensor>>): Hybrid {
    return new Hybrid(this.choice.withParameters(parameters), this.amounts?.withParameters(parameters));
  }

  private oneHot(index: tf.Tensor): tf.Tensor {
    const all = tf.range(0, this.choice.logProbs.shape.at(-1)!, 1, 'int32');
    return withoutGradients(() => tf.cast(tf.equal(tf.expandDims(index, -1), all), 'float32'));
  }
}
