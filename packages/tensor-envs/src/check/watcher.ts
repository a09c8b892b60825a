import * as tf from '@tensorflow/tfjs-core';
import { ValueProblem } from '@rl/envs/internal';
import { at, callsOf } from './places.js';
import { replacing } from './replacing.js';

/** Enough to get from a kernel, through the ops that are built on it, to the user's line. */
const FRAMES = 40;

/** TensorFlow.js marks the names of its ops. */
const OPS = Object.entries(tf).flatMap(([name, value]) =>
  typeof value === 'function' && value.name.endsWith(tf.OP_SCOPE_SUFFIX) ? name : [],
);

/** The fix for every branch in JavaScript. */
export const BRANCH_ADVICE =
  'The rules are traced once for all environments, so JavaScript cannot decide by their values. ' +
  'Choose with tf.where(condition, a, b), compare with ops such as tf.equal and tf.greater, and combine with ' +
  'tf.logicalAnd, tf.logicalOr and tf.logicalNot';

/**
 * Watches rules being traced, for mistakes that would otherwise give wrong results in silence. It throws a
 * `ValueProblem` for those that it sees at once.
 */
export class Watcher {
  private rule = '';
  private readonly origins = new Map<tf.Tensor, Error>();
  private readonly used = new Set<tf.Tensor>();

  /** @param count - The number of environments: a prime that no other axis is likely to be a multiple of. */
  constructor(private readonly count: number) {}

  /** Calls a rule. */
  watch<T>(rule: string, body: () => T): T {
    this.rule = rule;
    return replacing(Error, { stackTraceLimit: FRAMES }, () =>
      this.refusingRandom(() => this.refusingReads(() => this.refusingMethods(() => this.watchingKernels(body)))),
    );
  }

  /** The calls that made a tensor, if a kernel did. */
  origin(tensor: tf.Tensor): Error | undefined {
    return this.origins.get(tensor);
  }

  /** From now on, notes whether anything takes the tensor's data. Its truthiness and `===` do not. */
  follow(tensor: tf.Tensor): void {
    const { dataId } = tensor;
    const get = (): object => {
      this.used.add(tensor);
      return dataId;
    };
    Object.defineProperty(tensor, 'dataId', { get, configurable: true });
  }

  isUsed(tensor: tf.Tensor): boolean {
    return this.used.has(tensor);
  }

  private refuse(what: string, calls: Error, advice: string): never {
    throw new ValueProblem([], `${this.rule} ${what}${at(calls)}. ${advice}`);
  }

  private refusingRandom<T>(body: () => T): T {
    const random = (): never =>
      this.refuse(
        'draws from Math.random or from one of the random ops of tf',
        callsOf(random),
        'That one draw would be repeated in every step of every environment. ' +
          'Use rng.uniform([count]) or rng.normal([count]), with the rng that reset and step are given',
      );
    return replacing(Math, { random }, body);
  }

  private refusingReads<T>(body: () => T): T {
    const { prototype } = tf.Tensor;
    const refuse = this.refuse.bind(this);
    const read = prototype.dataSync;
    function dataSync(this: tf.Tensor): unknown {
      try {
        // A constant has its values, and some ops read those.
        return read.call(this);
      } catch {
        return refuse("reads a tensor's values", callsOf(dataSync), BRANCH_ADVICE);
      }
    }
    const data = (): never => refuse("reads a tensor's values", callsOf(data), BRANCH_ADVICE);
    const toPrimitive = (): never =>
      refuse(
        'uses a tensor as a JavaScript number or text',
        callsOf(toPrimitive),
        'Operators such as + and >, and the functions of Math, do not work on tensors. ' +
          'Use ops such as tf.add, tf.greater and tf.cos, and choose with tf.where(condition, a, b)',
      );
    return replacing(prototype, { dataSync, data, array: data, buffer: data, [Symbol.toPrimitive]: toPrimitive }, body);
  }

  /** Only some ops are also methods, whereas most examples of TensorFlow.js take them all to be. */
  private refusingMethods<T>(body: () => T): T {
    const { prototype } = tf.Tensor;
    const refusals = OPS.filter((name) => !(name in prototype)).map((name) => {
      const method = (): never =>
        this.refuse(`calls ${name} as a tensor's method`, callsOf(method), `Write tf.${name}(x, …) for x.${name}(…)`);
      return [name, method];
    });
    return replacing(prototype, Object.fromEntries(refusals), body);
  }

  private watchingKernels<T>(body: () => T): T {
    const engine = tf.engine();
    const run = engine.runKernel.bind(engine);
    const runKernel = (name: string, inputs: tf.NamedTensorMap, attrs?: tf.NamedAttrMap): tf.Tensor | tf.Tensor[] => {
      const result = run<tf.Tensor | tf.Tensor[]>(name, inputs, attrs);
      const calls = callsOf(runKernel);
      for (const tensor of [result].flat()) {
        this.origins.set(tensor, calls);
        this.refuseMixing(Object.values(inputs), tensor, calls);
      }
      return result;
    };
    return replacing(engine, { runKernel }, body);
  }

  /** An op that drops the environments' axis, or has it twice, lets one environment's values reach another. */
  private refuseMixing(inputs: readonly (tf.Tensor | undefined)[], { size }: tf.Tensor, calls: Error): void {
    const { count } = this;
    if (size > 0 && size % (count * count) === 0) {
      this.refuse(
        'combines each environment with every other',
        calls,
        'That happens when a tensor of [count] meets one of [count, 1] or [count, n]. Give the first a second axis, ' +
          'with tf.expandDims(x, 1). To look up an entry in each row, use pick(values, indices) from @rl/runtime',
      );
    }
    if (size % count !== 0 && inputs.some((input) => input && input.size > 0 && input.size % count === 0)) {
      this.refuse(
        'sums over the environments, or picks among them,',
        calls,
        'The first axis of every tensor has a row for each environment. Name another axis, as in tf.sum(x, 1) or ' +
          'tf.unstack(x, 1)',
      );
    }
  }
}
