import { option, parseOptions, schema, UsageError, type Rng } from '@rl/tensor';
import { isPromise, type Awaitable } from '../awaitable.js';
import { frameSkip } from './frame-skip.js';
import { grayscale, resizeImage } from './pixels.js';
import { refuseSamples } from './samples.js';
import { then } from './sequel.js';
import { frameStack } from './time.js';
import { travelling, type Stage, type StageChanges, type Transform } from './transform.js';

function idling(inner: Stage, most: number, rng: Rng): StageChanges {
  function wait(steps: number): Awaitable<void> {
    for (let left = steps - 1; left >= 0; left--) {
      const pending = inner.step(0);
      if (isPromise(pending)) return pending.then(() => (hasEnded() ? inner.reset() : wait(left)));
      if (hasEnded()) return inner.reset();
    }
    return undefined;
  }
  const hasEnded = (): boolean => inner.signals.terminated || inner.signals.truncated;
  return { reset: () => then(inner.reset(), () => wait(1 + rng.integer(most))), state: rng };
}

/** Starts each episode with 1 to `most` steps of action 0. If those end it, the next one starts without any. */
export function noopStart(options: { readonly most: number }): Transform {
  const name = 'noopStart';
  return travelling(import.meta.url, name, options, ({ action }) => {
    if (action.kind !== 'categorical') {
      throw new UsageError(
        `atariPreprocessing: noops needs a categorical action, but it is ${action}. Set noops to 0.`,
      );
    }
    return {
      specs: {},
      describe: () => ({}),
      onEnv: (inner, rng) => idling(inner, options.most, rng),
      onSamples: () => refuseSamples('atariPreprocessing', 'stored episodes cannot start later'),
    };
  });
}

/** `grayscale`, unless the screen is grey already. */
export function greyScreen(): Transform {
  return travelling(import.meta.url, 'greyScreen', {}, (input) =>
    input.observation.kind !== 'composite' && input.observation.shape.length === 2
      ? { specs: {}, onEnv: () => ({}), onSamples: () => (batch) => batch, describe: () => ({}) }
      : grayscale().bind(input),
  );
}

/** Options of {@link atariPreprocessing}. */
export interface AtariOptions {
  /** Each episode starts with 1 to this many frames of action 0, so that no two start alike. Default 30; 0 for none. */
  readonly noops?: number;
  /** The frames that each action lasts. The larger of the last two is seen, which undoes flicker. Default 4. */
  readonly skip?: number;
  /** The side of the resized screen. Default 84. */
  readonly size?: number;
  /** How many screens an observation holds. Default 4. */
  readonly stack?: number;
}

export const ATARI_OPTIONS = {
  noops: option(schema.countOrZero, 30),
  skip: option(schema.count, 4),
  size: option(schema.count, 84),
  stack: option(schema.count, 4),
};

/**
 * The transforms of Mnih et al. 2015, for a game that gives every frame, in colour or in grey. The observation becomes
 * uint8 `[stack, size, size]`. Rewards stay the game's score; add `clipReward()` to clip them.
 *
 * @example
 * transformEnv(game, [...atariPreprocessing(), clipReward()]);
 */
export function atariPreprocessing(options: AtariOptions = {}): Transform[] {
  const { noops, skip, size, stack } = parseOptions('atariPreprocessing', ATARI_OPTIONS, options);
  return [
    ...(noops > 0 ? [noopStart({ most: noops })] : []),
    ...(skip > 1 ? [frameSkip({ count: skip, pool: true })] : []),
    greyScreen(),
    resizeImage({ height: size, width: size }),
    frameStack({ count: stack }),
  ];
}
