import type { Env, EnvDefinition } from '@rl/envs';
import type { Spec } from '@rl/tensor';
import type { CheckedRules } from './checked-rules.js';

/** The definition of an environment whose rules are tensor functions. It is also an ordinary one. */
export type TensorEnv<O extends Spec = Spec, A extends Spec = Spec> = EnvDefinition<O, A, Env<O, A>>;

/**
 * The rules travel on `create`. So a copy of a definition with another name or time limit keeps them, and a wrapper,
 * whose instances follow other rules, cannot keep them by mistake.
 */
interface Carrier {
  readonly tensorRules?: () => CheckedRules;
}

/** `create`, marked as making instances that follow these rules. */
export function withRules<F extends EnvDefinition['create']>(create: F, tensorRules: () => CheckedRules): F {
  return Object.assign(create, { tensorRules } satisfies Carrier);
}

/** The rules of a tensor environment. The first call checks them. */
export function checkedRules(env: EnvDefinition): CheckedRules | undefined {
  return (env.create as Carrier).tensorRules?.();
}

/** Whether `tensorBatch` can run a definition: it comes from `defineTensorEnv`, and no transform or wrapper is around it. */
export function isTensorEnv(env: EnvDefinition): boolean {
  return (env.create as Carrier).tensorRules !== undefined;
}

/** The bytes of one environment's state in a `tensorBatch`, or 0 if it has no tensor rules. */
export function stateBytes(env: EnvDefinition): number {
  return 4 * (checkedRules(env)?.stateSize ?? 0);
}
