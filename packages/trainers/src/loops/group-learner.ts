import { defineLoss, type LossResult } from '@rl/objectives';
import type { Group } from '../agents/group.js';
import { learner, type Learner, type Updates } from '../algorithm/learner.js';
import type { LearnerParts, NamedUpdates, OnPolicyRows, ReplayRows, SearchRows } from '../algorithm/parts.js';
import type { LoopContext } from './loop.js';
import { checkLoss, type LossTrial } from './loss-check.js';

const inOrder = ({ optimizers, after = {} }: NamedUpdates): Updates => ({
  optimizers: Object.values(optimizers),
  after: Object.values(after),
});

/**
 * Tries a group's loss, and joins it to its updates. The learner takes steps as they are stored.
 *
 * @param report - Changes the loss's result before it is logged.
 * @param name - Tells a group's learners apart, in checkpoints and in their random draws.
 */
export function groupLearner<Stored, Batch extends OnPolicyRows | ReplayRows | SearchRows>(
  { shards }: LoopContext,
  group: Group,
  parts: LearnerParts<Batch>,
  trial: LossTrial<Stored, Batch>,
  report = (result: LossResult): LossResult => result,
  name = 'learner',
): Learner<Stored, LossResult> {
  const { delayed } = parts;
  const loss = defineLoss(trial.where, { trains: {} }, (batch: Batch, { rng, step }) => {
    return { metrics: {}, ...parts.loss(batch, rng, step()) };
  });
  checkLoss(loss, trial);
  const made = learner<Stored, LossResult>({
    loss: (stored, rng, step) => report(loss(trial.toBatch(stored), rng, step)),
    ...inOrder(parts),
    delayed: delayed && { period: delayed.period, ...inOrder(delayed) },
    rng: group.rng.split(name),
    shards,
  });
  return group.parts.keep(name, made);
}
