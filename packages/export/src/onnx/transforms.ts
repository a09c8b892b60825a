import type { DType, Shape } from '@rl/tensor';
import { isFloat, sizeOf } from '@rl/tensor/internal';
import type { Derived, Pipeline, Scaling, Value } from '../pipeline.js';
import type { OnnxWriter } from './writer.js';

/* Every array here is double `[batch, size]`, and is computed in the order of @rl/envs, so that pixels round alike. */

/** For each new pixel along one axis: the k-th old pixel under it, and the share that this one covers, which may be 0. */
function taps(before: number, after: number): { sources: number[]; shares: number[] }[] {
  const targets = Array.from({ length: after }, (_, target) => target);
  return Array.from({ length: Math.ceil(before / after) + 1 }, (_, k) => {
    const sources = targets.map((target) => Math.floor((target * before) / after) + k);
    const shares = sources.map((source, target) => {
      const length = Math.min((source + 1) * after, (target + 1) * before) - Math.max(source * after, target * before);
      return Math.max(length, 0) / before;
    });
    return { sources: sources.map((source) => Math.min(source, before - 1)), shares };
  });
}

/** Writes the transforms around a policy. Whatever they remember is one array, which the caller feeds back. */
export class TransformWriter {
  /** Bool `[batch, 1]`: whether the policy is asked on this frame. Undefined if it always is. */
  private decides?: string;
  private readonly values = new Map<Value, string>();
  private readonly nextState: string[] = [];
  /** The length of a row of the state. */
  stateSize = 0;

  /** @param names - Those of the model's inputs: one for each of the pipeline's, then `isFirst` and the state. */
  constructor(
    private readonly w: OnnxWriter,
    { inputs, stages }: Pipeline,
    private readonly names: { readonly inputs: readonly string[]; readonly isFirst: string; readonly state: string },
  ) {
    inputs.forEach(({ value, spec }, i) => this.values.set(value, this.flat(names.inputs[i], spec.size)));
    for (const { values, repeat } of stages) {
      const step = this.remember(1, (last) =>
        w.op('Where', [names.isFirst, this.number(0), this.apply('Add', last, 1)]),
      );
      const modulo = (x: string): string => w.op('Mod', [x, this.number(repeat!)], { fmod: 1 });
      // A stage that repeats counts the frames of one action.
      const own = repeat ? modulo(this.apply('Max', this.apply('Sub', step, 1), 0)) : step;
      for (const value of values) this.values.set(value, this.rounded(this.compute(value, own), value.dtype));
      if (!repeat) continue;
      const passes = this.apply('Less', modulo(step), 0.5);
      this.decides = this.decides ? w.op('And', [this.decides, passes]) : passes;
    }
  }

  /** An array that the policy reads, as `[batch, ...shape]`. */
  observation(value: Value, { shape, dtype }: Value): string {
    return this.w.cast(this.reshape(this.values.get(value)!, shape), dtype);
  }

  /** The policy's action or, while one is repeated, that one, on its way to the environment. */
  action(chosen: string, { shape, dtype }: Value, scalings: readonly Scaling[]): string {
    const flat = this.flat(chosen, sizeOf(shape));
    const held = this.decides ? this.remember(sizeOf(shape), () => flat) : flat;
    const scaled = scalings.reduce((x, { low, high, rescales }) => {
      const centre = low.map((bound, i) => high[i] / 2 + bound / 2);
      const half = low.map((bound, i) => high[i] / 2 - bound / 2);
      const stretched = rescales ? this.apply('Add', this.apply('Mul', x, half), centre) : x;
      return this.rounded(this.clip(stretched, low, high), dtype);
    }, held);
    return this.reshape(scaled, shape);
  }

  /** `next` on the frames on which the policy is asked, and otherwise `last`. Both are `[batch, size]`. */
  ifAsked(next: string, last: string): string {
    return this.decides ? this.w.op('Where', [this.decides, next, last]) : next;
  }

  /** A guard of the policy, bool `[batch]`, holds wherever the policy is not asked. */
  guard(holds: string): string {
    return this.decides ? this.w.op('Or', [holds, this.reshape(this.w.op('Not', [this.decides]), [])]) : holds;
  }

  /** Writes the next frame's state under this name. Call it last. */
  finish(name: string): void {
    this.w.op('Concat', this.nextState, { axis: 1 }, name);
  }

