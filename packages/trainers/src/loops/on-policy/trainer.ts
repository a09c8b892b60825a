import type { Collected } from '@rl/collectors';
import type { LossResult } from '@rl/objectives';
import { currentRuntime, type AsArrays } from '@rl/runtime';
import { actionKind, UsageError, zeros, type NdArray, type TensorDict } from '@rl/tensor';
import { stateContext } from '../../agents/central.js';
import type { Group } from '../../agents/group.js';
import { predict, type Predictor } from '../../agents/predictions.js';
import { lossRows } from '../../agents/rows.js';
import type { AlgorithmDefinition } from '../../algorithm/define.js';
import type { LoopOptions } from '../../algorithm/options.js';
import type { LoopParts, OnPolicyRows } from '../../algorithm/parts.js';
import type { Demonstrations } from '../demonstrations.js';
import { groupLearner } from '../group-learner.js';
import { GroupTask } from '../group-task.js';
import { stepsInRounds, type LoopContext } from '../loop.js';
import { exampleSteps, type LossTrial } from '../loss-check.js';
import { NoveltyBonus, type NoveltyScale } from '../novelty/novelty-bonus.js';
import { ReturnScaler } from '../return-scaler.js';
import { inOneCall, updateByUpdate } from './calls.js';
import { EndFinder } from './ends.js';
import { distribution, estimate, learnedFrom, type Estimates, type Rollout } from './estimate.js';
import { ownReward } from './own-reward.js';
import { joinStages, learnInPhase, type Minibatch, type Phase, type Stage } from './phase.js';
import { phaseSizes } from './sizes.js';

type Definition = AlgorithmDefinition<'on-policy'>;
type Options = LoopOptions<'on-policy'>;
type Parts = LoopParts['on-policy'];

const NOVELTY: NoveltyScale = { size: 0.1, halfLife: 1000 };

/** Refuses parts that do not go together. */
function checkParts({ name, supports }: Definition, { action }: Group, parts: Parts): void {
  if (parts.reward && !supports.demonstrations)
    throw new UsageError(
      `${name}: reward needs supports.demonstrations. To reshape rewards, transform the environment.`,
    );
  if (parts.actionTargets && parts.estimator)
    throw new UsageError(`${name}: build returns both estimator and actionTargets. Keep one.`);
  if (parts.actionTargets && actionKind(action) !== 'discrete')
    throw new UsageError(`${name}: actionTargets is for discrete actions, but the action is ${action}.`);
}

/** One group's share of the loop. */
export interface GroupTrainer extends Predictor {
  readonly parts: Parts;
  /** What the last update returned. */
  readonly latest?: AsArrays<LossResult>;
  readonly phase: Phase;
  /** Makes all the updates from one batch. */
  learn(batch: TensorDict<Collected>): void;
}

