import * as tf from '@tensorflow/tfjs-core';
import { keyedRng, type Tensors } from '@rl/runtime';
import type { Spec } from '@rl/tensor';
import { checkRules, type Subject } from './check/check-rules.js';
import type { SpecTensors, TensorRules } from './rules.js';
import { mapTensors } from './trees.js';

/** The states of many environments. */
export type States = Exclude<Tensors, tf.Tensor>;

/** A step, in which each tensor but those of the state is `[count, 1]`, and only the flags are not float32. */
export interface UniformStep {
  readonly state: States;
  readonly reward: tf.Tensor;
  readonly terminated: tf.Tensor;
  readonly truncated: tf.Tensor;
  readonly info: Record<string, tf.Tensor>;
}

/** Rules may change the records that they are given. */
const lent = <T>(tensors: T): T => mapTensors(tensors, (tensor) => tensor);

/** A user's rules, as functions of the keys `[count, 2]` of their draws. Making one throws if they have a mistake. */
export class CheckedRules {
  /** The elements of one environment's state. */
  readonly stateSize: number;
  private readonly rules: TensorRules;

  constructor(subject: Subject) {
    this.stateSize = checkRules(subject).stateSize;
    this.rules = subject.rules;
  }

  reset(keys: tf.Tensor): States {
    return this.rules.reset(keyedRng(keys), keys.shape[0]) as States;
  }

  observe(state: States): Tensors {
    return this.rules.observe(lent(state)) as Tensors;
  }

  step(before: States, action: Tensors, keys: tf.Tensor): UniformStep {
    const [count] = keys.shape;
    const result = this.rules.step(lent(before), lent(action) as SpecTensors<Spec>, keyedRng(keys), count);
    const flags = (x: tf.Tensor): tf.Tensor => tf.reshape(x, [count, 1]);
    const numbers = (x: tf.Tensor): tf.Tensor => tf.cast(flags(x), 'float32');
    return {
      state: result.state as States,
      reward: numbers(result.reward),
      terminated: flags(result.terminated),
      truncated: result.truncated ? flags(result.truncated) : tf.zeros([count, 1], 'bool'),
      info: mapTensors(result.info ?? {}, numbers),
    };
  }
}
