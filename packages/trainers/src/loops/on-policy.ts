import type * as tf from '@tensorflow/tfjs-core';
import type { Collected } from '@rl/collectors';
import { RewardScaler } from '@rl/envs';
import { policy, type Actor, type Network } from '@rl/nn';
import { gae, type Estimate, type LossResult, type Trajectories } from '@rl/objectives';
import { compile, type AsTensors, type Tensors } from '@rl/runtime';
import type { TensorDict } from '@rl/tensor';
import type { Learner } from '../learner.js';
import { count, flag, share, type SettingsOf } from '../settings.js';
import type { Setup } from '../setup.js';
import { roundsOf, stepsInRounds, UpdateCount, type Loop } from './loop.js';
import { eachMinibatch } from './minibatches.js';
import { sourceOf } from './source.js';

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

type Steps = { observation: Tensors; action: tf.Tensor; actionLogProb: tf.Tensor };

/** Gives the advantages and value targets of an `[env, time]` batch. */
export type Estimator = (trajectories: Trajectories, steps: Steps) => Estimate;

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
    /** Default: GAE. */
    readonly estimator?: Estimator;
    /** Whether workers go on while the loop learns. The estimator must then allow for older weights. */
    readonly freeRunning?: boolean;
  },
): Loop {
  const { envs, stepsPerEnv, gamma, lambda, epochs, batchSize } = options;
  const { actor, critic, learner, freeRunning, estimator = (steps) => gae(steps, { gamma, lambda }) } = parts;
  const acting = { policy: policy(actor, 'random'), withLogProb: true };
  const source = sourceOf(setup, acting, { envs, stepsPerEnv, freeRunning });
  // A scaler carries returns from one batch to the next, so each worker that runs free needs its own.
  const streams = freeRunning ? Math.max(setup.workers, 1) : 1;
  const scalers = Array.from({ length: options.normalizeReward ? streams : 0 }, (_, i) =>
    setup.own(`rewardScaler${i}`, new RewardScaler({ envs, gamma })),
  );
  const shuffling = setup.own('shuffling', setup.rng.split('minibatches'));
  const updates = setup.own('updates', new UpdateCount());

  const valueOf = (observation: AsTensors<Collected>['observation']): tf.Tensor =>
    critic.apply(setup.encoded(observation));
  const estimate = setup.own(
    'estimate',
    compile(({ next, ...steps }: Steps & Pick<AsTensors<Collected>, 'next'>) => {
      const { observation } = steps;
      const stateValue = valueOf(observation);
      return {
        stateValue,
        ...(parts.withOldPolicy && { oldPolicy: actor.apply(setup.encoded(observation)).parameters() }),
        ...estimator({ ...next, value: stateValue, nextValue: valueOf(next.observation) }, steps),
      };
    }),
  );

  let estimates: ReturnType<typeof estimate> | undefined;
  let latest: Loop['latest'];
  return {
    round: roundsOf(source, (batch) => {
      const { observation, next, streamId } = batch.fields;
      const reward = scalers[streamId.data[0] / envs]?.scale(batch) ?? next.reward;
      const steps = (batch as TensorDict).select('observation', 'action', 'actionLogProb');
      estimates = estimate({ ...steps.fields, next: { ...next, reward } } as never, estimates);
      const rows = steps.with(estimates).reshape([-1]);
      eachMinibatch(rows as TensorDict, batchSize, epochs, shuffling, (minibatch) => {
        latest = learner.update(minibatch as never, latest);
        updates.value++;
      });
      setup.observe(observation);
    }),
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
