import type { Shape } from '@rl/tensor';
import type { OnnxWriter } from './writer.js';

/**
 * A node's value in the model. The program is for one row, so whatever depends on an input gets one more axis in front,
 * for the batch. No shape here includes that axis.
 */
export interface Value {
  readonly isBatched: boolean;
  /** The name of its elements in some shape of their number. A reshape is written only where one is needed. */
  in(shape: Shape): string;
}

/** A value that is written in a shape when that is first asked for. */
export function onDemand(isBatched: boolean, write: (shape: Shape) => string): Value {
  const names = new Map<string, string>();
  return {
    isBatched,
    in(shape) {
      if (!names.has(shape.join())) names.set(shape.join(), write(shape));
      return names.get(shape.join())!;
    },
  };
}

/** A value that is in the model already, in the shape `own`. */
export function written(w: OnnxWriter, name: string, own: Shape, isBatched: boolean): Value {
  return onDemand(isBatched, (shape) =>
    shape.join() === own.join() ? name : w.op('Reshape', [name, w.integers(isBatched ? [-1, ...shape] : shape)]),
  );
}
