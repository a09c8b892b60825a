import { sizeOf } from '@rl/tensor/internal';
import {
  nodesOf,
  readsOf,
  valuesOf,
  writesOf,
  type Expression,
  type Kernel,
  type Schedule,
} from '../schedule/kernel.js';
import { costOf } from './elementwise.js';

/* How much a kernel does, for deciding on threads and for profiles. Work counts multiply-adds, or what takes as long. */

/** Moving an element to or from memory, against one multiply-add on registers. */
const MOVE = 4;

function expressionsOf(kernel: Kernel): Expression[] {
  return nodesOf('stores' in kernel ? valuesOf(kernel.stores) : kernel.kind === 'reduce' ? kernel.factors : []);
}

/** The multiply-adds behind each element of a product, and 0 for other kernels. */
function depthOf(kernel: Kernel): number {
  return kernel.kind === 'matmul' ? kernel.depth : kernel.kind === 'convolve' ? sizeOf(kernel.depths) : 0;
}

/** Those of the plain method, for Winograd's too. Look-ups multiply nothing. */
export function flopsOf(kernel: Kernel): number {
  return kernel.kind === 'convolve' && kernel.lookups ? 0 : 2 * sizeOf(kernel.extents) * depthOf(kernel);
}

function termsOf(kernel: Kernel): number {
  const terms = sizeOf(kernel.extents) * depthOf(kernel);
  if (kernel.kind !== 'convolve' || !kernel.lookups) return terms;
  return (MOVE * terms) / (kernel.lookups.isGradient ? kernel.lookups.categories : 1);
}

export function workOf(kernel: Kernel): number {
  const moves = readsOf(kernel).length + writesOf(kernel).length;
  return termsOf(kernel) + sizeOf(kernel.extents) * (costOf(expressionsOf(kernel)) + MOVE * moves);
}

export function totalWork(steps: Schedule): number {
  return steps.reduce(
    (sum, step) => sum + (step.kind === 'loop' ? step.length * totalWork(step.body) : workOf(step)),
    0,
  );
}

/** As in `matmul 256×64, depth 17: add, tanh`. */
export function nameOf(kernel: Kernel): string {
  const sizes = kernel.extents.filter((extent) => extent > 1).join('×') || '1';
  const ops = new Set(expressionsOf(kernel).flatMap((node) => ('inputs' in node ? node.op : [])));
  const kind = kernel.kind === 'reduce' ? `reduce by ${kernel.reducer}` : kernel.kind;
  const depth = depthOf(kernel) > 0 ? `, depth ${depthOf(kernel)}` : '';
  const method =
    kernel.kind !== 'convolve' ? '' : kernel.winograd ? ', by Winograd' : kernel.lookups ? ', by look-ups' : '';
  return `${kind} ${sizes}${depth}${method}${ops.size > 0 ? `: ${[...ops].join(', ')}` : ''}`;
}
