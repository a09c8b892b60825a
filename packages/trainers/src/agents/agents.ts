import type { Collected } from '@rl/collectors';
import type { EnvDefinition } from '@rl/envs';
import { KEYS, type Rng } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';
import type { LearnedAction } from '../algorithm/define.js';
import { ObservedArrays } from '../model/inputs/arrays.js';
import type { ModelOptions } from '../model/options.js';
import type { PartRegistry } from '../model/registry.js';
import { Preprocessor } from '../model/preprocessor.js';
import { Group, groupMembers } from './group.js';

/** All the agents of a run, and the statistics of what they observe. */
export class Agents {
  readonly groups: readonly Group[];
  /** Preprocesses the global state, if the environment has one and the algorithm reads it. */
  readonly state?: Preprocessor;

  /**
   * @param env - With its actions in [−1, 1].
   * @param run.actions - Those that the algorithm supports.
   */
  constructor(
    readonly env: EnvDefinition,
    options: ModelOptions & { readonly readsState: boolean },
    run: { readonly parts: PartRegistry; readonly rng: Rng; readonly actions: readonly LearnedAction[] },
  ) {
    const arrays = new ObservedArrays(env.observation);
    for (const name of Object.keys(options.inputs ?? {})) arrays.named(name);
    this.groups = groupMembers(env).map((members) => new Group(members, options, run));
    const state = options.readsState && env.observation.kind === 'composite' && env.observation.entries[KEYS.state];
    if (state) this.state = new Preprocessor(run.parts.within(KEYS.state), state, options, KEYS.state);
  }

  /** Makes the first batch fit to be learned from, before any has been observed. */
  prime({ observation }: Collected): void {
    for (const group of this.groups) group.preprocessor.prime(group.seenIn(observation));
    this.state?.prime(entryAt(observation, [KEYS.state]));
  }

  /** Merges a batch's observations into the statistics. On-policy, call it once the batch has been used. */
  observe({ observation }: Collected): void {
    for (const group of this.groups) group.preprocessor.observe(group.seenIn(observation));
    this.state?.observe(entryAt(observation, [KEYS.state]));
  }
}
