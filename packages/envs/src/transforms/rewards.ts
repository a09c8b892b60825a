import { KEYS, option, parseOptions, schema, UsageError, zeros, type TensorDict } from '@rl/tensor';
import { orInfinite } from '../option-schemas.js';
import { column, withNext } from './samples.js';
import { then } from './sequel.js';
import { Signals, travelling, type BoundTransform, type Transform } from './transform.js';

/** Changes `next.reward` in a copy of a batch. */
export function onRewards(name: string, change: (signals: Signals) => void): (batch: TensorDict) => TensorDict {
  const signals = new Signals();
  return (batch) => {
    const { shape, data } = column(name, batch, [KEYS.next, KEYS.reward], [1], 'float32');
    const reward = zeros(shape);
    for (let i = 0; i < data.length; i++) {
      signals.reward = data[i];
      change(signals);
      reward.data[i] = signals.reward;
    }
    return withNext(batch, { reward });
  };
}

/** A function of one step’s reward. Only a linear one can be applied to a sum over several steps. */
function bindReward(name: string, change: (signals: Signals) => void, isLinear: boolean): BoundTransform {
  return {
    specs: {},
    describe: () => ({}),
    onEnv(inner) {
      const update = (): void => change(inner.signals);
      return { step: (action) => then(inner.step(action), update) };
    },
    onSamples() {
      const apply = onRewards(name, change);
      return (batch) => {
        if (isLinear || !batch.has(KEYS.stepsToNextObs)) return apply(batch);
        throw new UsageError(`${name}: these rewards are sums over several steps. Transform the environment instead.`);
      };
    },
  };
}

/** Options of {@link scaleReward}. */
export interface ScaleRewardOptions {
  /** Default 1. */
  readonly scale?: number;
  /** Default 0. */
  readonly shift?: number;
}

const SCALE_OPTIONS = { scale: option(schema.number(), 1), shift: option(schema.number(), 0) };

/** reward ← scale · reward + shift. */
export function scaleReward(options: ScaleRewardOptions): Transform {
  const name = 'scaleReward';
  const { scale, shift } = parseOptions(name, SCALE_OPTIONS, options);
  const change = (signals: Signals): void => void (signals.reward = scale * signals.reward + shift);
  return travelling(import.meta.url, name, options, () => bindReward(name, change, shift === 0));
}

/** Options of {@link clipReward}. */
export interface ClipRewardOptions {
  /** Default −1. */
  readonly low?: number;
  /** Default 1. */
  readonly high?: number;
}

const CLIP_OPTIONS = {
  low: option(orInfinite(schema.number(), -Infinity), -1),
  high: option(orInfinite(schema.number()), 1),
};

/** Clips each reward. Either limit may be infinite. */
export function clipReward(options: ClipRewardOptions = {}): Transform {
  const name = 'clipReward';
  const { low, high } = parseOptions(name, CLIP_OPTIONS, options);
  if (high < low) throw new UsageError(`${name}: high must be at least ${low}, which is low; got ${high}.`);
  const change = (signals: Signals): void => void (signals.reward = Math.min(Math.max(signals.reward, low), high));
  return travelling(import.meta.url, name, options, () => bindReward(name, change, false));
}
