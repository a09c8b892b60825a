import { bounded, option, parseOptions, schema, unbounded, UsageError, zeros, type State } from '@rl/tensor';
import { formatShape, sameShape, statefulArrays, statefulGroup } from '@rl/tensor/internal';
import { CLIP, returnDeviation } from '../normalization/reward-scaler.js';
import { RunningMoments } from '../normalization/running-moments.js';
import { KEY_OPTIONS, mapEach, type KeyOptions } from './entries.js';
import { bindMap } from './observation-stage.js';
import { onRewards } from './rewards.js';
import { refuseSamples } from './samples.js';
import { then } from './sequel.js';
import type { BoundTransform, Signals, Transform } from './transform.js';

/**
 * How a normalising transform treats its statistics. `frozen` copies them now, and can go to workers. `read` follows
 * the changes that their owner makes. `update` adds all that the environments see, and saves them with each.
 */
export type StatisticsMode = 'frozen' | 'read' | 'update';

/** The options that both normalising transforms have. */
export interface StatisticsOptions {
  readonly moments: RunningMoments;
  /** Default `frozen`. */
  readonly mode?: StatisticsMode;
  /** The result is clipped to ± this. Default 10; `Infinity` turns clipping off. */
  readonly clip?: number;
}

const STATISTICS_OPTIONS = {
  moments: schema.custom<RunningMoments>(
    (value) => typeof (value as RunningMoments | undefined)?.merge === 'function',
    'a RunningMoments',
  ),
  mode: option(schema.oneOf(['frozen', 'read', 'update']), 'frozen'),
  clip: CLIP,
};

/** Keeps a feature that has never varied at 0. */
const VARIANCE_FLOOR = 1e-8;

function restored(shape: RunningMoments['shape'], state: State): RunningMoments {
  const moments = new RunningMoments(shape);
  moments.restoreState(state);
  return moments;
}

function normalizing(
  name: keyof typeof MAKERS,
  { moments, mode, clip, ...others }: Required<StatisticsOptions>,
  bind: (settings: Required<StatisticsOptions>) => Transform['bind'],
): Transform {
  if (mode === 'frozen') {
    if (moments.count === 0) {
      throw new UsageError(
        `${name}: the moments have seen no data. Update them first, or give mode: 'read' or 'update'.`,
      );
    }
    const saved = {
      name,
      shape: moments.shape,
      state: moments.saveState(),
      options: structuredClone({ clip, ...others }),
    };
    const source = { module: import.meta.url, export: 'reopenNormalization', options: saved };
    return { name, source, bind: bind({ moments: restored(saved.shape, saved.state), mode, clip }) };
  }
  const onSamples: BoundTransform['onSamples'] = () =>
    refuseSamples(`${name} with mode 'update'`, 'it would count a step each time it is sampled');
  const live = bind({ moments, mode, clip });
  return { name, bind: mode === 'read' ? live : (input) => ({ ...live(input), onSamples }) };
}

/** Options of {@link normalizeObservation}. `keys` must choose one array, of the shape of `moments`. */
export interface NormalizeObservationOptions extends StatisticsOptions, KeyOptions {}

/**
 * (observation − mean) / √(variance + 10⁻⁸), clipped. It is float32, unless the observation is float64. The trainers
 * need no transform for this: their `normalizeObservation` makes the statistics a part of the policy.
 */
export function normalizeObservation(options: NormalizeObservationOptions): Transform {
  const name = 'normalizeObservation';
  const settings = parseOptions(name, { ...STATISTICS_OPTIONS, ...KEY_OPTIONS }, options);
  const { keys } = settings;
  return normalizing(name, settings, ({ moments, mode, clip }) => ({ observation }) => {
    let arrays = 0;
    const map = mapEach(name, observation, keys, ({ shape, dtype: given }, subject) => {
      if (arrays++ > 0) throw new UsageError(`${name}: one RunningMoments serves one array. Choose it with keys.`);
      if (!sameShape(shape, moments.shape)) {
        throw new UsageError(`${subject} is ${formatShape(shape)}, but the moments are ${formatShape(moments.shape)}.`);
      }
      const dtype = given === 'float64' ? given : 'float32';
      const mean = moments.mean.data;
      const variance = moments.variance.data;
      return {
        spec: clip === Infinity ? unbounded({ shape, dtype }) : bounded({ shape, dtype, low: -clip, high: clip }),
        rule: () => ({
          op: 'standardize',
          mean: Array.from(mean),
          deviation: Array.from(variance, (value) => Math.sqrt(value + VARIANCE_FLOOR)),
          clip,
        }),
        create: ({ data: from }, { data: to }) => ({
          run() {
            if (mode === 'update') moments.add(from);
            for (let i = 0; i < from.length; i++) {
              to[i] = Math.min(Math.max((from[i] - mean[i]) / Math.sqrt(variance[i] + VARIANCE_FLOOR), -clip), clip);
            }
          },
          state: mode === 'update' ? moments : undefined,
        }),
      };
    });
    return bindMap(name, observation, map);
  });
}

/** Options of {@link normalizeReward}. `moments` are those of the discounted return, of shape `[]`. */
export interface NormalizeRewardOptions extends StatisticsOptions {
  /** The discount that the learner uses. Needed with the mode `update`, and only then. */
  readonly gamma?: number;
}

/** What `RewardScaler` does, a step at a time: divides rewards by the deviation of the discounted return, and clips. */
export function normalizeReward(options: NormalizeRewardOptions): Transform {
  const name = 'normalizeReward';
  const settings = parseOptions(name, { ...STATISTICS_OPTIONS, gamma: schema.optional(schema.fraction) }, options);
  const updates = settings.mode === 'update';
  if (!updates && settings.gamma !== undefined)
    throw new UsageError(`${name}: gamma is used only with mode: 'update'.`);
  if (updates && settings.gamma === undefined)
    throw new UsageError(`${name}: gamma must be given with mode: 'update'.`);
  const { gamma = 0 } = settings;
  return normalizing(name, settings, ({ moments, clip }) => {
    if (moments.shape.length > 0) throw new UsageError(`${name}: give new RunningMoments([]), for a single number.`);
    const divide = (signals: Signals): void => {
      signals.reward = Math.min(Math.max(signals.reward / returnDeviation(moments, clip), -clip), clip);
    };
    const onEnv: BoundTransform['onEnv'] = (inner) => {
      const discounted = zeros([], 'float64');
      const update = (): void => {
        discounted.data[0] = gamma * discounted.data[0] + inner.signals.reward;
        if (updates) moments.add(discounted.data);
        divide(inner.signals);
      };
      return {
        reset() {
          discounted.data[0] = 0;
          return inner.reset();
        },
        step: (action) => then(inner.step(action), update),
        state: updates ? statefulGroup(name, { moments, own: statefulArrays(name, { discounted }) }) : undefined,
      };
    };
    return () => ({ specs: {}, onEnv, onSamples: () => onRewards(name, divide), describe: () => ({}) });
  });
}

const MAKERS = { normalizeObservation, normalizeReward };

/** The `source` of a transform with frozen statistics. */
export function reopenNormalization(saved: {
  name: keyof typeof MAKERS;
  shape: RunningMoments['shape'];
  state: State;
  options: object;
}): Transform {
  return MAKERS[saved.name]({ ...saved.options, moments: restored(saved.shape, saved.state) });
}