export function groupTrainer(
  run: LoopContext,
  definition: Definition,
  options: Options,
  group: Group,
  demonstrations?: Demonstrations,
): GroupTrainer {
  const { agents, steps } = run;
  const context = options.centralCritic ? stateContext(agents, group) : undefined;
  const sizes = phaseSizes(options);
  const updates = (stepsInRounds(steps, options) / (options.envs * options.stepsPerEnv)) * sizes.updates;
  const task = new GroupTask(group, { agents, definition, steps, updates });
  const parts = task.adopt(() => definition.build(task, options));
  checkParts(definition, group, parts);
  const critic = parts.actionTargets ? { actionCritic: parts.critic } : { stateCritic: parts.critic };
  const predictor = { actor: parts.actor, ...critic, context };

  const trial: LossTrial<Minibatch, OnPolicyRows> = {
    where: `The loss of ${definition.name}`,
    toBatch: ({ demonstration, ...own }) =>
      ({
        ...lossRows(group, own, { context }),
        ...(demonstration && { demonstration: lossRows(group, demonstration, {}) }),
      }) as OnPolicyRows,
    example(rows) {
      const { next, ...example } = exampleSteps(agents, rows, group.memory && sizes.length);
      const scalars = zeros(next.reward.shape.toSpliced(-1, 0, ...(group.name === undefined ? [] : [group.count])));
      return {
        ...example,
        ...(!parts.exploration && { actionLogProb: scalars }),
        ...(!parts.actionTargets && { stateValue: scalars, advantage: scalars }),
        valueTarget: scalars,
        oldPolicy: {},
        ...(demonstrations && { demonstration: { ...example, next } }),
      };
    },
    prepare(batch) {
      if (!predict(group, predictor, batch).logProbability && !parts.exploration)
        throw new UsageError(
          `${definition.name}: on-policy, the actor must give a distribution, as task.actor() does, or have an exploration.`,
        );
      return parts.withOldPolicy ? { ...batch, oldPolicy: distribution(parts, batch.observation).parameters() } : batch;
    },
  };
  const stages: Stage[] = [{ learner: groupLearner(run, group, parts, trial), sizes }];
  if (parts.wholeBatch) {
    const whole = { ...trial, where: `The wholeBatch loss of ${definition.name}` };
    // Shards cannot divide the loops in which an optimizer evaluates the loss again.
    const learner = groupLearner({ ...run, shards: 1 }, group, parts.wholeBatch, whole, undefined, 'wholeBatchLearner');
    stages.unshift({ learner, sizes: phaseSizes({ ...options, epochs: 1, batchSize: null }) });
  }
  const scaler = options.normalizeReward ? new ReturnScaler(group, options) : undefined;
  const withOwnReward = parts.reward && ownReward(definition.name, group, parts.reward);
  const novelty = NoveltyBonus.of(group, options, NOVELTY);
  const shuffling = group.parts.keep('shuffling', group.rng.split('minibatches'));
  const estimateFor = (rollout: Rollout): Estimates => estimate(group, { ...options, context }, parts, rollout);
  const phase: Phase = (rollout, orders) => {
    const estimated = { ...learnedFrom(group, rollout), ...estimateFor(rollout) };
    return joinStages(stages.map((stage) => learnInPhase(group, stage.learner, stage.sizes, estimated, orders)));
  };

  const learnFrom = group.parts.keep(
    'phase',
    currentRuntime().compiled && (run.shards ?? 1) === 1
      ? inOneCall({ group, sizes, shuffling }, phase)
      : updateByUpdate({ group, sizes, shuffling }, stages, estimateFor),
  );
  const hasPlainCritic = group.name === undefined && !group.memory && !context && !parts.actionTargets;
  const ends = hasPlainCritic ? new EndFinder(options.envs, options.stepsPerEnv) : undefined;
  let latest: GroupTrainer['latest'];

  return {
    ...predictor,
    parts,
    get latest() {
      return novelty ? novelty.report(latest) : latest;
    },
    rewardScale: () => scaler?.deviation ?? 1,
    phase,
    learn(collected) {
      const demonstration = demonstrations?.draw(collected.batchShape);
      const rewarded = withOwnReward?.(collected, demonstration!) ?? collected;
      const batch = rewarded as TensorDict<Collected & Record<'actionLogProb' | 'recurrentState', NdArray>>;
      const { observation, action, isFirst, recurrentState, actionLogProb, next } = batch.fields;
      const scaled = scaler?.scale(batch) ?? next;
      const found = ends?.find(next.done, next.observation);
      const rollout = {
        observation,
        action,
        ...(group.memory && { isFirst, recurrentState }),
        ...(actionLogProb && { actionLogProb }),
        ...(demonstration && { demonstration }),
        done: next.done,
        ...(found && { ends: found }),
        next: novelty ? novelty.addTo(scaled, novelty.observe(batch.fields)) : scaled,
      };
      latest = learnFrom.run(rollout, latest);
    },
  };
}
