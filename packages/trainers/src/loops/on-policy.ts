import type * as tf from '@tensorflow/tfjs-core';
import { collector, type Collected } from '@rl/collectors';
import { RewardScaler } from '@rl/envs';
import { policy, type Actor, type Network } from '@rl/nn';
import { gae, type LossResult } from '@rl/objectives';
import { compile, type AsTensors } from '@rl/runtime';
import type { TensorDict } from '@rl/tensor';
import type { Learner } from '../learner.js';
import { count, flag, share, type SettingsOf } from '../settings.js';
import type { Setup } from '../setup.js';
import { stepsInRounds, UpdateCount, type Loop } from './loop.js';
import { eachMinibatch } from './minibatches.js';

/** The options of the on-policy loop, which collects `envs` × `stepsPerEnv` steps, learns from them and drops them. */
export interface OnPolicyOptions {
  /** How many environments step together. */
  readonly envs?: number;
  readonly stepsPerEnv?: number;
  /** The discount. About 1/(1 − γ) steps ahead count. */
  readonly gamma?: number;
  /** GAE's λ: lower trusts the critic more, higher trusts the rewards more. */
  readonly lambda?: number;
  /** Divide rewards by the running deviation of the discounted return. */
  readonly normalizeReward?: boolean;
}

export const ON_POLICY_SETTINGS: SettingsOf<OnPolicyOptions> = {
  envs: [8, count],
  stepsPerEnv: [128, count],
  gamma: [0.99, share],
  lambda: [0.95, share],
  normalizeReward: [true, flag],
};

/** How each batch is gone through. */
export type Passes = Required<OnPolicyOptions> & { readonly epochs: number; readonly batchSize: number };

export function onPolicyUpdates(steps: number, options: Passes): number {
  const rows = options.envs * options.stepsPerEnv;
  return (stepsInRounds(steps, options) / rows) * options.epochs * Math.ceil(rows / options.batchSize);
}

/** Collect, estimate advantages, and learn from each step a few times. */
export function onPolicyLoop(
  setup: Setup,
  options: Passes,
  parts: {
    readonly actor: Actor;
    readonly critic: Network;
    readonly learner: Learner<never, LossResult>;
    /** Whether the loss needs the collecting policy's parameters. */
    readonly withOldPolicy?: boolean;
  },
): Loop {
  const { envs, stepsPerEnv, gamma, lambda, epochs, batchSize } = options;
  const { actor, critic, learner } = parts;
  const acting = setup.collecting(policy(actor, 'random'), true);
  const source = setup.own(
    'collector',
    collector({ env: setup.env, envs, stepsPerEnv, policy: acting, rng: setup.rng }),
  );
  const scaler = options.normalizeReward ? setup.own('rewardScaler', new RewardScaler({ envs, gamma })) : undefined;
  const shuffling = setup.own('shuffling', setup.rng.split('minibatches'));
  const updates = setup.own('updates', new UpdateCount());

  const valueOf = (observation: AsTensors<Collected>['observation']): tf.Tensor =>
    critic.apply(setup.encoder.apply(observation));
  const estimate = setup.own(
    'estimate',
    compile(({ observation, next }: Pick<AsTensors<Collected>, 'observation' | 'next'>) => {
      const stateValue = valueOf(observation);
      return {
        stateValue,
        ...(parts.withOldPolicy && { oldPolicy: actor.apply(setup.encoder.apply(observation)).parameters() }),
        ...gae({ ...next, value: stateValue, nextValue: valueOf(next.observation) }, { gamma, lambda }),
      };
    }),
  );

  let batch: TensorDict<Collected> | undefined;
  let estimates: ReturnType<typeof estimate> | undefined;
  let latest: Loop['latest'];
  return {
    round() {
      batch = source.collect(batch);
      const { observation, next } = batch.fields;
      estimates = estimate({ observation, next: scaler ? { ...next, reward: scaler.scale(batch) } : next }, estimates);
      const rows = (batch as TensorDict).select('observation', 'action', 'actionLogProb').with(estimates).reshape([-1]);
      eachMinibatch(rows as TensorDict, batchSize, epochs, shuffling, (minibatch) => {
        latest = learner.update(minibatch as never, latest);
        updates.value++;
      });
      setup.observe(observation);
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
