import type { DType, LeafSpec } from '@rl/tensor';
import { categoryCounts, formatPath } from '@rl/tensor/internal';
import type { Leaf } from '../acting-graph.js';
import type { Scope } from './scope.js';
import { indent, optionalAccess, propertyKey, quote } from './text.js';

/* Observations and actions in the form that an environment gives and takes them. */

export const ARRAY_TYPES: Record<DType, string> = {
  float32: 'Float32Array',
  float64: 'Float64Array',
  int32: 'Int32Array',
  uint8: 'Uint8Array',
  bool: 'Uint8Array',
};

/** What holds an array of the action: a number for one discrete action, and otherwise a flat typed array. */
export function actionType({ spec }: Leaf): string {
  return spec.kind === 'categorical' && spec.shape.length === 0 ? 'number' : ARRAY_TYPES[spec.dtype];
}

/** How many values each element of an array may take, if they are indices. The list repeats. */
function valueCounts(spec: LeafSpec): readonly number[] | undefined {
  if (spec.dtype === 'bool') return [2];
  return spec.dtype === 'uint8' ? [256] : categoryCounts(spec);
}

/** What reads the entry at a path, whose first key is a variable's name. */
export const writeAccess = ({ path }: Leaf): string => `${path[0]}${path.slice(1).map(optionalAccess).join('')}`;

/** The call that checks one array of `observation`, and copies it into another. */
export function writeRead(scope: Scope, leaf: Leaf, into: string): string {
  const counts = valueCounts(leaf.spec);
  const rest = [quote(formatPath(leaf.path)), ...(counts ? [`[${counts.join(', ')}]`] : [])];
  return `${scope.helper('read')}(${[writeAccess(leaf), into, ...rest].join(', ')})`;
}

/** How a record is written: as a value or as a type. */
export interface Notation<L> {
  leaf(leaf: L): string;
  /** Lines to put above a leaf's key. */
  above?(leaf: L): string[];
  readonly separator: string;
}

/** The lines of the nested record that has these leaves, from the key at `depth` of their paths. */
export function writeRecord<L extends Leaf>(leaves: readonly L[], notation: Notation<L>, depth = 1): string[] {
  if (leaves[0]?.path.length === depth) return [notation.leaf(leaves[0])];
  const entries = [...new Set(leaves.map(({ path }) => path[depth]))].flatMap((key) => {
    const below = leaves.filter(({ path }) => path[depth] === key);
    const above = below[0].path.length === depth + 1 ? (notation.above?.(below[0]) ?? []) : [];
    return [...above, ...wrap(`${propertyKey(key)}: `, writeRecord(below, notation, depth + 1), notation.separator)];
  });
  return ['{', ...indent(entries), '}'];
}

/** Lines with some text before the first and after the last. */
export function wrap(before: string, lines: readonly string[], after: string): string[] {
  return lines.map((line, i) => `${i === 0 ? before : ''}${line}${i === lines.length - 1 ? after : ''}`);
}
