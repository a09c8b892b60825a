import * as tf from '@tensorflow/tfjs-core';
import { withoutGradients, type TensorRng } from '@rl/runtime';
import { checkShapeIs, sameKind, type Distribution, type Draw } from './distribution.js';

/** Independent coin flips, with int32 values 0 and 1. It has no event axis: every result has the shape of `logits`. */
export class Bernoulli implements Distribution {
  /** @param logits - The log-odds of 1. */
  constructor(readonly logits: tf.Tensor) {}

  /** The probability of 1. */
  probs(): tf.Tensor {
    return tf.sigmoid(this.logits);
  }

  sample(rng: TensorRng): Draw {
    const value = withoutGradients(() => tf.cast(tf.less(rng.uniform(this.logits.shape), this.probs()), 'int32'));
    return { value, logProb: this.logProb(value) };
  }

  logProb(value: tf.Tensor): tf.Tensor {
    checkShapeIs('Bernoulli.logProb', 'the value', value, this.logits.shape);
    const [one, zero] = this.logProbs();
    return tf.where(
      withoutGradients(() => tf.greater(tf.cast(value, 'float32'), 0.5)),
      one,
      zero,
    );
  }

  entropy(): tf.Tensor {
    return tf.neg(this.expectation(this.logProbs()));
  }

  deterministicSample(): tf.Tensor {
    return withoutGradients(() => tf.cast(tf.greater(this.logits, 0), 'int32'));
  }

  kl(other: Distribution): tf.Tensor {
    const theirs = sameKind(Bernoulli, other);
    checkShapeIs('Bernoulli.kl', 'the other distribution', theirs.logits, this.logits.shape);
    const logProbs = theirs.logProbs();
    return this.expectation(this.logProbs().map((logProb, i) => tf.sub(logProb, logProbs[i])));
  }

  parameters(): Record<string, tf.Tensor> {
    return { logits: this.logits };
  }

  withParameters({ logits }: Readonly<Record<string, tf.Tensor>>): Bernoulli {
    return new Bernoulli(logits);
  }

  /** Of 1 and of 0. */
  private logProbs(): tf.Tensor[] {
    return [tf.neg(this.logits), this.logits].map((x) => tf.neg(tf.softplus(x)));
  }

  /** 1 − p would round to 0 for large logits, so both probabilities come from their logarithms. */
  private expectation(values: readonly tf.Tensor[]): tf.Tensor {
    return tf.addN(this.logProbs().map((logProb, i) => tf.mul(tf.exp(logProb), values[i])));
  }
}
