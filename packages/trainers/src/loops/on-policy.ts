import * as tf from '@tensorflow/tfjs-core';
import { asSequences, eachMinibatch } from '@rl/buffers/internal';
import type { Collected } from '@rl/collectors';
import { actionMask, policy, type Actor, type Distribution } from '@rl/nn';
import { gae, type LossResult } from '@rl/objectives';
import { compile, type AsArrays, type Tensors } from '@rl/runtime';
import { actionKind, UsageError, zeros, type NdArray, type TensorDict } from '@rl/tensor';
import { jointPolicy, type Acting } from '../agents/acting.js';
import { stateContext } from '../agents/central.js';
import type { Group } from '../agents/group.js';
import { predict, type Predictor } from '../agents/predictions.js';
import { presence } from '../agents/presence.js';
import { forEachAgent, groupColumns, groupSteps, lossRows } from '../agents/rows.js';
import type { RowOptions, StoredSteps, StoredTransitions } from '../agents/rows.js';
import type { AlgorithmDefinition } from '../algorithm/define.js';
import type { LoopOptions } from '../algorithm/options.js';
import type { LoopParts, OnPolicyRows } from '../algorithm/parts.js';
import { memorySettings } from '../model/memory.js';
import { exploringPolicy, withHeldSchedule } from './exploring.js';
import { groupLearner } from './group-learner.js';
import { GroupTask } from './group-task.js';
import { collectingRounds, joinResults, stepsInRounds, UpdateCount, type Loop, type LoopContext } from './loop.js';
import { exampleSteps } from './loss-check.js';
import { NoveltyBonus, type NoveltyScale } from './novelty/novelty-bonus.js';
import { ReturnScaler } from './return-scaler.js';
import { openSource } from './source.js';

type Definition = AlgorithmDefinition<'on-policy'>;
type Options = LoopOptions<'on-policy'>;
type Parts = LoopParts['on-policy'];

/** What is estimated for each step of a group, once a batch is whole. */
type Estimates = Partial<Omit<OnPolicyRows, 'observation' | 'action' | 'valid'>>;
type Rollout = StoredTransitions & { readonly done: tf.Tensor; readonly actionLogProb?: tf.Tensor };
type Minibatch = StoredSteps & Estimates;

const SEQUENCE_LENGTH = 32;
const NOVELTY: NoveltyScale = { size: 0.1, halfLife: 1000 };

/** The steps that stay together in a minibatch: one, or with memory a sequence. */
function sequenceLength(options: Options): number {
  const { stepsPerEnv } = options;
  const memory = memorySettings(options);
  if (!memory) return 1;
  let length = memory.sequenceLength ?? Math.min(SEQUENCE_LENGTH, stepsPerEnv);
  if (memory.sequenceLength === undefined) while (stepsPerEnv % length > 0) length++;
  if (stepsPerEnv % length === 0) return length;
  throw new UsageError(
    `memory.sequenceLength is ${length}, which does not divide stepsPerEnv, ${stepsPerEnv}. Change one.`,
  );
}

/** The sequences of a minibatch: enough for `batchSize` steps. */
const minibatchSize = (options: Options): number =>
  Math.ceil((options.batchSize ?? options.envs * options.stepsPerEnv) / sequenceLength(options));

function totalUpdates(steps: number, options: Options): number {
  const rows = options.envs * options.stepsPerEnv;
  const minibatches = Math.ceil(rows / sequenceLength(options) / minibatchSize(options));
  return (stepsInRounds(steps, options) / rows) * options.epochs * minibatches;
}

function distribution({ actor }: Parts, observation: OnPolicyRows['observation']): Distribution<Tensors> {
  const output = actor.apply(observation);
  if (!(output instanceof tf.Tensor)) return output;
  throw new UsageError('withOldPolicy needs an actor that gives a distribution, as task.actor() does.');
}

/** What a group's loss needs beside the collected steps. */
export function estimate(
  group: Group,
  { gamma, lambda, context }: Pick<Options, 'gamma' | 'lambda'> & Pick<RowOptions, 'context'>,
  parts: Parts,
  batch: Rollout,
): Estimates {
  const { critic, actionTargets, estimator = (steps) => gae(steps, { gamma, lambda, timeAxis: 1 }) } = parts;
  const { observation, action, next } = groupSteps(group, batch, { context });
  const actionLogProb = batch.actionLogProb && groupColumns(group, batch.actionLogProb, 1);
  const stays = presence(group, batch.next.observation);
  const allDone = forEachAgent(group, batch.done);
  const done = stays ? tf.logicalOr(allDone, tf.logicalNot(stays)) : allDone;
  const collected = {
    ...(actionLogProb && { actionLogProb }),
    oldPolicy: parts.withOldPolicy ? distribution(parts, observation).parameters() : {},
  };
  if (actionTargets) {
    const nextActionValues = critic.apply(next.observation);
    const nextActionMask = actionMask(next.observation);
    return { ...collected, valueTarget: actionTargets({ ...next, done, nextActionValues, nextActionMask }) };
  }
  const value = critic.apply(observation);
  const nextValue = critic.apply(next.observation);
  const logProbs = (): Record<'logProb' | 'actionLogProb', tf.Tensor> => {
    if (!actionLogProb) throw new UsageError('With exploration, actions have no log-probability for the estimator.');
    return { actionLogProb, logProb: tf.expandDims(distribution(parts, observation).logProb(action), -1) };
  };
  return { ...collected, stateValue: value, ...estimator({ ...next, done, value, nextValue }, logProbs) };
}

