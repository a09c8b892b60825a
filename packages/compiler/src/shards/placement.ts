import type { Shape } from '@rl/tensor';
import { sizeOf, stridesOf } from '@rl/tensor/internal';
import { isPointOp, type GraphNode, type Reducer } from '../graph/graph.js';

/* Where a value lies when several threads each have some of a batch's rows, and what each op needs of its operands. */

/** Each thread has its own rows. Place `i` along `axis` belongs to row ⌊i / run⌋ modulo the batch's size. */
export type Rows = { readonly kind: 'rows'; readonly axis: number; readonly run: number };

/** `whole`: each thread has all of it. `partial`: each has a term, and the value is their sum or other reduction. */
export type Placement = { readonly kind: 'whole' } | Rows | { readonly kind: 'partial'; readonly reducer: Reducer };

export const WHOLE: Placement = { kind: 'whole' };

/** With its operands placed so, an op that each thread applies to what it has gives `result`. */
export interface Rule {
  readonly operands: readonly Placement[];
  readonly result: Placement;
}

export const keyOf = (placement: Placement): string =>
  placement.kind === 'rows'
    ? `${placement.axis}:${placement.run}`
    : placement.kind === 'partial'
      ? placement.reducer
      : placement.kind;

/** Names for axes, as in Einstein's notation. One that the result lacks is reduced, and `_` is never divided. */
type Axes = { readonly operands: readonly string[]; readonly result: string };

function axesOf(node: GraphNode, operands: readonly GraphNode[]): Axes | undefined {
  const own = 'abcdefghijkl'.slice(0, node.shape.length);
  const without = (isLost: (axis: number) => boolean): string =>
    [...own].map((name, axis) => (isLost(axis) ? '_' : name)).join('');
  if (isPointOp(node.op) || node.op === 'fill' || node.op === 'concat' || node.op === 'slice') {
    return { operands: operands.map(() => own), result: own };
  }
  switch (node.op) {
    case 'broadcast':
      return { operands: [without((axis) => operands[0].shape[axis] === 1)], result: own };
    case 'transpose':
      return { operands: [own], result: node.permutation.map((axis) => own[axis]).join('') };
    case 'reduce':
      return { operands: [own], result: without((axis) => node.axes.includes(axis)) };
    case 'matmul':
      return { operands: [node.transposeA ? 'bkm' : 'bmk', node.transposeB ? 'bnk' : 'bkn'], result: 'bmn' };
    case 'convolve':
      return { operands: ['b__c', '__cf'], result: 'b__f' };
    case 'gather':
      return { operands: ['bo_i', 'bj'], result: 'boji' };
    case 'scatterAdd':
      return { operands: ['ji', 'j'], result: '_i' };
    default:
      return undefined;
  }
}

/** The same elements' rows under another shape, unless a reshape spreads them over two axes. */
function reshaped({ axis, run }: Rows, from: Shape, to: Shape, batch: number): Rows | undefined {
  const width = run * sizeOf(from.slice(axis + 1));
  const strides = stridesOf(to);
  const found = strides.findIndex((stride, k) => width % stride === 0 && (stride * to[k]) % (width * batch) === 0);
  return found < 0 ? undefined : { kind: 'rows', axis: found, run: width / strides[found] };
}

/**
 * The rule that divides an op's work by rows, if it has one.
 *
 * @param side - Whose `rows` are given: an operand's, by its position, or the result's.
 */
export function ruleByRows(
  node: GraphNode,
  operands: readonly GraphNode[],
  side: number | 'result',
  rows: Rows,
  batch: number,
): Rule | undefined {
  if (node.op === 'reshape') {
    const [given, other] = side === 'result' ? [node, operands[0]] : [operands[0], node];
    const found = reshaped(rows, given.shape, other.shape, batch);
    return found && (side === 'result' ? { operands: [found], result: rows } : { operands: [rows], result: found });
  }
  const axes = axesOf(node, operands);
  const name = (side === 'result' ? axes?.result : axes?.operands[side])?.[rows.axis] ?? '_';
  if (!axes || name === '_') return undefined;
  // Along the rows' own axis, only whole batches can be joined or cut out.
  const period = batch * rows.run;
  const lengths = [...axes.operands, axes.result].map((names, i) => (operands[i] ?? node).shape[names.indexOf(name)]);
  if (lengths.some((length = 0) => length % period !== 0)) return undefined;
  if (node.op === 'slice' && (node.step[rows.axis] !== 1 || node.begin[rows.axis] % period !== 0)) return undefined;
  const placed = (names: string, otherwise: Placement): Placement =>
    names.includes(name) ? { ...rows, axis: names.indexOf(name) } : otherwise;
  return {
    operands: axes.operands.map((names) => placed(names, WHOLE)),
    result: placed(axes.result, { kind: 'partial', reducer: node.op === 'reduce' ? node.reducer : 'add' }),
  };
}

/**
 * The rule by which a linear op passes partial sums on, so that the threads add them up later and only once.
 *
 * @param inLoop - Within a scan the threads cannot meet, so it takes every op that it can.
 */
export function ruleByTerms(node: GraphNode, given: readonly Placement[], inLoop: boolean): Rule | undefined {
  const isTerm = given.map((placement) => keyOf(placement) === 'add');
  const result = given[isTerm.indexOf(true)];
  if (!result || given.some((placement, i) => !isTerm[i] && placement.kind !== 'whole')) return undefined;
  const summed = { operands: given.map(() => result), result };
  if (node.op === 'reshape' || node.op === 'transpose' || (node.op === 'add' && !isTerm.includes(false))) return summed;
  if (!inLoop) return undefined;
  if (['add', 'subtract', 'negate', 'slice', 'concat'].includes(node.op)) return summed;
  if (node.op === 'reduce' && node.reducer === 'add') return summed;
  const scales = node.op === 'multiply' ? isTerm[0] !== isTerm[1] : node.op === 'divide' && !isTerm[1];
  return scales ? { operands: given, result } : undefined;
}
