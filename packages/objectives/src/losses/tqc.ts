import * as tf from '@tensorflow/tfjs-core';
import { asActor, asEnsemble } from '@rl/nn';
import { stopGradient, withFrozenVariables, withoutGradients } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { temperatureLoss, usualTargetEntropy } from '../blocks/entropy.js';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { quantileDistance, quantileLevels, quantileTargets } from '../blocks/quantiles.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';
import { largestError, nextObservation, TRANSITION_KEYS, type TransitionBatch } from '../blocks/transitions.js';
import { softValue } from '../temperature.js';
import { SAC_OPTIONS, type SacLossOptions, type SoftResult } from './sac.js';

/** Options of {@link tqcLoss}. Each critic reads `[observation, action]`, and gives `[batch, quantiles]`. */
export interface TqcLossOptions extends Omit<SacLossOptions, 'distance'> {
  /** How many of the highest quantiles the target leaves out, for each critic. More is more pessimistic. Default 2. */
  readonly droppedQuantiles?: number;
}

const { distance: _unused, ...SOFT_OPTIONS } = SAC_OPTIONS;
const OPTIONS = { ...SOFT_OPTIONS, droppedQuantiles: option(schema.countOrZero, 2) };

const rowMean = (x: tf.Tensor): tf.Tensor => tf.mean(x, -1, true);

/**
 * The `count` lowest of each row, in rising order. A value's place is the number of those that come before it. Unlike
 * the steps of a sort, no comparison waits for another, which suits vectors and GPUs.
 */
function lowest(values: tf.Tensor, count: number): tf.Tensor {
  const order = tf.range(0, values.shape[1]!);
  const own = tf.expandDims(values, 1);
  const other = tf.expandDims(values, 2);
  const isBefore = tf.where(tf.less(tf.expandDims(order, 1), order), tf.lessEqual(other, own), tf.less(other, own));
  const places = tf.sum(tf.cast(isBefore, 'float32'), 1);
  return tf.sum(tf.where(tf.equal(tf.expandDims(places, 2), tf.range(0, count)), other, 0), 1);
}

/**
 * Truncated quantile critics. Kuznetsov et al. 2020, algorithm 1.
 *
 * As SAC, but each critic predicts quantiles θ of the return. Those of all target critics at (s′, ã′) are pooled, the
 * highest are dropped, and each z that is left gives a target y = r + γ·(z − α·ℓ′). critic = E[quantileDistance(θ, y)] as
 * a mean over the critics, actor = E[α·ℓ − mean θ(s, ã)], and tdError = maxᵢ |mean θᵢ(s, a) − mean y|.
 */
export function tqcLoss(options: TqcLossOptions): Loss<TransitionBatch, SoftResult> {
  const { temperature, targetEntropy, droppedQuantiles, gamma } = parseOptions('tqcLoss', OPTIONS, options);
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const targetCritics = asEnsemble(options.targetCritics);
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss('tqcLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next } = batch;
    const mode = { training: true, valid: batch.valid };
    const alpha = temperature.alpha();

    const policy = actor.apply(observation, mode);
    const sample = policy.sample(rng);
    const logProb = perStep(sample.logProb);
    checkSameShape({ action, "the actor's action": sample.value });
    const sampleReturns = withFrozenVariables(() => critics.apply([observation, sample.value]));
    const sampleValue = tf.div(tf.addN(sampleReturns.map(rowMean)), critics.size);
    const actorLoss = tf.neg(weightedMean(batch, softValue(sampleValue, logProb, alpha)));

    const quantiles = critics.apply([observation, action], mode);
    const count = quantiles[0].shape.at(-1)!;
    if (droppedQuantiles >= count)
      throw new UsageError(`droppedQuantiles is ${droppedQuantiles}, but a critic gives only ${count}. Drop fewer.`);
    const targets = withoutGradients(() => {
      const nextSample = actor.apply(nextObservation(batch)).sample(rng);
      const pooled = tf.concat(targetCritics.apply([next.observation, nextSample.value]), -1);
      const kept = lowest(pooled, (count - droppedQuantiles) * targetCritics.size);
      return quantileTargets(batch, tf.sub(kept, tf.mul(alpha, perStep(nextSample.logProb))), gamma);
    });
    const levels = tf.tile(quantileLevels(count), [critics.size]);
    const criticLoss = weightedMean(batch, quantileDistance(tf.concat(quantiles, -1), levels, targets));

    const wanted = targetEntropy ?? usualTargetEntropy(policy, sample);
    return {
      losses: {
        actor: actorLoss,
        critic: criticLoss,
        temperature: temperatureLoss(batch, temperature, logProb, wanted),
      },
      metrics: { alpha, entropy: tf.neg(validMean(batch, stopGradient(logProb))) },
      tdError: largestError(quantiles.map(rowMean), rowMean(targets)),
    };
  });
}
