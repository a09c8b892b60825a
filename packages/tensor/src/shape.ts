import { UsageError } from './errors.js';

/** The length of each axis, outermost first. A scalar has shape `[]`. */
export type Shape = readonly number[];

/** The number of elements in an array of this shape. */
export function sizeOf(shape: Shape): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

/** Whether the leading axes of `shape` are `prefix`. */
export function startsWith(shape: Shape, prefix: Shape): boolean {
  for (let axis = 0; axis < prefix.length; axis++) if (shape[axis] !== prefix[axis]) return false;
  return true;
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && startsWith(a, b);
}

export function formatShape(shape: Shape): string {
  return `[${shape.join(', ')}]`;
}

/** How many elements apart the neighbours along each axis lie, in row-major order. */
export function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

/** The position along each axis of the element at a row-major offset. */
export function unravel(offset: number, shape: Shape): number[] {
  return stridesOf(shape).map((stride, axis) => Math.floor(offset / stride) % shape[axis]);
}

export function isShape(value: unknown): value is Shape {
  return Array.isArray(value) && value.every((length) => Number.isSafeInteger(length) && length >= 0);
}

export function checkShape(where: string, shape: unknown): Shape {
  if (isShape(shape)) return shape;
  throw new UsageError(`${where}: a shape is a list of whole numbers, such as [4]; got ${JSON.stringify(shape)}.`);
}
