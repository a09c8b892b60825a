import * as tf from '@tensorflow/tfjs-core';
import { asActor, asEnsemble } from '@rl/nn';
import { stopGradient, withFrozenVariables, withoutGradients, type TensorRng } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { distanceBetween } from '../blocks/distance.js';
import { usualTargetEntropy } from '../blocks/entropy.js';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';
import {
  largestError,
  nextObservation,
  TRANSITION_KEYS,
  transitionTarget,
  type TransitionBatch,
} from '../blocks/transitions.js';
import { softValue } from '../temperature.js';
import { SAC_OPTIONS, type SacLossOptions, type SoftResult } from './sac.js';

/** Options of {@link redqLoss}. */
export interface RedqLossOptions extends SacLossOptions {
  /** How many target critics each update draws. More is more pessimistic. Default 2. */
  readonly subsetSize?: number;
}

const OPTIONS = { ...SAC_OPTIONS, subsetSize: option(schema.count, 2) };

const average = (values: readonly tf.Tensor[]): tf.Tensor => tf.div(tf.addN([...values]), values.length);

/** The minimum over a random subset: the members whose uniform draws are the lowest, the earlier first on a tie. */
function minimumOfSubset(values: readonly tf.Tensor[], size: number, rng: TensorRng): tf.Tensor {
  const draws = rng.uniform([values.length]);
  const order = tf.range(0, values.length);
  const mine = tf.expandDims(draws, 1);
  const myPlace = tf.expandDims(order, 1);
  const before = tf.logicalOr(tf.less(draws, mine), tf.logicalAnd(tf.equal(draws, mine), tf.less(order, myPlace)));
  const chosen = tf.less(tf.sum(tf.cast(before, 'float32'), 1), size);
  const stacked = tf.concat([...values], -1);
  return tf.min(tf.where(chosen, stacked, tf.fill(stacked.shape, Infinity)), -1, true);
}

/**
 * Randomised ensembled double Q-learning. Chen et al. 2021, algorithm 1.
 *
 * As SAC, but y takes the minimum over a random subset of the target critics, the actor maximises the mean of all the
 * critics, and their term is a mean instead of a sum. With m the mean of ℓ and ℓ′, temperature = −α·(m + H).
 * tdError = maxᵢ (Qᵢ(s, a) − y)².
 */
export function redqLoss(options: RedqLossOptions): Loss<TransitionBatch, SoftResult> {
  const { temperature, targetEntropy, subsetSize, gamma, distance } = parseOptions('redqLoss', OPTIONS, options);
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const targetCritics = asEnsemble(options.targetCritics);
  if (subsetSize > targetCritics.size) {
    throw new UsageError(`redqLoss: subsetSize is ${subsetSize}, but there are only ${targetCritics.size} critics.`);
  }
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss('redqLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next } = batch;
    const mode = { training: true, valid: batch.valid };
    const alpha = temperature.alpha();

    const policy = actor.apply(observation, mode);
    const sample = policy.sample(rng);
    const logProb = perStep(sample.logProb);
    checkSameShape({ action, "the actor's action": sample.value });
    const sampleValue = average(withFrozenVariables(() => critics.apply([observation, sample.value])));
    const actorLoss = tf.neg(weightedMean(batch, softValue(sampleValue, logProb, alpha)));

    const nextSample = withoutGradients(() => actor.apply(nextObservation(batch)).sample(rng));
    const nextLogProb = perStep(nextSample.logProb);
    const values = critics.apply([observation, action], mode);
    const target = withoutGradients(() => {
      const nextValue = minimumOfSubset(targetCritics.apply([next.observation, nextSample.value]), subsetSize, rng);
      return transitionTarget(batch, softValue(nextValue, nextLogProb, alpha), gamma);
    });
    const summedError = weightedMean(batch, tf.addN(values.map((value) => distanceBetween(value, target, distance))));

    const entropy = tf.neg(validMean(batch, average([stopGradient(logProb), nextLogProb])));
    const wanted = targetEntropy ?? usualTargetEntropy(policy, sample);
    const surplus = tf.sub(entropy, typeof wanted === 'number' ? wanted : validMean(batch, wanted));
    const temperatureLoss = tf.mul(tf.exp(temperature.logAlpha()), surplus);

    return {
      losses: { actor: actorLoss, critic: tf.div(summedError, values.length), temperature: temperatureLoss },
      metrics: { alpha, entropy },
      tdError: tf.square(largestError(values, target)),
    };
  });
}
