import * as tf from '@tensorflow/tfjs-core';
import { isRecord } from '@rl/tensor/internal';
import { mapTensors } from '../trees.js';
import { callsOf } from './places.js';
import { replacing } from './replacing.js';

/*
 * To JavaScript every tensor is true, and nothing can intercept that test. So a rule is called again with `false` in
 * place of one bool tensor. An op that is given `false` makes a tensor of it, and gets the real one back. The rule then
 * calls exactly the same ops, unless its JavaScript has looked.
 */

/** A bool tensor: one of a rule's inputs, or the result of the kernel with this number. */
export type Suspect = tf.Tensor | number;

/** Ops use the results of other kernels in their own JavaScript, where a stand-in would make a difference. */
const CONDITIONS = /^((Not)?Equal|(Less|Greater)(Equal)?|Logical(And|Or|Not)|All|Any|Is(Nan|Inf|Finite))$/;

/** A call of one of the {@link CONDITIONS}. */
export interface Condition {
  readonly suspect: number;
  readonly calls: Error;
}

interface Transcript {
  /** Every kernel, constant and result, with tensors numbered in the order in which they appear. */
  readonly text: string;
  /** Whether the rule made a tensor of `false`. */
  readonly usesFalse: boolean;
}

function checksum(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) sum += values[i] * (i + 1);
  return sum;
}

/** One rule with its inputs, which can be called many times within a trace. */
export class BranchFinder<Inputs extends object> {
  /** Those of the rule's kernels that JavaScript could branch on. */
  readonly conditions: Condition[] = [];
  private readonly plain: Transcript;

  constructor(
    private readonly rule: (inputs: Inputs) => unknown,
    private readonly inputs: Inputs,
  ) {
    this.plain = this.transcribe({ conditions: this.conditions });
  }

  /** Whether a second call does the same as the first. The other findings mean nothing if not. */
  isRepeatable(): boolean {
    return this.transcribe({}).text === this.plain.text;
  }

  /** Whether the rule does something else when a tensor is false to JavaScript. */
  branchesOn(suspect: Suspect): boolean {
    try {
      // The rule's own `false` cannot be told from the stand-in, so it has to become the suspect in both calls.
      const expected = this.plain.usesFalse ? this.transcribe({ suspect }) : this.plain;
      return this.transcribe({ suspect, isHidden: true }).text !== expected.text;
    } catch {
      // The rule needs more of the tensor than an op does, such as its shape.
      return false;
    }
  }

  private transcribe(options: { suspect?: Suspect; isHidden?: boolean; conditions?: Condition[] }): Transcript {
    const { suspect, isHidden, conditions } = options;
    const engine = tf.engine();
    const [run, make] = [engine.runKernel.bind(engine), engine.makeTensor.bind(engine)];
    const numbers = new Map<tf.Tensor, number>();
    const lines: unknown[] = [];
    let real = typeof suspect === 'number' ? undefined : suspect;
    let kernels = 0;
    let usesFalse = false;

    const name = (value: unknown): unknown => {
      if (value === false && real) return name(real);
      if (value instanceof tf.Tensor) return numbers.get(value) ?? numbers.set(value, numbers.size).get(value);
      return isRecord(value) ? Object.entries(value).map(([key, entry]) => [key, name(entry)]) : String(value);
    };
    const runKernel = (kernel: string, inputs: tf.NamedTensorMap, attrs?: tf.NamedAttrMap): unknown => {
      const number = kernels++;
      const result = run<tf.Tensor>(kernel, inputs, attrs);
      lines.push([kernel, Object.values(inputs).map(name), attrs, [result].flat().map(name)]);
      if (CONDITIONS.test(kernel)) conditions?.push({ suspect: number, calls: callsOf(runKernel) });
      if (number !== suspect) return result;
      real = tf.keep(result);
      return isHidden ? false : real;
    };
    const makeTensor: typeof make = (values, shape, dtype, backend) => {
      const isFalse = dtype === 'bool' && shape.length === 0 && !values[0];
      usesFalse ||= isFalse;
      if (isFalse && real) return real;
      const tensor = make(values, shape, dtype, backend);
      lines.push([name(tensor), shape, dtype, checksum(values as ArrayLike<number>)]);
      return tensor;
    };

    mapTensors(this.inputs, name);
    const inputs = mapTensors(this.inputs, (tensor) => (isHidden && tensor === suspect ? false : tensor));
    try {
      tf.tidy(() => void lines.push(name(replacing(engine, { runKernel, makeTensor }, () => this.rule(inputs)))));
    } finally {
      if (typeof suspect === 'number') real?.dispose();
    }
    return { text: JSON.stringify(lines), usesFalse };
  }
}
