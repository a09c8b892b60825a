import type { Graph } from './graph.js';

function sameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b)) {
    const [left, right] = [a, b] as Float32Array[];
    return left.length === right.length && left.every((x, i) => Object.is(x, right[i]));
  }
  const entries = Object.entries(a);
  return entries.length === Object.keys(b).length && entries.every(([key, x]) => sameData(x, Reflect.get(b, key)));
}

/** Whether two graphs agree in everything, down to their constants and the messages of their guards. */
export const sameGraph = (a: Graph, b: Graph): boolean => sameData(a, b);
