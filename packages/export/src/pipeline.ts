import { KEYS, parseOptions, schema, specFromState, UsageError } from '@rl/tensor';
import type { DType, OptionValues, Path, Shape, State } from '@rl/tensor';
import { formatPath, isRecord, leafSpecs, sameShape, sizeOf } from '@rl/tensor/internal';
import { keyOf, type ActingGraph, type ExportablePolicy, type Leaf } from './acting-graph.js';

/* Reads the `transforms` of a policy, which transforms/recipe.ts of @rl/envs writes. They may come from a file. */

const { boolean, count, countOrZero, custom, list, number, oneOf, optional, positive, record } = schema;
const LIMIT = custom<number>((value) => typeof value === 'number' && !Number.isNaN(value), 'a number');
const NUMBERS = list(LIMIT, '[0, 1]');
const PATH = list(schema.string, '["pixels"]');
const NAME = custom<string>((name) => typeof name === 'string' && /^\w+$/.test(name), "a transform's name");
const RECORD = custom<State>(isRecord, 'a record');

/** The settings of each way to compute an array. */
const RULES = {
  same: {},
  stack: { padsWithZeros: boolean },
  pool: {},
  grayscale: { low: LIMIT, high: LIMIT },
  resize: { low: LIMIT, high: LIMIT },
  crop: { top: countOrZero, left: countOrZero },
  fraction: {},
  standardize: { mean: NUMBERS, deviation: list(positive, '[1]'), clip: LIMIT },
  join: {},
  appendTime: { scale: number() },
};
type Op = keyof typeof RULES;
const OP = oneOf(Object.keys(RULES) as Op[]);

const ARRAY = record({
  path: PATH,
  shape: list(countOrZero, '[4]'),
  dtype: oneOf<DType>(['float32', 'float64', 'int32', 'uint8', 'bool']),
  from: list(PATH, '[["pixels"]]'),
  rule: RECORD,
});
const BOUNDED = record({ path: PATH, low: NUMBERS, high: NUMBERS, rescales: boolean });
const STAGE = record({
  name: NAME,
  arrays: optional(list(ARRAY, '[]')),
  repeat: optional(count),
  actions: optional(list(BOUNDED, '[]')),
});
const RECIPE = { observation: RECORD, after: optional(NAME), stages: list(STAGE, '[]') };

type Rule = { [Name in Op]: { readonly op: Name } & OptionValues<(typeof RULES)[Name]> }[Op];

/** An array on the way from the raw observation to the policy's. */
export interface Value {
  readonly shape: Shape;
  readonly dtype: DType;
}

/** One that a transform computes. */
export interface Derived extends Value {
  readonly from: readonly Value[];
  readonly rule: Exclude<Rule, { op: 'same' }>;
}

/** One transform. It counts the steps that reach it, and with `repeat` passes on only every so many. */
export interface Stage {
  readonly name: string;
  readonly values: readonly Derived[];
  readonly repeat?: number;
}

/** Clips an array of the action, after perhaps rescaling it from [−1, 1]. */
export interface Scaling {
  readonly low: readonly number[];
  readonly high: readonly number[];
  readonly rescales: boolean;
}

/** The transforms around a policy, without the arrays that the policy does not depend on. */
export interface Pipeline {
  /** A transform that no export can apply. The inputs are then what it gives. */
  readonly after?: string;
  readonly inputs: readonly (Leaf & { readonly value: Value })[];
  readonly stages: readonly Stage[];
  /** What the policy reads, in the order of its `observation`. */
  readonly outputs: readonly (Leaf & { readonly value: Value })[];
  /** The policy's action, and what happens to each array on its way to the environment, in that order. */
  readonly action: readonly (Leaf & { readonly scalings: readonly Scaling[] })[];
}

