import * as tf from '@tensorflow/tfjs-core';
import { guardFinite, scan, withGradients } from '@rl/runtime';
import { option, parseOptions, schema, UsageError, type Schedule } from '@rl/tensor';
import { tensorAt } from '../schedules.js';
import { advance, counter, defineModule, newVariable, type Parts } from '../variables.js';
import type { Gradients } from './clipping.js';
import { trainableVariables, type Evaluation, type Optimizer } from './optimizer.js';

/** Options of {@link trustRegion}. */
export interface TrustRegionOptions {
  /** δ, the most that the metric `kl` may be after a step. A schedule counts this optimizer's steps. Default 0.01. */
  readonly maxKl?: number | Schedule;
  /** Added to the diagonal of the Fisher matrix, which is singular by itself. Default 0.1. */
  readonly damping?: number;
  /** The iterations of conjugate gradients. Default 10. */
  readonly iterations?: number;
  /** The lengths of step that the line search tries. Default 10. */
  readonly trials?: number;
  /** Each of those lengths as a share of the one before. Default 0.8. */
  readonly shrink?: number;
}

const OPTIONS = {
  maxKl: option(schema.schedule({ min: 0 }), 0.01),
  damping: option(schema.nonNegative, 0.1),
  iterations: option(schema.count, 10),
  trials: option(schema.count, 10),
  shrink: option(schema.number({ above: 0, below: 1 }), 0.8),
};

/** A squared residual below this share of the first is rounding. */
const CONVERGED = 1e-12;

const dot = (a: tf.Tensor, b: tf.Tensor): tf.Tensor => tf.sum(tf.mul(a, b));

/** a / b, or 0 unless `isSafe`. */
const ratioIf = (isSafe: tf.Tensor, a: tf.Tensor, b: tf.Tensor): tf.Tensor => tf.where(isSafe, tf.div(a, b), 0);

/** Approaches the x with A·x = b from 0, given the product with a symmetric A. `curvature` is xᵀ·A·x. */
function conjugateGradients(
  times: (v: tf.Tensor) => tf.Tensor,
  b: tf.Tensor,
  iterations: number,
): Record<'x' | 'curvature', tf.Tensor> {
  const floor = tf.mul(dot(b, b), CONVERGED);
  const { carry } = scan(
    ({ x, residual, direction }) => {
      const product = times(direction);
      const error = dot(residual, residual);
      const curvature = dot(direction, product);
      guardFinite(curvature, 'The curvature of the KL divergence');
      const goesOn = tf.logicalAnd(tf.greater(error, floor), tf.greater(curvature, 0));
      const length = ratioIf(goesOn, error, curvature);
      const rest = tf.sub(residual, tf.mul(length, product));
      const next = tf.add(rest, tf.mul(ratioIf(goesOn, dot(rest, rest), error), direction));
      return { carry: { x: tf.add(x, tf.mul(length, direction)), residual: rest, direction: next } };
    },
    { x: tf.zeros(b.shape), residual: b, direction: b },
    tf.zeros([iterations]),
  );
  // A·x is b less the residual, which saves one more product.
  return { x: carry.x, curvature: dot(carry.x, tf.sub(b, carry.residual)) };
}

function divergence({ metrics }: Evaluation): tf.Tensor {
  if (metrics.kl) return metrics.kl;
  throw new UsageError('trustRegion: the loss must give the metric kl, the mean divergence from the old policy.');
}

/**
 * Natural gradient descent within a trust region. Schulman et al. 2015, appendix C.
 *
 * The loss must give the metric `kl`, with its gradient: the mean divergence from the policy that the step starts at.
 * Its Hessian is the Fisher matrix F. Conjugate gradients solve (F + damping·I)·x = gradient, and the full step is
 * −x·√(2δ / xᵀ(F + damping·I)x). The longest trial that lowers the loss with `kl` ≤ δ is taken, or else none. The
 * variables `kl` and `stepShare` then hold that trial's divergence and its share of the full step, or 0.
 */
export function trustRegion(parts: Parts, options: TrustRegionOptions = {}): Optimizer {
  const { maxKl, damping, iterations, trials, shrink } = parseOptions('trustRegion', OPTIONS, options);
  const trains = trainableVariables('trustRegion', parts).map(([, variable]) => variable);
  const steps = counter();
  const [kl, stepShare] = [0, 0].map((value) => newVariable(() => tf.scalar(value), false));

  const joined = (tensors: readonly tf.Tensor[]): tf.Tensor => tf.concat(tensors.map((x) => tf.reshape(x, [-1])));
  const asVector = (gradients: Gradients): tf.Tensor =>
    joined(trains.map(({ name, shape }) => gradients[name] ?? tf.zeros(shape)));
  const gradientOf = (scalar: () => tf.Tensor): tf.Tensor =>
    asVector(withGradients(scalar, (value) => value, trains).gradients);
  const assign = (weights: tf.Tensor): void => {
    const sizes = trains.map(({ size }) => size);
    tf.split(weights, sizes).forEach((piece, i) => trains[i].assign(tf.reshape(piece, trains[i].shape)));
  };

  const step: Optimizer['step'] = (gradients, evaluate) => {
    if (!evaluate) throw new UsageError('trustRegion: give step a function that evaluates the loss, as learner does.');
    const gradient = asVector(gradients);
    const norm = tf.sqrt(dot(gradient, gradient));
    guardFinite(norm, `The gradient of ${Object.keys(parts).join(', ')}`);

    const klGradient = (): tf.Tensor => gradientOf(() => divergence(evaluate()));
    const timesFisher = (v: tf.Tensor): tf.Tensor =>
      tf.add(
        gradientOf(() => dot(klGradient(), v)),
        tf.mul(v, damping),
      );
    const { x, curvature } = conjugateGradients(timesFisher, gradient, iterations);
    const limit = tensorAt(maxKl, steps);
    const fullStep = tf.mul(x, tf.sqrt(ratioIf(tf.greater(curvature, 0), tf.mul(limit, 2), curvature)));

    // Compiled code cannot leave a loop early, so all trials are made, the longest last.
    const start = joined(trains.map((variable) => tf.clone(variable)));
    const before = evaluate().loss;
    const moveBy = (share: tf.Tensor): void => assign(tf.sub(start, tf.mul(share, fullStep)));
    const { carry: taken } = scan(
      (best, share) => {
        moveBy(share);
        const after = evaluate();
        const isGood = tf.logicalAnd(tf.less(after.loss, before), tf.lessEqual(divergence(after), limit));
        return {
          carry: { share: tf.where(isGood, share, best.share), kl: tf.where(isGood, divergence(after), best.kl) },
        };
      },
      { share: tf.zeros([]), kl: tf.zeros([]) },
      tf.tensor1d(Array.from({ length: trials }, (_, i) => shrink ** (trials - 1 - i))),
    );
    moveBy(taken.share);
    kl.assign(taken.kl);
    stepShare.assign(taken.share);
    advance(steps);
    return norm;
  };

  return {
    ...defineModule('trustRegion', { steps, kl, stepShare }),
    trains,
    step: (gradients, evaluate) => tf.tidy(() => step(gradients, evaluate)),
  };
}
