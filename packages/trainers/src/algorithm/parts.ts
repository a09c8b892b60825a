import type * as tf from '@tensorflow/tfjs-core';
import type { ReplayBuffer, ReplayBufferOptions } from '@rl/buffers';
import type {
  Actor,
  Categorical,
  Distribution,
  Ensemble,
  Exploration,
  Network,
  Optimizer,
  PolicyFunction,
} from '@rl/nn';
import type { ActionTrajectories, Estimate, LossResult, Trajectories } from '@rl/objectives';
import type { TensorRng, Tensors } from '@rl/runtime';
import type { Method } from '@rl/search';
import { METHOD } from '@rl/search/internal';
import { schema, type OptionSet, type TensorDict } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import type { EncodedObservation, Preprocessed } from '../model/preprocessor.js';
import type { LoopName } from './options.js';
import { SEQUENCE_MODEL, type SequenceModel } from './sequence-model.js';

/* What an algorithm's `build` returns, and the batches that its loss gets. */

/** What the on-policy loop gives a loss. Each row is one step of one agent, and its scalars are `[batch, 1]`. */
export type OnPolicyRows = {
  readonly observation: EncodedObservation;
  /** int32 `[batch]` if discrete, float32 `[batch, actionSize]` if continuous, and otherwise as its spec says. */
  readonly action: Tensors;
  /** The action's log-probability when the step was collected. */
  readonly actionLogProb: tf.Tensor;
  /** The critic's value at that time. */
  readonly stateValue: tf.Tensor;
  readonly advantage: tf.Tensor;
  readonly valueTarget: tf.Tensor;
  /** The `parameters()` of the distribution that the action was drawn from. Empty without `withOldPolicy`. */
  readonly oldPolicy: Readonly<Record<string, tf.Tensor>>;
  /** Where agents join and leave: false for the rows of an absent one, which must not count. */
  readonly valid?: tf.Tensor;
  /** With `supports.demonstrations`: as many steps of the dataset, drawn at random. */
  readonly demonstration?: EncodedTransitions;
};

/** Single steps of one agent, with what followed each. Actions are as in {@link OnPolicyRows}. */
export type EncodedTransitions = Pick<OnPolicyRows, 'observation' | 'action'> & {
  readonly next: Pick<ReplayRows['next'], 'observation' | 'reward' | 'terminated'>;
};

/** With `exploration` a row has no `actionLogProb`, and with `actionTargets` no `stateValue` and no `advantage`. */
export type PartialOnPolicyRows = Partial<OnPolicyRows> &
  Omit<OnPolicyRows, 'actionLogProb' | 'stateValue' | 'advantage'>;

/** For a team: the global state, if the algorithm reads it, and which agents are present. */
type TeamFields = { readonly state?: Preprocessed; readonly agentPresent?: tf.Tensor };

/** What the off-policy and offline loops give a loss. Each row is one transition, and its scalars are `[batch, 1]`. */
export type ReplayRows = TeamFields & {
  readonly observation: EncodedObservation;
  /** int32 `[batch]` if discrete, and float32 `[batch, actionSize]` if continuous. */
  readonly action: tf.Tensor;
  readonly next: TeamFields & {
    readonly observation: EncodedObservation;
    readonly reward: tf.Tensor;
    readonly terminated: tf.Tensor;
  };
  /** With a `sequenceModel`: bool, true where an episode starts. Every entry then has the axes `[sequences, time]`. */
  readonly isFirst?: tf.Tensor;
  /** With its `readEpisodes`: the sum of the episode's rewards from this step on, in the environment's units. */
  readonly returnToGo?: tf.Tensor;
  /** With its `readEpisodes`: the number of earlier steps in the episode. */
  readonly stepCount?: tf.Tensor;
  /** With `nSteps`: the n of each row, whose next value is discounted by γⁿ. */
  readonly stepsToNextObs?: tf.Tensor;
  /** With `prioritized`: the weight of each row in every mean. */
  readonly priorityWeight?: tf.Tensor;
  /** Where agents join and leave: false for the rows of an absent one, which must not count. */
  readonly valid?: tf.Tensor;
};

