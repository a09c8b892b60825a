import type { CompositeSpec, Fields, Infer, NdArray, Spec } from '@rl/tensor';

/** What a policy reads. Every array has one row for each of the N environments. */
export interface PolicyInput<O extends Spec = Spec> {
  readonly observation: Infer<O>;
  /** `[N, 1]`. The observation starts an episode, so any memory of the previous one must be cleared. */
  readonly isFirst: NdArray<'bool'>;
  /** `[N, 2]`. 64 fresh random bits for each row, from that environment's own generator. */
  readonly key: NdArray<'int32'>;
  /** `[N, 1]`. The steps that the policy has taken so far, over all environments and workers: the clock of a schedule. */
  readonly policySteps: NdArray<'float64'>;
  /** If the policy's `output` has this key: what it wrote there on the step before, and zeros at first. */
  readonly recurrentState?: NdArray;
}

/** The least that a policy writes. */
export type PolicyOutput = { readonly action: NdArray | Fields };

/**
 * Chooses actions for a batch of observations.
 *
 * @typeParam Out - The arrays that `output` describes.
 */
export interface Policy<O extends Spec = Spec, Out = PolicyOutput> {
  /** The spec of one row of what `act` writes: always `action`, and optionally more, such as `actionLogProb` `[1]`. */
  readonly output: CompositeSpec;
  /**
   * Reads N rows and writes N rows into the arrays of `output`. A collector passes the same two objects, with the same
   * arrays, on every step. `input.key` is the only randomness that a policy may use.
   */
  act(input: PolicyInput<O>, output: Out): void;
}
