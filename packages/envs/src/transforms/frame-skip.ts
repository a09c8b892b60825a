import { KEYS, option, parseOptions, schema, UsageError, zeros, type NdArray } from '@rl/tensor';
import { statefulArrays } from '@rl/tensor/internal';
import { isPromise, type Awaitable } from '../awaitable.js';
import { checkInfo, infoNumber, infoTerm, type Info } from '../info.js';
import { KEY_LIST, mapEach, type KeyOptions } from './entries.js';
import { Moment, type ObservationMap } from './observation-stage.js';
import { refuseSamples } from './samples.js';
import { then } from './sequel.js';
import { travelling, type Stage, type StageChanges, type Transform } from './transform.js';

/** Options of {@link frameSkip}. */
export interface FrameSkipOptions {
  /** How many steps each action lasts. */
  readonly count: number;
  /**
   * Observe the larger of the last two frames' values, which undoes Atari's flicker: true for the whole observation,
   * or a list of keys. Default false.
   */
  readonly pool?: boolean | KeyOptions['keys'];
}

const NAME = 'frameSkip';
const POOL = schema.custom<boolean>((pool) => typeof pool === 'boolean', 'true, false or a list of keys');
const OPTIONS = { count: schema.count, pool: option(schema.either(POOL, KEY_LIST), false) };

/** Gives the larger of each value and the one before it. A `stepCount` of 0 has none before it. */
function pooling(from: NdArray, { data: to }: NdArray): { run(moment: Moment): void } {
  const { data } = from;
  const previous = data.slice();
  return {
    run({ stepCount }) {
      if (stepCount === 0) to.set(data);
      else for (let i = 0; i < data.length; i++) to[i] = Math.max(data[i], previous[i]);
      previous.set(data);
    },
  };
}

/** The `info` of the frames of one action: each name's last value, and its sum. */
class FrameInfo {
  readonly last: Record<string, number> = Object.create(null);
  readonly sums: Record<string, number> = Object.create(null);

  /** @param sums - Those of a frame that itself stands for several. */
  add(info: Info, sums: Info | undefined): void {
    checkInfo(info);
    for (const name in info) {
      const value = infoNumber(info[name]);
      if (!Number.isFinite(value)) continue;
      this.last[name] = value;
      this.sums[name] = (this.sums[name] ?? 0) + infoTerm(name, value, sums);
    }
  }
}

function skipping(inner: Stage, count: number, maxSteps: number, pool: ObservationMap | undefined): StageChanges {
  const { signals, drawing } = inner;
  const pooled = pool?.create(inner.observation);
  /** The frames of this action so far, and the sum of their rewards. */
  const progress = new Moment();
  const frames = zeros([], 'float64');
  let action: unknown;
  let reported: FrameInfo | undefined;

  /** Takes in a frame, and says whether it is the action's last. */
  function isOver(): boolean {
    pooled?.run(progress);
    progress.reward += signals.reward;
    signals.reward = progress.reward;
    if (signals.info) (reported ??= new FrameInfo()).add(signals.info, signals.infoSums);
    signals.info = reported?.last;
    signals.infoSums = reported?.sums;
    // The inner time limit counts frames, and need not be a multiple of `count`.
    if (++frames.data[0] >= maxSteps) signals.truncated = true;
    return ++progress.stepCount === count || signals.terminated || signals.truncated;
  }
  const resume = (): Awaitable<void> => (isOver() ? undefined : repeat());
  function repeat(): Awaitable<void> {
    do {
      const pending = inner.step(action);
      if (isPromise(pending)) return pending.then(resume);
    } while (!isOver());
    return undefined;
  }
  function begin(): void {
    progress.stepCount = frames.data[0] = 0;
    pooled?.run(progress);
  }
  return {
    observation: pooled?.output ?? inner.observation,
    drawing: drawing && {
      width: drawing.width,
      height: drawing.height,
      stepsPerSecond: drawing.stepsPerSecond / count,
      draw: (context) => drawing.draw(context),
    },
    reset: () => then(inner.reset(), begin),
    step(chosen) {
      action = chosen;
      reported = undefined;
      progress.stepCount = progress.reward = 0;
      return repeat();
    },
    state: statefulArrays(NAME, { frames }),
  };
}

/**
 * Repeats each action, or stops sooner when the episode ends, and adds up the rewards. The `info` of every frame counts.
 * `maxSteps` shrinks to match.
 */
export function frameSkip(options: FrameSkipOptions): Transform {
  const { count, pool } = parseOptions(NAME, OPTIONS, options);
  return travelling(import.meta.url, NAME, options, ({ observation, maxSteps }) => {
    if (count > 1 && observation.kind === 'composite' && KEYS.actionMask in observation.entries) {
      throw new UsageError(
        `${NAME} would repeat an action after its actionMask has ruled it out. Repeat it in the environment's step instead.`,
      );
    }
    const map =
      pool === false
        ? undefined
        : mapEach(NAME, observation, pool === true ? undefined : pool, (spec) => ({
            spec,
            rule: () => ({ op: 'pool' }),
            create: pooling,
          }));
    return {
      specs: { maxSteps: maxSteps && Math.ceil(maxSteps / count) },
      onEnv: (inner) => skipping(inner, count, maxSteps ?? Infinity, map),
      describe: () => ({ ...map?.describe(), repeat: count }),
      onSamples: () =>
        refuseSamples(
          NAME,
          'stored steps did not repeat their actions. For rewards over several steps, use n-step windows',
        ),
    };
  });
}