/** What the search loop gives a loss. Each row is one position, as the player to move sees it. */
export type SearchRows = {
  readonly observation: EncodedObservation;
  /** `[batch, actionSize]`: the search's improved policy. */
  readonly policyTarget: tf.Tensor;
  /** `[batch, players]`: the λ-return of the mover, and then those of the players after it. It is of about size 1. */
  readonly valueTarget: tf.Tensor;
};

/** What an update does with the gradients. A checkpoint stores each entry under its name. */
export interface NamedUpdates {
  /** Each takes one step along the gradient of the sum of the loss's terms. */
  readonly optimizers: Readonly<Record<string, Optimizer>>;
  /** What is updated after the optimizers, in order: target networks, temperatures, a KL penalty. */
  readonly after?: Readonly<Record<string, { update(result: LossResult): void }>>;
}

/** How an algorithm learns. The loop compiles all of it into one call. */
export interface LearnerParts<Batch> extends NamedUpdates {
  /** Any function that returns named terms. `step` is an int32 scalar: the number of updates so far. */
  readonly loss: (batch: Batch, rng: TensorRng, step: tf.Tensor) => Omit<LossResult, 'metrics'> & Partial<LossResult>;
  /** More updates, which follow only on every `period`-th, as those of TD3's actor do. */
  readonly delayed?: NamedUpdates & { readonly period: number };
}

/** What `build` returns for the on-policy loop. `Policy` is the type of its actor, and `Rows` that of its batches. */
export interface OnPolicyParts<Policy = Actor<Distribution<Tensors>>, Rows = OnPolicyRows> extends LearnerParts<Rows> {
  /** Gives a distribution over actions, or with `exploration` the action itself. */
  readonly actor: Policy;
  /** Gives the value of a state, `[batch, 1]`, or with `actionTargets` that of each discrete action. */
  readonly critic: Network;
  /** Perturbs the actor's actions while collecting, as `epsilonGreedy` does. */
  readonly exploration?: Exploration;
  /**
   * One update from all the rows of each batch, ahead of its minibatches, as TRPO's actor makes. Its `step` counts
   * batches. Its terms and metrics are logged too, unless the minibatches' loss has one of the same name.
   */
  readonly wholeBatch?: Omit<LearnerParts<Rows>, 'delayed'>;
  /** Whether a loss reads `oldPolicy`. */
  readonly withOldPolicy?: boolean;
  /**
   * Gives the advantages and value targets of a batch whose axis 1 is time. Default: GAE.
   *
   * @param logProbs - Gives each action's log-probability now, and when it was taken.
   */
  readonly estimator?: (
    steps: Trajectories,
    logProbs: () => Record<'logProb' | 'actionLogProb', tf.Tensor>,
  ) => Estimate;
  /** For a critic of discrete actions, in place of an estimator: gives each step's `valueTarget`, as `qLambda` does. */
  readonly actionTargets?: (steps: ActionTrajectories) => tf.Tensor;
  /**
   * With `supports.demonstrations`: gives the rewards to learn from, `[envs, time, 1]`, in place of the environment's.
   * `normalizeReward` then applies to these. Reported returns stay the environment's.
   */
  readonly reward?: (steps: EncodedTransitions & { readonly demonstration: EncodedTransitions }) => tf.Tensor;
}

/** What `build` returns for the offline loop. */
export interface OfflineParts extends LearnerParts<ReplayRows> {
  /** Gives a distribution over actions, or the action itself. */
  readonly actor: Actor<Distribution<Tensors>> | Network;
  /** For `agent.value`: gives the value of each discrete action, or of `[observation, action]`. An ensemble's mean counts. A team has none. */
  readonly critic?: Network | Ensemble;
  /** Gives the loss whole sequences, and the actor a state of the algorithm's own. It is for one agent. */
  readonly sequenceModel?: SequenceModel;
  /** Whether the loss's `tdError` is a square. A priority is then its root. */
  readonly squaredError?: boolean;
  /** What `normalizeReward` divides by: the typical reward (the default), or the largest discounted return so far. */
  readonly rewardScale?: 'typical-reward' | 'largest-return';
  /** Makes the replay buffer, from the options that the loop would have given `replayBuffer`. */
  buffer?<Fields>(usual: ReplayBufferOptions<TensorDict<Fields>>): ReplayBuffer<TensorDict<Fields>>;
}

