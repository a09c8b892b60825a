import type { PolicyFunction } from '@rl/nn';
import type { TensorDict } from '@rl/tensor';
import { count, countOrZero, positive, type SettingsOf } from '../settings.js';
import type { Setup } from '../setup.js';
import { roundsOf, stepsInRounds, type Loop } from './loop.js';
import { Replay, REPLAY_SETTINGS, type Learning, type ReplayOptions } from './replay.js';
import { sourceOf } from './source.js';

/** The options of the off-policy loop, which stores every step and learns from samples of them. */
export interface OffPolicyOptions extends ReplayOptions {
  /** How many environments step together. */
  readonly envs?: number;
  /** How many steps each takes between two bouts of updates. */
  readonly stepsPerEnv?: number;
  /** Steps with random actions before learning starts. */
  readonly warmupSteps?: number;
  /** Updates for each step after the warm-up. More needs fewer steps and more time. */
  readonly updatesPerStep?: number;
  /** The most steps that are kept. */
  readonly bufferSize?: number;
}

export const OFF_POLICY_SETTINGS: SettingsOf<OffPolicyOptions> = {
  envs: [1, count],
  stepsPerEnv: [1, count],
  warmupSteps: [1000, countOrZero],
  updatesPerStep: [1, positive],
  bufferSize: [1_000_000, count],
  ...REPLAY_SETTINGS,
};

/** How many updates have been made once this many steps are collected. */
export function offPolicyUpdates(steps: number, options: Required<OffPolicyOptions>): number {
  return Math.floor(Math.max(stepsInRounds(steps, options) - options.warmupSteps, 0) * options.updatesPerStep);
}

/** Collect, store, sample and learn. */
export function offPolicyLoop(
  setup: Setup,
  options: Required<OffPolicyOptions>,
  parts: Learning & { readonly exploring: PolicyFunction; readonly memorySize?: number },
): Loop {
  const { envs, stepsPerEnv, warmupSteps } = options;
  const { steps } = setup;
  const acting = { policy: parts.exploring, memorySize: parts.memorySize };
  const source = sourceOf(setup, acting, { envs, stepsPerEnv, randomSteps: warmupSteps });
  const capacity = Math.min(options.bufferSize, stepsInRounds(steps, options));
  const replay = new Replay(setup, options, parts, { capacity, updates: offPolicyUpdates(steps, options) });

  return {
    round: roundsOf(source, (batch) => {
      replay.store(batch as TensorDict);
      setup.observe(batch.fields.observation);
      const due = offPolicyUpdates(source.steps, options);
      while (replay.updates.value < due && !replay.isEmpty) replay.update();
    }),
    takeEpisodes: () => source.takeEpisodes(),
    get steps() {
      return source.steps;
    },
    get updates() {
      return replay.updates.value;
    },
    get latest() {
      return replay.latest;
    },
  };
}