/** Whether a rule makes an array of this shape from its sources. */
function fits({ shape, from, rule }: Derived): boolean {
  const total = from.reduce((sum, source) => sum + sizeOf(source.shape), 0);
  if (rule.op === 'join') return sizeOf(shape) === total;
  if (rule.op === 'appendTime') return from.length <= 1 && sizeOf(shape) === total + 1;
  if (from.length !== 1) return false;
  const given = from[0].shape;
  const isImage = [2, 3].includes(shape.length) && given.length === shape.length && given[2] === shape[2];
  switch (rule.op) {
    case 'stack':
      return total > 0 ? sizeOf(shape) % total === 0 : sizeOf(shape) === 0;
    case 'grayscale':
      return shape.length === 2 && sameShape(given, [...shape, 3]);
    case 'resize':
      return isImage;
    case 'crop':
      return isImage && rule.top + shape[0] <= given[0] && rule.left + shape[1] <= given[1];
    case 'standardize':
      return sameShape(given, shape) && rule.mean.length === total && rule.deviation.length === total;
    default:
      return sameShape(given, shape);
  }
}

/** What {@link exportedTransforms} tells. */
export interface ExportedTransforms {
  /** Those that an export can apply, from the environment outwards. Those of rewards are of no use there. */
  readonly names: readonly string[];
  /** The last one that no export can apply. The product applies that one and all before it. */
  readonly after?: string;
}

/** Which transforms of its environment a policy's `createController`, or its ONNX model with `transforms`, applies. */
export function exportedTransforms({ transforms }: ExportablePolicy): ExportedTransforms {
  if (transforms === undefined) return { names: [] };
  const { stages, after } = parseOptions("exportedTransforms: the policy's transforms", RECIPE, transforms);
  return { names: stages.map(({ name }) => name), ...(after !== undefined && { after }) };
}

/** The transforms that an export of this policy can apply, if there are any. */
export function transformPipeline(where: string, policy: ExportablePolicy, acting: ActingGraph): Pipeline | undefined {
  if (policy.transforms === undefined) return undefined;
  const subject = `${where}: the policy's transforms`;
  const recipe = parseOptions(subject, RECIPE, policy.transforms);
  if (recipe.stages.length === 0) return undefined;
  const refuse = (path: Path): never => {
    throw new UsageError(`${subject} are damaged: they do not fit ${formatPath(path)}. Train it again.`);
  };
  const inputs = leafSpecs(specFromState(recipe.observation), [KEYS.observation]).map(([path, spec]) => ({
    path,
    spec,
    value: { shape: spec.shape, dtype: spec.dtype },
  }));
  let current = new Map<string, Value>(inputs.map(({ path, value }) => [keyOf(path.slice(1)), value]));
  const valueAt = (path: Path): Value => current.get(keyOf(path)) ?? refuse([KEYS.observation, ...path]);

  const stages = recipe.stages.map(({ name, arrays, repeat }): Stage => {
    const values: Derived[] = [];
    const next = arrays?.map(({ path, shape, dtype, from, rule: saved }): [string, Value] => {
      const { op } = parseOptions(subject, { op: OP }, { op: saved.op });
      const rule = parseOptions(subject, { op: OP, ...RULES[op] }, saved) as Rule;
      if (rule.op === 'same') return [keyOf(path), valueAt(from[0] ?? [])];
      const value = { shape, dtype, from: from.map(valueAt), rule };
      if (!fits(value)) refuse([KEYS.observation, ...path]);
      values.push(value);
      return [keyOf(path), value];
    });
    if (next) current = new Map(next);
    return { name, values, repeat };
  });

  const outputs = acting.observation.map(({ path, spec }) => {
    const value = valueAt(path.slice(1));
    return sizeOf(value.shape) === spec.size ? { path, spec, value } : refuse(path);
  });
  const needed = new Set(outputs.map(({ value }) => value));
  for (const value of stages.flatMap(({ values }) => values).reverse())
    if (needed.has(value)) value.from.forEach((source) => needed.add(source));

  const scalings = recipe.stages.flatMap(({ actions = [] }) => actions).reverse();
  const action = acting.action.map(({ path, spec }) => {
    const own = scalings.filter((scaling) => keyOf(scaling.path) === keyOf(path.slice(1)));
    if (own.some(({ low, high }) => low.length !== spec.size || high.length !== spec.size)) refuse(path);
    return { path, spec, scalings: own.map(({ low, high, rescales }) => ({ low, high, rescales })) };
  });
  return {
    after: recipe.after,
    inputs: inputs.filter(({ value }) => needed.has(value)),
    stages: stages.map((stage) => ({ ...stage, values: stage.values.filter((value) => needed.has(value)) })),
    outputs,
    action,
  };
}
