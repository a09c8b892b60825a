import type { EnvDefinition } from '@rl/envs';
import { orthogonal, type AdamOptions } from '@rl/nn';
import { option, schema, UsageError, type OptionValues, type Spec } from '@rl/tensor';
import type { OnPolicyParts, Task } from '../algorithm/index.js';
import { checkGsde, gsdeActor, gsdeOption, type GsdeOptions } from './gsde.js';

const options = {
  learningRate: option(schema.annealed({ min: 0 }), { from: 1e-3, to: 0 }, "The optimizer's step size."),
  entropyWeight: option(schema.nonNegative, 0, 'The entropy bonus. Raise it if the policy settles too early.'),
  criticWeight: option(schema.positive, 0.5, "The weight of the critic's loss."),
  maxGradientNorm: option(schema.orNull(schema.positive), 0.5, "The limit of the gradients' norm, or null for none."),
  normalizeAdvantage: option(schema.boolean, true, 'Standardise the advantages within each update.'),
  initialScale: option(schema.number({ min: 1e-4 }), 1, 'The first standard deviation of continuous actions in ±1.'),
  gsde: gsdeOption,
};
type Options = OptionValues<typeof options> & GsdeOptions;
type ActorOptions = Pick<Options, 'initialScale'> & GsdeOptions;

const hasFloats = (spec: Spec): boolean =>
  spec.kind === 'composite' ? Object.values(spec.entries).some(hasFloats) : spec.dtype === 'float32';

/** What the policy-gradient algorithms have in common. */
export const ACTOR_CRITIC = {
  loop: 'on-policy',
  supports: { actions: ['discrete', 'bounded', 'unbounded', 'composite'], memory: true, centralCritic: true },
  options,
  // Without this, the policy settles on a line that beats weak opponents before it has tried the moves that block.
  gameDefaults: { entropyWeight: 0.2 },
  check(options: ActorOptions, env: EnvDefinition): void {
    const { action } = env;
    checkGsde(options, env);
    if (options.initialScale === 1 || hasFloats(action)) return;
    const advice = 'To explore more, raise entropyWeight.';
    throw new UsageError(`initialScale is for continuous actions, but the action is ${action}. ${advice}`);
  },
} as const;

/** `task.actor()`, or with `gsde` an actor whose noise depends on the state. */
export function stochasticActor(task: Task, options: ActorOptions, sharedImageEncoder = false): OnPolicyParts['actor'] {
  const { initialScale } = options;
  const layers = { sharedImageEncoder, initializer: orthogonal({ outputGain: 0.01 }) };
  return gsdeActor(task, options, { initialScale }, layers) ?? task.actor({ initialScale, sharedImageEncoder });
}

/** An actor and a critic of states, which share only the layers that read images, and their optimizer's settings. */
export function actorCritic(task: Task, options: Options): [Pick<OnPolicyParts, 'actor' | 'critic'>, AdamOptions] {
  const actor = stochasticActor(task, options, true);
  const critic = task.network('critic', { outputs: 1, initializer: orthogonal(), sharedImageEncoder: true });
  const learningRate = task.updateSchedule(options.learningRate);
  return [
    { actor, critic },
    { learningRate, epsilon: 1e-5, maxGradientNorm: options.maxGradientNorm ?? undefined },
  ];
}