/** Refuses parts that do not go together. */
function checkParts(name: string, { action }: Group, parts: Parts): void {
  if (parts.actionTargets && parts.estimator)
    throw new UsageError(`${name}: build returns both estimator and actionTargets. Keep one.`);
  if (parts.actionTargets && actionKind(action) !== 'discrete')
    throw new UsageError(`${name}: actionTargets is for discrete actions, but the action is ${action}.`);
}

/** One group's share of the loop. */
interface GroupTrainer extends Predictor {
  readonly parts: Parts;
  /** What the last update returned. */
  readonly latest?: AsArrays<LossResult>;
  /** Makes all the updates from one batch. */
  learn(batch: TensorDict<Collected>, onUpdate: () => void): void;
}

function groupTrainer(run: LoopContext, definition: Definition, options: Options, group: Group): GroupTrainer {
  const { agents, steps } = run;
  const context = options.centralCritic ? stateContext(agents, group) : undefined;
  const task = new GroupTask(group, { agents, definition, steps, updates: totalUpdates(steps, options) });
  const parts = task.adopt(() => definition.build(task, options));
  checkParts(definition.name, group, parts);
  const critic = parts.actionTargets ? { actionCritic: parts.critic } : { stateCritic: parts.critic };
  const predictor = { actor: parts.actor, ...critic, context };
  const length = sequenceLength(options);

  const learner = groupLearner<Minibatch, OnPolicyRows>(run, group, parts, {
    where: `The loss of ${definition.name}`,
    toBatch: (minibatch) => lossRows(group, minibatch, { context }) as OnPolicyRows,
    example(rows) {
      const { next, ...example } = exampleSteps(agents, rows, group.memory && length);
      const scalars = zeros(next.reward.shape.toSpliced(-1, 0, ...(group.name === undefined ? [] : [group.count])));
      return {
        ...example,
        ...(!parts.exploration && { actionLogProb: scalars }),
        ...(!parts.actionTargets && { stateValue: scalars, advantage: scalars }),
        valueTarget: scalars,
        oldPolicy: {},
      };
    },
    prepare(batch) {
      if (!predict(group, predictor, batch).logProbability && !parts.exploration)
        throw new UsageError(
          `${definition.name}: on-policy, the actor must give a distribution, as task.actor() does, or have an exploration.`,
        );
      return parts.withOldPolicy ? { ...batch, oldPolicy: distribution(parts, batch.observation).parameters() } : batch;
    },
  });
  const scaler = options.normalizeReward ? new ReturnScaler(group, options) : undefined;
  const novelty = NoveltyBonus.of(group, options, NOVELTY);
  const shuffling = group.parts.keep('shuffling', group.rng.split('minibatches'));
  const estimator = compile((batch: Rollout) => estimate(group, { ...options, context }, parts, batch));
  group.parts.keep('estimate', estimator);
  let estimates: AsArrays<Estimates> | undefined;
  let latest: GroupTrainer['latest'];

  return {
    ...predictor,
    parts,
    get latest() {
      return novelty ? novelty.report(latest) : latest;
    },
    rewardScale: () => scaler?.deviation ?? 1,
    learn(collected, onUpdate) {
      const batch = collected as TensorDict<Collected & Record<'actionLogProb' | 'recurrentState', NdArray>>;
      const own = group.memory
        ? batch.select('observation', 'action', 'isFirst', 'recurrentState')
        : batch.select('observation', 'action');
      const { actionLogProb, next } = batch.fields;
      const scaled = scaler?.scale(batch) ?? next;
      const rollout = {
        ...own.fields,
        ...(actionLogProb && { actionLogProb }),
        done: next.done,
        next: novelty ? novelty.addTo(scaled, novelty.observe(batch.fields)) : scaled,
      };
      const all = own.with((estimates = estimator(rollout, estimates)));
      const rows = group.memory ? asSequences(all, length) : all.reshape([-1]);
      eachMinibatch(rows, minibatchSize(options), options.epochs, shuffling, (minibatch) => {
        // Without a present agent the gradient is 0, but an optimizer's momentum would still move the weights.
        const isEmpty = presence(group, minibatch.observation)?.data.includes(1) === false;
        if (!isEmpty) latest = learner.update(minibatch, latest);
        onUpdate();
      });
    },
  };
}

/** Collect a batch, estimate its advantages, and learn from each step `epochs` times. */
export function onPolicyLoop(run: LoopContext, definition: Definition, options: Options): Loop {
  const { agents } = run;
  const trainers = agents.groups.map((group) => groupTrainer(run, definition, options, group));
  const explores = trainers.some(({ parts }) => parts.exploration);
  if (explores && !trainers.every(({ parts }) => parts.exploration))
    throw new UsageError(
      `${definition.name}: on-policy, build must return an exploration for every group or for none.`,
    );
  const exploring = (withLogProb: boolean): Acting =>
    jointPolicy(agents, (i) => exploringPolicy(definition.name, trainers[i].parts, options), withLogProb);
  const collecting = {
    envs: options.envs,
    stepsPerEnv: options.stepsPerEnv,
    freeRunning: definition.supports.policyLag,
  };
  const source = openSource(run, exploring(!explores), collecting);
  const updates = run.parts.keep('updates', new UpdateCount());
  return {
    ...collectingRounds(source, (batch) => {
      if (updates.value === 0) agents.prime(batch.fields);
      trainers.forEach((trainer, i) => trainer.learn(batch, () => (updates.value += Number(i === 0))));
      agents.observe(batch.fields);
    }),
    updates: () => updates.value,
    latest: () => joinResults(agents.groups, trainers),
    greedy: jointPolicy(agents, (i) => ({ policy: policy(trainers[i].actor as Actor, 'deterministic') })),
    sampling: explores ? withHeldSchedule(exploring(false), () => source.steps) : exploring(false),
    predictors: trainers,
  };
}
