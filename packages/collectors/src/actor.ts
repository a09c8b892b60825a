import { batchEnv, isEnvDefinition, type BatchedEnv, type EnvDefinition } from '@rl/envs';
import { KEYS, sameSpec, UsageError, zeros } from '@rl/tensor';
import type { Fields, Infer, LeafSpec, Rng, Spec, Stateful } from '@rl/tensor';
import { checkRng, formatPath, isRecord, isSpec, leafSpecs, sameShape, statefulGroup } from '@rl/tensor/internal';
import type { Policy, PolicyInput } from './policy.js';

/** Whether an environment can take a policy's action. Numeric bounds may differ: a Gaussian policy has none. */
function fits(given: LeafSpec, wanted: LeafSpec): boolean {
  if (given.kind !== 'bounded' && given.kind !== 'unbounded') return sameSpec(given, wanted);
  return given.dtype === wanted.dtype && sameShape(given.shape, wanted.shape);
}

function checkPolicy(where: string, policy: Policy<Spec, unknown>, wanted: Spec): void {
  const action = policy?.output?.entries?.[KEYS.action];
  if (typeof policy?.act !== 'function' || !isSpec(action)) {
    throw new UsageError(`${where}: a policy needs the method act, and output: composite({ action }).`);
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

/** A batch of environments with the arrays and generators that a policy needs to act in them. */
export class Actor {
  readonly envs: BatchedEnv;
  readonly input: PolicyInput;
  readonly output: Fields;
  /** The generators behind `input.key`, saved as one. */
  readonly generators: Stateful;
  private readonly rngs: Rng[];

  constructor(where: string, definition: EnvDefinition, policy: Policy<Spec, unknown>, size: number, rng: Rng) {
    if (!isEnvDefinition(definition)) {
      throw new UsageError(`${where}: env must be an environment definition, from defineEnv() or builtInEnv().`);
    }
    checkRng(where, rng);
    checkPolicy(where, policy, definition.action);
    this.rngs = Array.from({ length: size }, (_, stream) => rng.split('policy', stream));
    this.generators = statefulGroup(where, Object.fromEntries(this.rngs.entries()));
    // Frozen, so that a policy that assigns new arrays instead of filling these fails at once.
    this.output = Object.freeze(policy.output.zeros([size]));
    this.envs = batchEnv(definition, { size, rng });
    const { observation, position } = this.envs;
    this.input = { observation, isFirst: position.isFirst, key: zeros([size, 2], 'int32') };
  }

  /** Lets `policy` act on fresh keys, and steps the environments. It does not reset them. */
  step(policy: Policy<Spec, unknown>): void {
    const { rngs, input, output } = this;
    const key = input.key.data;
    for (let row = 0; row < rngs.length; row++) {
      key[2 * row] = rngs[row].bits();
      key[2 * row + 1] = rngs[row].bits();
    }
    const returned: unknown = policy.act(input, output);
    if (isRecord(returned) && returned !== output && ('then' in returned || KEYS.action in returned)) {
      throw new UsageError("A policy's act must fill the arrays of its second argument at once, and return nothing.");
    }
    this.envs.step(output[KEYS.action] as Infer<Spec>);
  }
}
