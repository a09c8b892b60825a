import { inMemory, replayBuffer, type Sample } from '@rl/buffers';
import { collector, type Collected } from '@rl/collectors';
import type { PolicyFunction } from '@rl/nn';
import type { LossResult } from '@rl/objectives';
import type { TensorDict } from '@rl/tensor';
import type { Learner } from '../learner.js';
import { count, countOrZero, positive, share, type SettingsOf } from '../settings.js';
import type { Setup } from '../setup.js';
import { stepsInRounds, UpdateCount, type Loop } from './loop.js';

/** The options of the off-policy loop, which stores every step and learns from samples of them. */
export interface OffPolicyOptions {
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
  readonly batchSize?: number;
  /** The discount. About 1/(1 − γ) steps ahead count. */
  readonly gamma?: number;
}

export const OFF_POLICY_SETTINGS: SettingsOf<OffPolicyOptions> = {
  envs: [1, count],
  stepsPerEnv: [1, count],
  warmupSteps: [1000, countOrZero],
  updatesPerStep: [1, positive],
  bufferSize: [1_000_000, count],
  batchSize: [256, count],
  gamma: [0.99, share],
};

/** How many updates have been made once this many steps are collected. */
export function offPolicyUpdates(steps: number, options: Required<OffPolicyOptions>): number {
  return Math.floor(Math.max(stepsInRounds(steps, options) - options.warmupSteps, 0) * options.updatesPerStep);
}

/** Collect, store, sample and learn. */
export function offPolicyLoop(
  setup: Setup,
  options: Required<OffPolicyOptions>,
  parts: { readonly exploring: PolicyFunction; readonly learner: Learner<never, LossResult> },
): Loop {
  const { envs, stepsPerEnv, warmupSteps, batchSize } = options;
  const { env, rng } = setup;
  const policy = setup.collecting(parts.exploring, false);
  const source = setup.own('collector', collector({ env, envs, stepsPerEnv, policy, rng, randomSteps: warmupSteps }));
  const storage = inMemory({ capacity: Math.min(options.bufferSize, stepsInRounds(setup.steps, options)) });
  const buffer = setup.own('buffer', replayBuffer({ storage, batchSize, rng: rng.split('buffer') }));
  const updates = setup.own('updates', new UpdateCount());

  let batch: TensorDict<Collected> | undefined;
  let transitions: TensorDict | undefined;
  let sample: Sample | undefined;
  let latest: Loop['latest'];
  return {
    round() {
      batch = source.collect(batch);
      buffer.extend((transitions ??= (batch as TensorDict).select('observation', 'action', 'next')));
      setup.observe(batch.fields.observation);
      for (const due = offPolicyUpdates(source.steps, options); updates.value < due; updates.value++) {
        sample = buffer.sample({ into: sample });
        latest = parts.learner.update(sample.batch as never, latest);
      }
    },
    takeEpisodes: () => source.takeEpisodes(),
    get steps() {
      return source.steps;
    },
    get updates() {
      return updates.value;
    },
    get latest() {
      return latest;
    },
  };
}
