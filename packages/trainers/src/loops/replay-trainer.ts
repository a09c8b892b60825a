import type { Collected } from '@rl/collectors';
import { LargestReturn, TypicalReward } from '@rl/envs/internal';
import type { LossResult } from '@rl/objectives';
import type { AsArrays } from '@rl/runtime';
import { KEYS, zeros, type NdArray, type TensorDict } from '@rl/tensor';
import { globalState } from '../agents/central.js';
import type { Group } from '../agents/group.js';
import { predict, type Predictor } from '../agents/predictions.js';
import { groupSteps, lossRows, type RowOptions, type StoredTransitions } from '../agents/rows.js';
import type { AnyDefinition } from '../algorithm/define.js';
import type { LoopOptions } from '../algorithm/options.js';
import type { OfflineParts, ReplayRows } from '../algorithm/parts.js';
import type { Memory } from '../model/memory.js';
import { groupLearner } from './group-learner.js';
import type { LoopContext } from './loop.js';
import { exampleSteps, type LossTrial } from './loss-check.js';
import { NoveltyBonus, type NoveltyScale } from './novelty/novelty-bonus.js';
import { Replay, type Learning } from './replay.js';
import { RewardUnit } from './reward-unit.js';
import { firstSteps } from './sequence-model.js';

const NOVELTY: NoveltyScale = { size: 1, halfLife: 100 };

/** One group's share of the off-policy or the offline loop. */
export interface ReplayTrainer extends Predictor {
  readonly replay: Replay;
  /** What the last update returned. */
  readonly latest?: AsArrays<LossResult>;
  /** Whether its actor gives a distribution. */
  readonly isStochastic: boolean;
  /** Stores some steps, and measures their rewards. */
  store(batch: TensorDict<Collected>): void;
  /** Stores the transitions that hindsight has made of some steps. */
  storeCopies(copies: TensorDict<Collected>): void;
}

/** Joins what an algorithm has built for a group to a learner and a replay buffer. */
export function replayTrainer(
  run: LoopContext,
  { name, supports }: AnyDefinition,
  options: LoopOptions<'offline'> & Partial<Pick<LoopOptions<'off-policy'>, 'novelty'>>,
  group: Group,
  parts: OfflineParts,
  {
    context,
    ...sizes
  }: Pick<Learning, 'capacity' | 'updates' | 'sequences' | 'phaseLength'> & Pick<RowOptions, 'context'>,
): ReplayTrainer {
  const { gamma, nSteps, prioritized, normalizeReward } = options;
  const { sequences } = sizes;
  const measure = parts.rewardScale === 'largest-return' ? new LargestReturn(gamma) : new TypicalReward();
  const unit = normalizeReward ? group.parts.keep('rewardUnit', new RewardUnit(group, measure)) : undefined;
  // Where the largest return is 1, the bonus of a whole horizon must be no more than that of one step elsewhere.
  const size = NOVELTY.size * (unit && measure instanceof LargestReturn ? Math.max(1 - gamma, 1e-3) : 1);
  const novelty = NoveltyBonus.of(group, { novelty: null, ...options }, { ...NOVELTY, size });
  const isTeam = supports.agents === 'team';
  const rowOptions: RowOptions = {
    context,
    targetMemory: group.parts.find<Memory>('memoryTarget'),
    burnIn: sequences?.burnIn,
    window: { steps: nSteps, gamma },
    team: isTeam ? { state: supports.globalState ? (seen) => globalState(run.agents, seen) : undefined } : undefined,
  };
  const { actor, sequenceModel } = parts;
  const predictor = { actor, sequenceModel, actionCritic: isTeam ? undefined : parts.critic, context };
  let isStochastic = false;

  const trial: LossTrial<StoredTransitions, ReplayRows> = {
    where: `The loss of ${name}`,
    toBatch(stored) {
      const rows = (
        sequenceModel ? { ...groupSteps(group, stored), isFirst: stored.isFirst } : lossRows(group, stored, rowOptions)
      ) as ReplayRows;
      return unit ? { ...rows, next: { ...rows.next, reward: unit.scale(rows.next.reward) } } : rows;
    },
    example(rows) {
      const example = exampleSteps(run.agents, rows, sequences && sequences.burnIn + sequences.length);
      const scalars = zeros(example.next.reward.shape);
      return {
        ...example,
        ...(sequenceModel && { isFirst: example.next.terminated }),
        ...(sequenceModel?.readEpisodes && { returnToGo: scalars, stepCount: scalars }),
        ...(prioritized && { priorityWeight: scalars }),
        ...(nSteps > 1 && !sequences && { stepsToNextObs: scalars }),
      };
    },
    prepare(batch) {
      // A team's rows hold all of its agents, and a policy's hold one.
      const rows = sequenceModel ? firstSteps(sequenceModel, batch) : batch;
      if (!isTeam) isStochastic = predict(group, predictor, rows).logProbability !== undefined;
      return batch;
    },
  };
  const learner = groupLearner(run, group, parts, trial, unit && ((result) => unit.report(result)));
  const { squaredError, buffer } = parts;
  // The buffer holds the novelty apart from the rewards, so that the bonus of old steps fades too.
  const withBonus: Learning['withBonus'] =
    novelty &&
    ((steps) => {
      const { novelty: stored, ...next } = steps.next as Collected['next'] & { readonly novelty: NdArray };
      return { ...steps, next: novelty.addTo(next, stored, unit?.size || 1) };
    });
  // Shards divide a call's input among them.
  const phaseLength = (run.shards ?? 1) > 1 ? undefined : sizes.phaseLength;
  const replay = new Replay(group, options, { ...sizes, phaseLength, learner, squaredError, buffer, withBonus });
  return {
    ...predictor,
    replay,
    get latest() {
      return novelty ? novelty.report(replay.latest) : replay.latest;
    },
    isStochastic,
    rewardScale: () => unit?.size || 1,
    store(collected) {
      // A sequence model's loss never reads the states that its policy had.
      const batch =
        sequenceModel && KEYS.recurrentState in collected.fields
          ? ((collected as TensorDict).exclude(KEYS.recurrentState) as typeof collected)
          : collected;
      replay.store(
        novelty ? batch.with({ next: { ...batch.fields.next, novelty: novelty.observe(batch.fields) } }) : batch,
      );
      unit?.observe(batch.fields);
    },
    storeCopies(copies) {
      replay.write(copies);
      // Until a real goal is reached, theirs may be the only rewards.
      if (unit?.size === 0) unit.observe(copies.fields);
    },
  };
}
