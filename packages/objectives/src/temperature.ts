import * as tf from '@tensorflow/tfjs-core';
import type { Module } from '@rl/nn';
import { moduleOf, variableFrom } from '@rl/nn/internal';
import { clamp, stopGradient, withoutGradients } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkNumber, checkOptions } from '@rl/tensor/internal';

/** α, the price of entropy in the maximum-entropy losses. If it is learned, its one variable is `logAlpha`. */
export interface Temperature extends Module {
  /** log α within its limits. The limits do not block its gradient. */
  logAlpha(): tf.Tensor;
  /** α within its limits, without a gradient. */
  alpha(): tf.Tensor;
  /**
   * Moves the variable back within the limits. Call it after each optimizer step, or the variable drifts on while α
   * rests at a limit, and takes as long to come back.
   */
  update(): void;
}

/** Options of {@link learnedTemperature}. */
export interface LearnedTemperatureOptions {
  /** Default 1. */
  readonly initial?: number;
  /** The lowest α. Default: none. */
  readonly min?: number;
  /** The highest α. Default: none. */
  readonly max?: number;
}

/** A temperature that is tuned so that the policy's entropy meets a target. Haarnoja et al. 2018b, section 5. */
export function learnedTemperature(options: LearnedTemperatureOptions = {}): Temperature {
  const where = 'learnedTemperature';
  checkOptions(where, options, ['initial', 'min', 'max']);
  const logOf = (name: keyof LearnedTemperatureOptions, absent: number): number =>
    options[name] === undefined
      ? absent
      : Math.log(checkNumber(where, name, options[name], name === 'min' ? { min: 0 } : { above: 0 }));
  const [initial, low, high] = [logOf('initial', 0), logOf('min', -Infinity), logOf('max', Infinity)];
  if (low > high) throw new UsageError(`${where}: min ${options.min} is above max ${options.max}; swap them.`);

  const variable = variableFrom(() => tf.scalar(Math.min(Math.max(initial, low), high)), true);
  const limited = (): tf.Tensor => withoutGradients(() => clamp(variable, low, high));
  return {
    ...moduleOf('a temperature', { logAlpha: variable }),
    logAlpha: () => tf.tidy(() => tf.add(limited(), tf.sub(variable, stopGradient(variable)))),
    alpha: () => tf.tidy(() => tf.exp(limited())),
    update: () => tf.tidy(() => variable.assign(limited())),
  };
}

/** A temperature that stays at `alpha`. */
export function fixedTemperature(alpha: number): Temperature {
  checkNumber('fixedTemperature', 'alpha', alpha, { above: 0 });
  return {
    ...moduleOf('a temperature', {}),
    logAlpha: () => tf.scalar(Math.log(alpha)),
    alpha: () => tf.scalar(alpha),
    update() {},
  };
}
