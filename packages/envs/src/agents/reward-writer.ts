import { KEYS, type Fields, type Outcome } from '@rl/tensor';
import { observationWriter, type ObservationWriter } from '../batch/observation-writer.js';
import type { StepResult } from '../env.js';
import { ValueProblem } from '../value-problem.js';
import { agentRewardSpec, type AgentGroups } from './groups.js';

/** As a share of the rewards' mean size. Rounding to float32 stays far below it. */
const MEAN_TOLERANCE = 1e-4;

/** Checks the agents' rewards of a step, and copies them into a row of a batch's columns. Allocates nothing. */
export class AgentRewardWriter {
  private readonly writer: ObservationWriter;
  private readonly groups: { readonly count: number; readonly data: Float32Array }[];

  constructor(agents: AgentGroups, columns: NonNullable<Outcome['agentReward']>) {
    this.writer = observationWriter(agentRewardSpec(agents), columns as Fields, [KEYS.agentReward]);
    this.groups = Object.entries(agents).map(([name, { count }]) => ({ count, data: columns[name].data }));
  }

  write({ agentReward, reward }: StepResult, row: number): void {
    this.writer.write(agentReward, row);
    let sum = 0;
    let size = 0;
    let agents = 0;
    for (let group = 0; group < this.groups.length; group++) {
      const { count, data } = this.groups[group];
      for (let i = row * count; i < (row + 1) * count; i++) {
        sum += data[i];
        size += Math.abs(data[i]);
      }
      agents += count;
    }
    if (Math.abs(Math.fround(reward) * agents - sum) <= MEAN_TOLERANCE * size + 2 ** -126) return;
    throw new ValueProblem([KEYS.reward], `is ${reward}; it must be the mean over all agents, ${sum / agents}`);
  }
}
