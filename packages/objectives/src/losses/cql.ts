import * as tf from '@tensorflow/tfjs-core';
import type { Bounds } from '@rl/nn';
import { Box, logSumExp, mapTensors, UNIT_BOUNDS } from '@rl/nn/internal';
import { clamp, stopGradient, withoutGradients, type Tensors } from '@rl/runtime';
import { checkChoice, checkCount, checkNumber, checkOptions } from '@rl/tensor/internal';
import { perStep } from '../shapes.js';
import type { Temperature } from '../temperature.js';
import { defineLoss, type Loss } from './loss.js';
import { meanOver } from './reduction.js';
import type { SacLossOptions } from './sac.js';
import { SOFT_OPTIONS, SoftParts, type SoftResult } from './soft.js';
import { asEnsemble, smallest, TRANSITION_KEYS, type TransitionBatch } from './transitions.js';

const BACKUPS = ['sampled', 'soft', 'max'] as const;
const MAX_MULTIPLIER = 1e6;

/** Options of {@link cqlLoss}. */
export interface CqlLossOptions extends SacLossOptions {
  /** The range of the uniform actions. Default −1 to 1. */
  readonly bounds?: Bounds;
  /** N, the actions that each of the three sources gives for each row. Default 10. */
  readonly samples?: number;
  /** The weight of the penalty. Higher stays closer to the data. Default 1. */
  readonly penaltyWeight?: number;
  /** T. The lower it is, the closer the penalty's log-sum-exp is to a maximum. Default 1. */
  readonly penaltyTemperature?: number;
  /**
   * The next value: minᵢ Qᵢ⁻ at one action of the actor (`sampled`, the default), the same less α·ℓ′ as in SAC (`soft`),
   * or minᵢ of the best of N actions (`max`).
   */
  readonly backup?: 'sampled' | 'soft' | 'max';
  /** Weighs the penalty by a learned `multiplier`, which grows while the gap exceeds `targetGap`. Default: none. */
  readonly lagrange?: { readonly multiplier: Temperature; readonly targetGap: number };
  /** Train the actor on E[α·ℓ − log π(a|s)], to imitate the data, instead of on the critics. Default false. */
  readonly cloning?: boolean;
}

/** What {@link cqlLoss} returns. There is a `multiplier` term if `lagrange` is set. */
export type CqlResult = SoftResult & {
  readonly losses: { readonly penalty: tf.Tensor; readonly multiplier?: tf.Tensor };
};

/**
 * Conservative Q-learning, CQL(H), for learning from a fixed dataset. Kumar et al. 2020, eq. 4 and appendix F.
 *
 * SAC's terms, and a penalty on each critic's gap: E[T·logsumexp(x/T) − Q(s, a)]. For each row x holds 3N values
 * Q(s, ·) less the log-density: at uniform actions, at the actor's for s and at the actor's for s′.
 * tdError = maxᵢ (Qᵢ(s, a) − y)².
 */
export function cqlLoss(options: CqlLossOptions): Loss<TransitionBatch, CqlResult> {
  const name = 'cqlLoss';
  checkOptions(name, options, [
    ...SOFT_OPTIONS,
    'targetCritics',
    'bounds',
    'samples',
    'penaltyWeight',
    'penaltyTemperature',
    'backup',
    'lagrange',
    'cloning',
  ]);
  const soft = new SoftParts(name, options);
  const targetCritics = asEnsemble(options.targetCritics);
  const box = new Box(name, options.bounds ?? UNIT_BOUNDS);
  const samples = checkCount(name, 'samples', options.samples ?? 10);
  const weight = checkNumber(name, 'penaltyWeight', options.penaltyWeight ?? 1, { min: 0 });
  const sharpness = checkNumber(name, 'penaltyTemperature', options.penaltyTemperature ?? 1, { above: 0 });
  const backup = checkChoice(name, 'backup', options.backup ?? 'sampled', BACKUPS);
  const { lagrange } = options;
  if (lagrange) {
    checkOptions(`${name}: lagrange`, lagrange, ['multiplier', 'targetGap']);
    checkNumber(name, 'lagrange.targetGap', lagrange.targetGap);
  }
  const trains = {
    ...soft.trains,
    penalty: soft.trains.critic,
    ...(lagrange && { multiplier: { multiplier: lagrange.multiplier } }),
  };

  /** `[batch, …]` as `[batch, times, …]`. */
  const repeated = (observation: Tensors, times: number): Tensors =>
    mapTensors(observation, (x) => {
      const rows = tf.tile(tf.reshape(x, [x.shape[0], 1, -1]), [1, times, 1]);
      return tf.reshape(rows, x.shape.toSpliced(1, 0, times));
    });

  const penalties = (gaps: tf.Tensor[]): { penalty: tf.Tensor; multiplier?: tf.Tensor } => {
    if (!lagrange) return { penalty: tf.addN(gaps) };
    const excess = tf.addN(gaps.map((gap) => tf.sub(gap, lagrange.targetGap)));
    const multiplier = clamp(tf.exp(lagrange.multiplier.logAlpha()), 0, MAX_MULTIPLIER);
    return {
      penalty: tf.mul(stopGradient(multiplier), excess),
      multiplier: tf.mul(multiplier, tf.div(stopGradient(excess), -gaps.length)),
    };
  };

  return defineLoss(name, { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next } = batch;
    const [rows, dimensions] = action.shape as [number, number];
    const improved = soft.improve(batch, rng);
    const imitation = (): tf.Tensor => perStep(options.actor.apply(observation, { training: true }).logProb(action));
    const actor = options.cloning
      ? tf.neg(meanOver(name, batch, soft.soften(imitation(), improved.logProb)))
      : improved.loss;

    const sources = withoutGradients(() => [
      {
        action: box.fromUnit(tf.sub(tf.mul(rng.uniform([rows, samples, dimensions]), 2), 1)),
        logProb: tf.fill([rows, samples, 1], -dimensions * Math.LN2 - box.logStretch(dimensions)),
      },
      ...[observation, next.observation].map((state) => soft.draw(repeated(state, samples), rng)),
    ]);
    const values = soft.critics.apply([observation, action], { training: true });
    const critic = soft.fit(batch, values, () => {
      if (backup === 'max') {
        return smallest(
          targetCritics.apply([repeated(next.observation, samples), sources[2].action]).map((q) => tf.max(q, 1)),
        );
      }
      const draw = soft.draw(next.observation, rng);
      const value = smallest(targetCritics.apply([next.observation, draw.action]));
      return backup === 'soft' ? soft.soften(value, draw.logProb) : value;
    });

    const [actions, logDensities] = (['action', 'logProb'] as const).map((key) =>
      tf.concat(
        sources.map((source) => source[key]),
        1,
      ),
    );
    const gaps = soft.critics.apply([repeated(observation, 3 * samples), actions], { training: true }).map((q, i) => {
      const x = tf.reshape(tf.div(tf.sub(q, logDensities), sharpness), [rows, -1]);
      return tf.mul(meanOver(name, batch, tf.sub(tf.mul(logSumExp(x), sharpness), values[i])), weight);
    });
    const result = soft.result(batch, {
      actor,
      critic: critic.loss,
      tdError: tf.square(critic.error),
      logProb: improved.logProb,
    });
    return { ...result, losses: { ...result.losses, ...penalties(gaps) } };
  });
}