  /** Reserves columns of the state, which change only on the frames that get this far. Returns their new values. */
  private remember(size: number, renew: (last: string) => string): string {
    const last = this.columns(this.names.state, this.stateSize, (this.stateSize += size));
    const next = this.ifAsked(renew(last), last);
    this.nextState.push(next);
    return next;
  }

  private compute({ rule, from, shape, dtype }: Derived, step: string): string {
    const { w } = this;
    const sources = from.map((source) => this.values.get(source)!);
    const [x] = sources;
    const size = sizeOf(shape);
    const concat = (parts: readonly string[]): string => w.op('Concat', parts, { axis: 1 });
    const atFirst = (first: string, later: string): string =>
      w.op('Where', [this.apply('Less', step, 0.5), first, later]);
    const pixels = (means: string, { low, high }: { low: number; high: number }): string =>
      isFloat(dtype) ? this.clip(means, low, high) : w.op('Floor', [this.apply('Add', means, 0.5)]);
    const image = (): string => this.reshape(x, [...from[0].shape, 1].slice(0, 3));
    switch (rule.op) {
      case 'stack': {
        const frame = sizeOf(from[0].shape);
        if (frame === size) return x;
        const padding = rule.padsWithZeros ? this.number(0) : w.op('Tile', [x, w.integers([1, size / frame - 1])]);
        return this.remember(size, (last) => concat([atFirst(padding, this.columns(last, frame, size)), x]));
      }
      case 'pool': {
        let pooled = x;
        this.remember(size, (last) => {
          pooled = atFirst(x, w.op('Max', [x, last]));
          return x;
        });
        return pooled;
      }
      case 'grayscale': {
        const colours = [0.299, 0.587, 0.114].map((share, channel) => ({ sources: [channel], shares: [share] }));
        return pixels(this.reshape(this.weightedSum(image(), 3, colours), [size]), rule);
      }
      case 'resize': {
        const along = (y: string, axis: number): string =>
          this.weightedSum(y, axis + 1, taps(from[0].shape[axis], shape[axis]));
        return pixels(this.reshape([0, 1].reduce(along, image()), [size]), rule);
      }
      case 'crop': {
        const { top, left } = rule;
        const limits = [
          [top, left],
          [top + shape[0], left + shape[1]],
          [1, 2],
        ];
        return this.reshape(w.op('Slice', [image(), ...limits.map((list) => w.integers(list))]), [size]);
      }
      case 'fraction':
        return this.apply('Div', x, 255);
      case 'standardize':
        return this.clip(this.apply('Div', this.apply('Sub', x, rule.mean), rule.deviation), -rule.clip, rule.clip);
      case 'join':
        return concat(sources);
      case 'appendTime':
        return concat([...sources, this.apply('Mul', step, rule.scale)]);
    }
  }

  /** Of `[batch, height, width, channels]`, along one of the last three axes. */
  private weightedSum(x: string, axis: number, terms: ReturnType<typeof taps>): string {
    const { w } = this;
    const products = terms.map(({ sources, shares }) => {
      const weights = w.array('shares', shares, [shares.length, 1, 1].slice(0, 4 - axis), 'float64');
      return w.op('Mul', [w.op('Gather', [x, w.integers(sources)], { axis }), weights]);
    });
    return products.reduce((sum, product) => w.op('Add', [sum, product]));
  }

  private number(value: number): string {
    return this.w.scalar(value, 'float64');
  }

  /** An op on `x` and a number, or one for each column. */
  private apply(op: string, x: string, y: number | readonly number[]): string {
    const { w } = this;
    return w.op(op, [x, typeof y === 'number' ? this.number(y) : w.array('constant', y, [y.length], 'float64')]);
  }

  private clip(x: string, low: number | readonly number[], high: number | readonly number[]): string {
    return this.apply('Min', this.apply('Max', x, low), high);
  }

  private rounded(x: string, dtype: DType): string {
    return dtype === 'float32' ? this.w.cast(this.w.cast(x, dtype), 'float64') : x;
  }

  private columns(x: string, start: number, end: number): string {
    return this.w.op('Slice', [x, ...[start, end, 1].map((value) => this.w.integers([value]))]);
  }

  /** A length of 0 keeps the batch axis. */
  private reshape(x: string, shape: Shape): string {
    return this.w.op('Reshape', [x, this.w.integers([0, ...shape])]);
  }

  private flat(x: string, size: number): string {
    return this.reshape(this.w.cast(x, 'float64'), [size]);
  }
}