/** What `build` returns for the off-policy loop. */
export interface OffPolicyParts extends OfflineParts {
  /** Perturbs the actor's actions while collecting, as `epsilonGreedy` does. */
  readonly exploration?: Exploration;
  /** Collects in place of the actor. Its `observation` is encoded, and it draws from `keyedRng(key)`. */
  readonly exploringPolicy?: PolicyFunction;
  /** With `centralCritic`: gives the actions that the other agents' critics expect next. */
  readonly targetActor?: Network;
}

/** What `build` returns for the search loop. */
export interface SearchParts extends LearnerParts<SearchRows> {
  /** Gives the search its priors. */
  readonly actor: Actor<Categorical>;
  /** Gives the search its values, as `valueTarget` has them. */
  readonly critic: Network;
  /** How self-play searches: `gumbel()` or `puct()`, of `@rl/search`. */
  readonly search: Method;
}

/** On-policy parts whose loss gets {@link PartialOnPolicyRows}, since they have the entry `Key`. */
type PartsWith<Key extends keyof OnPolicyParts> = OnPolicyParts<
  Actor<Distribution<Tensors>> | Network,
  PartialOnPolicyRows
> &
  Required<Pick<OnPolicyParts, Key>>;

/** What `build` returns for each loop. */
export interface LoopParts {
  readonly 'on-policy':
    | (OnPolicyParts & { readonly exploration?: undefined; readonly actionTargets?: undefined })
    | PartsWith<'exploration'>
    | PartsWith<'actionTargets'>;
  readonly 'off-policy': OffPolicyParts;
  readonly offline: OfflineParts;
  readonly search: SearchParts;
}

const { boolean, callback, custom, optional } = schema;
const has = (method: string, wanted: string): OptionSet[string] =>
  custom((value) => isRecord(value) && typeof value[method] === 'function', wanted);
const allHave = (method: string, example: string): OptionSet[string] =>
  custom(
    (value) => isRecord(value) && Object.values(value).every((part) => typeof Object(part)[method] === 'function'),
    `a record by name, such as ${example}`,
  );
const network = has('apply', 'a network, such as task.network() makes');
const exploration = optional(has('perturb', 'an exploration, such as epsilonGreedy() makes'));
const UPDATES = {
  optimizers: allHave('step', '{ critic: adam({ critic }, { learningRate }) }'),
  after: optional(allHave('update', '{ target: softUpdate(critic, target, { tau }) }')),
};
const LEARNER = {
  actor: network,
  loss: callback(),
  ...UPDATES,
  delayed: optional(schema.record({ period: schema.count, ...UPDATES })),
};
const OFFLINE = {
  ...LEARNER,
  critic: optional(network),
  sequenceModel: optional(SEQUENCE_MODEL),
  squaredError: optional(boolean),
  rewardScale: optional(schema.oneOf(['typical-reward', 'largest-return'])),
  buffer: optional(callback()),
};

export const PART_SCHEMAS: Record<LoopName, OptionSet> = {
  'on-policy': {
    ...LEARNER,
    critic: network,
    exploration,
    wholeBatch: optional(schema.record({ loss: callback(), ...UPDATES })),
    withOldPolicy: optional(boolean),
    estimator: optional(callback()),
    actionTargets: optional(callback()),
    reward: optional(callback()),
  },
  'off-policy': {
    ...OFFLINE,
    exploration,
    exploringPolicy: optional(callback()),
    targetActor: optional(network),
  },
  offline: OFFLINE,
  search: { ...LEARNER, critic: network, search: METHOD },
};
