import type { EnvDefinition } from '@rl/envs';
import { stateDependentActor, type Actor, type StateDependentActorOptions } from '@rl/nn';
import { actionKind, option, schema, UsageError } from '@rl/tensor';
import type { LoopOptions, Task, TaskNetworkOptions } from '../algorithm/index.js';

/** The option `gsde`. */
export const gsdeOption = option(
  schema.orNull(schema.count),
  null,
  'Explore smoothly, with state-dependent noise that is kept for so many steps, or null for new noise at each step.',
);

/** What {@link gsdeActor} reads of an algorithm's options. */
export type GsdeOptions = Pick<LoopOptions<'on-policy'>, 'hidden' | 'network'> & {
  readonly gsde: number | null;
  readonly memory?: unknown;
};

/** Refuses the actions and the options that `gsde` does not combine with. */
export function checkGsde({ gsde, hidden, network, memory }: GsdeOptions, env: EnvDefinition): void {
  if (gsde === null) return;
  const actions = env.agents ? Object.values(env.agents).map(({ action }) => action) : [env.action];
  const other = actions.find((action) => !['bounded', 'unbounded'].includes(actionKind(action) ?? ''));
  if (other)
    throw new UsageError(`gsde is for one array of continuous actions, but the action is ${other}. Remove gsde.`);
  if (memory) throw new UsageError('gsde does not combine with memory. Remove one of them.');
  if (network || hidden.length === 0) {
    const advice = network ? 'Remove network or gsde.' : 'Give hidden a layer, as in [64].';
    throw new UsageError(`gsde makes its noise from the last hidden layer of the built-in network. ${advice}`);
  }
}

/**
 * An actor whose noise is a random linear function of its last hidden layer, with a learned size, or none if `gsde` is
 * null. An environment keeps its function for `gsde` steps, or until its episode ends, and so does an export that samples.
 */
export function gsdeActor(
  task: Task,
  { gsde: period, hidden }: GsdeOptions,
  noise: Pick<StateDependentActorOptions, 'initialScale' | 'squash' | 'learnFeatures'>,
  layers?: Omit<TaskNetworkOptions, 'outputs'>,
): Actor | undefined {
  if (period === null) return undefined;
  const body = task.network('actor', { ...layers, outputs: task.actionSize, withLastHidden: true });
  const actor = stateDependentActor(body, { ...noise, actions: task.actionSize, features: hidden.at(-1)!, period });
  task.keep('noiseScale', actor.variables.logScale);
  return actor;
}
