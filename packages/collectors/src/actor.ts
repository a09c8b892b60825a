import type { AsyncBatchedEnv } from '@rl/envs';
import { SerialBatch } from '@rl/envs/internal';
import { KEYS, sameSpec, UsageError, zeros } from '@rl/tensor';
import type { CompositeSpec, Fields, Infer, LeafSpec, NdArray, Rng, Spec, Stateful } from '@rl/tensor';
import { formatPath, frozenFields, isRecord, isSpec, leafSpecs, sameShape } from '@rl/tensor/internal';
import { keyDrawer, statefulArrays, statefulGroup } from '@rl/tensor/internal';
import type { Policy, PolicyInput } from './policy.js';

/** Whether an environment can take a policy's action. Numeric bounds may differ: a Gaussian policy has none. */
function fits(given: LeafSpec, wanted: LeafSpec): boolean {
  if (given.kind !== 'bounded' && given.kind !== 'unbounded') return sameSpec(given, wanted);
  return given.dtype === wanted.dtype && sameShape(given.shape, wanted.shape);
}

/** Throws unless `policy` is one, and gives the actions that are wanted. */
export function checkPolicy(where: string, policy: Policy<Spec, unknown>, wanted: Spec): void {
  const action = policy?.output?.entries?.[KEYS.action];
  if (typeof policy?.act !== 'function' || !isSpec(action)) {
    throw new UsageError(`${where}: a policy needs the method act, and output: composite({ action }).`);
  }
  if (policy.output.entries[KEYS.recurrentState]?.kind === 'composite') {
    throw new UsageError(`${where}: the policy's recurrentState must be one array, not a record.`);
  }
  const given = new Map(leafSpecs(action).map(([path, spec]) => [formatPath(path), spec]));
  const leaves = leafSpecs(wanted);
  const matches = leaves.every(([path, spec]) => {
    const leaf = given.get(formatPath(path));
    return leaf !== undefined && fits(leaf, spec);
  });
  if (matches && given.size === leaves.length) return;
  throw new UsageError(`${where}: the policy's action is ${action}, but the environment takes ${wanted}.`);
}

/** The arrays and generators that a policy needs to act in a batch of environments. */
export class Actor {
  readonly input: PolicyInput;
  readonly output: Fields;
  /** The generators behind `input.key`, and the policy's memory. */
  readonly state: Stateful;
  private readonly drawKeys: (keys: Int32Array) => void;
  private hasStepped = false;

  /** @param output - The policy's. */
  constructor(
    readonly envs: AsyncBatchedEnv,
    output: CompositeSpec,
    rng: Rng,
  ) {
    const { size, observation, position } = envs;
    const rngs = Array.from(position.streamId.data, (stream) => rng.split('policy', stream));
    this.drawKeys = keyDrawer(rngs);
    const recurrentState = (output.entries[KEYS.recurrentState] as LeafSpec | undefined)?.zeros([size]);
    const memory: Fields = recurrentState ? { recurrentState } : {};
    const key = zeros([size, 2], 'int32');
    const policySteps = zeros([size, 1], 'float64');
    // Frozen, so that a policy that assigns new arrays instead of filling these fails at once, and so that a
    // compiled one need not look them up on every step.
    this.input = frozenFields({ observation, isFirst: position.isFirst, key, policySteps, ...memory });
    this.output = frozenFields(output.zeros([size]));
    this.state = statefulGroup('collector', {
      generators: statefulGroup('collector', Object.fromEntries(rngs.entries())),
      memory: statefulArrays('collector', memory),
    });
  }

  /**
   * Lets `policy` act on fresh keys, and steps the environments. It does not reset them.
   *
   * @returns A promise only if the step has to be waited for.
   */
  step(policy: Policy<Spec, unknown>, policySteps: number): Promise<unknown> | undefined {
    const { envs, input, output } = this;
    this.drawKeys(input.key.data);
    const counts = input.policySteps.data;
    for (let row = 0; row < counts.length; row++) counts[row] = policySteps;
    const returned: unknown = policy.act(input, output);
    if (
      returned !== undefined &&
      isRecord(returned) &&
      returned !== output &&
      ('then' in returned || KEYS.action in returned)
    ) {
      throw new UsageError("A policy's act must fill the arrays of its second argument at once, and return nothing.");
    }
    input.recurrentState?.data.set((output.recurrentState as NdArray).data);
    // The output is frozen, so its types and shapes need checking only once.
    if (this.hasStepped && envs instanceof SerialBatch) return envs.advance(output.action as Infer<Spec>);
    const outcome = envs.step(output.action as Infer<Spec>);
    this.hasStepped = true;
    return outcome === envs.outcome ? undefined : (outcome as Promise<unknown>);
  }
}
