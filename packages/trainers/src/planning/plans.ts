import * as tf from '@tensorflow/tfjs-core';
import { isScalable } from '@rl/envs/internal';
import { Box, narrow } from '@rl/nn';
import { clamp, guard, type TensorRng } from '@rl/runtime';
import { option, schema, UsageError, type BoundedSpec, type Spec } from '@rl/tensor';
import { cem, type PlanningMethod } from './methods.js';

/* What both planners do with plans. A plan is `[horizon · action size]`, in units in which the bounds are ±1. */

/** The options that both planners have. */
export interface PlanningOptions {
  /** {@link cem} or {@link mppi}. Default `cem()`. */
  readonly method?: PlanningMethod;
  /** The steps of a plan. Default 20. */
  readonly horizon?: number;
  /** The plans that each iteration tries. Default 128. */
  readonly candidates?: number;
  /** How often the candidates are drawn and the distribution is fitted, for each action. Default 3. */
  readonly iterations?: number;
  /** The deviation of the first candidates from the last step's plan, where the action's bounds are ±1. Default 1. */
  readonly deviation?: number;
  /** The discount of a plan's rewards. Default 1. */
  readonly gamma?: number;
}

const isMethod = (value: unknown): boolean => typeof (value as PlanningMethod | null)?.weights === 'function';

export const PLANNING_OPTIONS = {
  method: schema.optional(schema.custom<PlanningMethod>(isMethod, 'cem() or mppi()')),
  horizon: option(schema.count, 20),
  candidates: option(schema.count, 128),
  iterations: option(schema.count, 3),
  deviation: option(schema.positive, 1),
  gamma: option(schema.fraction, 1),
};

/** A normal distribution over plans for each row. Both are `[rows, 1, plan]`. */
export type PlanDistribution = { readonly mean: tf.Tensor; readonly deviation: tf.Tensor };

/** The steps of a search for a plan, as functions of tensors. */
export class PlanSearch {
  readonly action: BoundedSpec;
  /** The numbers in one plan. */
  readonly size: number;
  private readonly method: PlanningMethod;
  private readonly box: Box;

  constructor(
    private readonly where: string,
    action: Spec,
    private readonly options: PlanningOptions & Required<Omit<PlanningOptions, 'method'>>,
  ) {
    if (!isScalable(action) || action.dtype !== 'float32') {
      throw new UsageError(
        `${where} plans float32 actions with finite bounds, but the action is ${action}. For a game's moves, use @rl/search.`,
      );
    }
    this.action = action;
    this.size = options.horizon * action.size;
    this.method = options.method ?? cem();
    this.box = new Box(action, where);
    const { elites = 1 } = this.method;
    if (elites > options.candidates)
      throw new UsageError(`${where}: ${elites} elites are more than the ${options.candidates} candidates.`);
  }

  /** The first distribution, around plans of `[rows, plan]`. */
  start(plans: tf.Tensor): PlanDistribution {
    const mean = tf.expandDims(plans, 1);
    return { mean, deviation: tf.fill(mean.shape, this.options.deviation) };
  }

  /** `[rows, candidates, plan]`, clipped to the bounds. */
  draw({ mean, deviation }: PlanDistribution, rng: TensorRng): tf.Tensor {
    const noise = rng.normal([mean.shape[0], this.options.candidates, this.size]);
    return clamp(tf.add(mean, tf.mul(deviation, noise)), -1, 1);
  }

  /** The actions of any plans in the environment's units, `[plans, horizon, action size]`. */
  actions(plans: tf.Tensor): tf.Tensor {
    return this.box.fromUnit(tf.reshape(plans, [-1, this.options.horizon, this.action.size]));
  }

  /** The next distribution, given the candidates and their returns, `[rows, candidates]`. */
  fit({ deviation }: PlanDistribution, candidates: tf.Tensor, returns: tf.Tensor): PlanDistribution {
    guard(tf.all(tf.isFinite(returns)), `${this.where}: the return of a plan is not finite.`);
    const weights = tf.expandDims(this.method.weights(returns), 2);
    const average = (x: tf.Tensor): tf.Tensor => tf.sum(tf.mul(weights, x), 1, true);
    const mean = average(candidates);
    if (!this.method.fitsDeviation) return { mean, deviation };
    return { mean, deviation: tf.sqrt(average(tf.square(tf.sub(candidates, mean)))) };
  }

  /** The mean's first action, `[rows, ...shape]`, and the rest of it as the next step's start, `[rows, plan]`. */
  finish({ mean }: PlanDistribution): { action: tf.Tensor; rest: tf.Tensor } {
    const { size, shape } = this.action;
    const rows = mean.shape[0];
    const padded = tf.concat([tf.reshape(mean, [rows, this.size]), tf.zeros([rows, size])], 1);
    const first = this.box.fromUnit(narrow(padded, 1, 0, size));
    return { action: tf.reshape(first, [rows, ...shape]), rest: narrow(padded, 1, size, this.size) };
  }
}
