import { KEYS, type LeafSpec, type NdArray, type Path } from '@rl/tensor';
import { entryAt, formatPath, formatShape, leafSpecs, unravel } from '@rl/tensor/internal';
import type { AsyncBatchedEnv } from '../batch/batched-env.js';

/** The range of the values of one array of the observation. */
interface Extent {
  readonly path: Path;
  readonly spec: LeafSpec;
  readonly min: Float64Array;
  readonly max: Float64Array;
  outOfBounds?: string;
}

const rounded = (value: number): number => Number(value.toPrecision(7));

function elementName({ path, spec }: Extent, element: number): string {
  const index = spec.shape.length === 0 ? '' : formatShape(unravel(element, spec.shape));
  return `${formatPath([KEYS.observation, ...path])}${index}`;
}

/** Watches one environment under random actions, and says what would get in the way of learning. */
export class Survey {
  steps = 0;
  readonly returns: number[] = [];
  private readonly extents: Extent[];
  private episodeReturn = 0;
  private minReward = Infinity;
  private maxReward = -Infinity;
  private terminations = 0;

  constructor(private readonly envs: AsyncBatchedEnv) {
    this.extents = leafSpecs(envs.definition.observation).map(([path, spec]) => {
      const [min, max] = [Infinity, -Infinity].map((start) => new Float64Array(spec.size).fill(start));
      return { path, spec, min, max };
    });
    this.see(envs.observation, 'after the first reset');
  }

  /** Takes note of the latest step and of the reset that followed it, if any. */
  record(): void {
    const { observation, reward, agentReward, terminated, done } = this.envs.outcome;
    this.see(observation, `at step ${++this.steps}`);
    // The mean over agents says too little: in a zero-sum game it is always 0.
    for (const { data } of Object.values(agentReward ?? { reward })) {
      this.minReward = Math.min(this.minReward, ...data);
      this.maxReward = Math.max(this.maxReward, ...data);
    }
    this.episodeReturn += reward.data[0];
    this.terminations += terminated.data[0];
    if (done.data[0] === 0) return;
    this.returns.push(this.episodeReturn);
    this.episodeReturn = 0;
    this.see(this.envs.observation, `in the reset after step ${this.steps}`);
  }

  errors(): string[] {
    return this.extents.flatMap(({ outOfBounds }) => outOfBounds ?? []);
  }

  warnings(): string[] {
    return [...this.actionWarnings(), ...this.observationWarnings(), ...this.episodeWarnings()];
  }

  /** Apart from the others, since it matters only at the difficulty at which training starts. */
  rewardWarnings(): string[] {
    const { steps, minReward, maxReward } = this;
    // A constant reward still teaches something if the agent's actions decide when it stops.
    if (minReward !== maxReward || (minReward !== 0 && this.terminations > 0)) return [];
    return [
      `Every reward in ${steps} random steps was ${rounded(minReward)}` +
        `${minReward === 0 ? '' : ' and no episode terminated'}, so an agent has little to learn from at first. ` +
        'Consider rewarding progress, or starting some episodes nearer the goal.',
    ];
  }

  private see(observation: unknown, when: string): void {
    for (const extent of this.extents) {
      const { path, spec, min, max } = extent;
      (entryAt(observation, path) as NdArray).data.forEach((value, i) => {
        min[i] = Math.min(min[i], value);
        max[i] = Math.max(max[i], value);
        if (extent.outOfBounds !== undefined || spec.allows(value, i)) return;
        extent.outOfBounds =
          `${elementName(extent, i)} is ${rounded(value)} ${when}, but its spec is ${spec}. ` +
          'Widen the spec, or keep the value inside it.';
      });
    }
  }

  private actionWarnings(): string[] {
    return leafSpecs(this.envs.definition.action, [KEYS.action]).flatMap(([path, spec]) => {
      const open = spec.kind === 'bounded' && ![...spec.low, ...spec.high].every(Number.isFinite);
      if (!open && spec.kind !== 'unbounded') return [];
      return `${formatPath(path)} has no finite bounds, so it cannot be rescaled or squashed. Give it low and high.`;
    });
  }

  private observationWarnings(): string[] {
    if (!this.extents.every(({ min, max }) => min.every((value, i) => value === max[i]))) return [];
    return [`The observation never changed in ${this.steps} steps. Check that it shows the state that step changes.`];
  }

  private episodeWarnings(): string[] {
    if (this.returns.length > 0 || this.envs.definition.maxSteps !== undefined) return [];
    return [`No episode ended in ${this.steps} steps, and there is no time limit. Set maxSteps.`];
  }
}
