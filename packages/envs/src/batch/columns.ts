import { binary, composite, unbounded } from '@rl/tensor';
import type { CompositeSpec, Infer, Outcome, Spec, StepPosition } from '@rl/tensor';
import { agentRewardSpec } from '../agents/groups.js';
import type { EnvDefinition } from '../env.js';

/** The arrays of a batch of environments, with one row for each. */
export type Columns<O extends Spec = Spec> = {
  readonly observation: Infer<O>;
  readonly position: StepPosition;
  readonly outcome: Outcome<Infer<O>>;
};

/** The spec of one row of {@link Columns}. */
export function columnSpecs({
  observation,
  agents,
}: EnvDefinition): Record<'position' | 'outcome', CompositeSpec> & { observation: Spec } {
  const [flag, counter] = [binary({ shape: [1] }), unbounded({ shape: [1], dtype: 'float64' })];
  const reward = unbounded({ shape: [1] });
  const rewards = { reward, ...(agents && { agentReward: agentRewardSpec(agents) }) };
  return {
    observation,
    position: composite({ streamId: counter, episodeId: counter, stepCount: counter, isFirst: flag }),
    outcome: composite({ observation, ...rewards, terminated: flag, truncated: flag, done: flag }),
  };
}

/** Whether an episode has ended and its environment has not been reset yet. */
export function awaitsReset({ outcome, position }: Pick<Columns, 'position'> & { outcome: Outcome<unknown> }): boolean {
  const [done, isFirst] = [outcome.done.data, position.isFirst.data];
  for (let row = 0; row < done.length; row++) if (done[row] === 1 && isFirst[row] === 0) return true;
  return false;
}
