import type * as tf from '@tensorflow/tfjs-core';
import { compile, type Tensors } from '@rl/runtime';
import { isNdArray, zeros, type Fields, type NdArray, type Spec } from '@rl/tensor';
import { frozenFields, mapFields } from '@rl/tensor/internal';
import type { CheckedRules, States } from './checked-rules.js';
import { PORTABLE_RUNTIME } from './portable-runtime.js';
import { rowsOfSpec } from './trees.js';

/** One environment's state, and what it shows. */
export type Situation = { readonly state: Fields; readonly observation: NdArray | Fields };

type Stepped = Situation & Record<'reward' | 'terminated' | 'truncated', NdArray> & { info: Record<string, NdArray> };

type Call<Result> = ((input: object, into?: Result) => Result) & { close(): void };

/** Frees the code when the definition and its instances are gone. */
const unused = new FinalizationRegistry((functions: { close(): void }[]) => functions.forEach((fn) => fn.close()));

/** A copy of an array, or of a record of them. */
export function copyOfArrays<T extends NdArray | Fields>(arrays: T): T {
  const copy = (array: NdArray): NdArray => ({ ...array, data: array.data.slice() });
  return (isNdArray(arrays) ? copy(arrays) : mapFields(arrays as Fields, copy)) as T;
}

/** Apart from the class, since closures that can reach an object would keep it from being freed. */
function compileRules(rules: CheckedRules): { reset: Call<Situation>; step: Call<Stepped> } {
  const options = { runtime: PORTABLE_RUNTIME };
  const reset = compile(({ key }: { key: tf.Tensor }) => {
    const state = rules.reset(key);
    return { state, observation: rules.observe(state) };
  }, options) as unknown as Call<Situation>;
  const step = compile((input: { key: tf.Tensor; state: States; action: Tensors }) => {
    const result = rules.step(input.state, input.action, input.key);
    return { ...result, observation: rules.observe(result.state) };
  }, options) as unknown as Call<Stepped>;
  return { reset, step };
}

/**
 * The compiled rules for one environment, which all instances of a definition share. They always run on the same arrays,
 * since that spares a compiled function its checks.
 */
export class InstanceCode {
  /** What `step` reads. `reset` reads only the key. */
  readonly input: { readonly key: NdArray; readonly state: Fields; readonly action: NdArray | Fields };
  /** What `reset` writes. */
  readonly started: Situation;
  /** What `step` writes. */
  readonly stepped: Stepped;
  readonly reset: () => void;
  readonly step: () => void;

  constructor(rules: CheckedRules, action: Spec) {
    const { reset, step } = compileRules(rules);
    unused.register(this, [reset, step]);

    const key = zeros([1, 2], 'int32');
    const keyOnly = frozenFields({ key });
    this.started = frozenFields(reset(keyOnly));
    this.input = frozenFields({ key, state: copyOfArrays(this.started.state), action: rowsOfSpec(action, 1) });
    this.stepped = frozenFields(step(this.input));
    this.reset = () => void reset(keyOnly, this.started);
    this.step = () => void step(this.input, this.stepped);
  }
}
