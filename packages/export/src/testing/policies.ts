import { loadProgram } from '@rl/compiler';
import { GraphBuilder, inputTypeOf, PROGRAM_FORMAT, PROGRAM_VERSION, valueTypeOf } from '@rl/compiler/internal';
import { binary, categorical, composite, Rng, unbounded, zeros, type Spec } from '@rl/tensor';
import { leavesOf, mapFields } from '@rl/tensor/internal';
import type { ExportablePolicy } from '../index.js';

export const float = (...shape) => ({ shape, dtype: 'float32' }) as const;

/** The spec of a node's value, without its first axis. */
const specOf = ({ shape: [, ...shape], dtype }) => (dtype === 'bool' ? binary({ shape }) : unbounded({ shape, dtype }));

/**
 * A policy from `build`, which gets a builder, the nodes of the inputs, and a function that adds a random weight.
 * It returns the action's node or a record of them, and perhaps `recurrentState`, `guards`, `updates` and `spec`.
 */
export function policyOf(observation: Spec, build, extraInputs = {}): ExportablePolicy {
  const b = new GraphBuilder();
  const fields = { observation: observation.zeros([1]), isFirst: zeros([1, 1], 'bool'), ...extraInputs };
  const inputs = leavesOf(fields);
  let index = 0;
  const nodes = mapFields(fields, (array) => b.node({ op: 'input', index: index++ }, [], valueTypeOf(array)));
  const weights = [];
  const weight = (shape, name = `w${weights.length}`) => {
    const value = unbounded({ shape }).sample(new Rng(weights.length));
    return b.node({ op: 'variable', index: weights.push({ name, value }) - 1 }, [], float(...shape));
  };
  const { spec, guards = [], updates = [], ...written } = build(b, nodes, weight);
  const flat = (value, path) =>
    typeof value === 'number' ? [[path, value]] : Object.entries(value).flatMap(([k, v]) => flat(v, [...path, k]));
  const specFor = (value) =>
    typeof value === 'number'
      ? specOf(b.nodes[value])
      : composite(Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, specFor(entry)])));
  const outputs = flat(written, []);
  const graph = {
    inputs: inputs.map(([, array]) => inputTypeOf(array)),
    variables: weights.map(({ value }) => valueTypeOf(value)),
    nodes: b.nodes,
    outputs: outputs.map(([, node]) => node),
    updates,
    guards,
  };
  const paths = { inputs: inputs.map(([path]) => path), outputs: outputs.map(([path]) => path) };
  const program = { format: PROGRAM_FORMAT, version: PROGRAM_VERSION, ...paths, weights, graph } as const;
  return { observation, action: spec ?? specFor(written.action), program };
}

/** `[1, k]` by `[k, n]`. */
export function dense(b, x, kernel) {
  const [k, n] = b.nodes[kernel].shape;
  const operands = [b.reshape(x, [1, 1, k]), b.reshape(kernel, [1, k, n])];
  return b.reshape(b.node({ op: 'matmul', transposeA: false, transposeB: false }, operands, float(1, 1, n)), [1, n]);
}

export const NO_LEGAL_ACTION = 'No action is legal.';

/** Takes the legal action with the highest score. */
export const masked = () =>
  policyOf(composite({ scores: unbounded({ shape: [3] }), actionMask: binary({ shape: [3] }) }), (b, input) => {
    const { scores, actionMask } = input.observation;
    const legal = b.select(actionMask, scores, b.fill(-Infinity, [], 'float32'));
    const isBest = b.apply('equal', legal, b.reduce('maximum', legal, [1]));
    const best = b.reduce('minimum', b.select(isBest, b.iota([3]), b.fill(3, [], 'int32')), [1]);
    const node = b.reshape(b.cast(b.reduce('maximum', b.cast(actionMask, 'int32'), [1]), 'bool'), []);
    return { action: b.reshape(best, [1]), spec: categorical(3), guards: [{ message: NO_LEGAL_ACTION, node }] };
  });

/** Gives 100 on an episode's first step, plus the sum of the episode's observations. It refuses a sum of 50. */
export const summing = () =>
  policyOf(
    unbounded({ shape: [1] }),
    (b, { observation, isFirst, recurrentState }) => {
      const [zero, limit, bonus] = [0, 50, 100].map((value) => b.fill(value, [], 'float32'));
      const sum = b.apply('add', b.select(isFirst, zero, recurrentState), observation);
      const guards = [{ message: 'Too much.', node: b.reshape(b.apply('less', sum, limit), []) }];
      return { action: b.apply('add', sum, b.select(isFirst, bonus, zero)), recurrentState: sum, guards };
    },
    { recurrentState: zeros([1, 1]) },
  );

/** Two groups, each with a memory and a guard of its own. A group gives the sum of its observations, times its weight. */
export const twoGroups = () =>
  policyOf(
    composite({ red: unbounded({ shape: [2] }), blue: unbounded({ shape: [3] }), state: unbounded() }),
    (b, { observation: { red, blue }, recurrentState }, weight) => {
      const sums = {
        red: b.apply('add', b.narrow(recurrentState, 1, 0, 2), red),
        blue: b.apply('add', b.narrow(recurrentState, 1, 2, 3), blue),
      };
      const isSmall = (x) => b.reshape(b.apply('less', b.reduce('maximum', x, [1]), b.fill(50, [], 'float32')), []);
      return {
        action: { red: b.apply('multiply', sums.red, weight([], 'redWeight')), blue: sums.blue },
        recurrentState: b.concat([sums.red, sums.blue], 1),
        guards: Object.entries({ red, blue }).map(([name, x]) => ({ message: `Too ${name}.`, node: isSmall(x) })),
      };
    },
    { recurrentState: zeros([1, 5]) },
  );

/** What the compiled program answers to each of some observations, which have a first axis of 1. */
export function compiledActions({ program }: ExportablePolicy, observations) {
  using loaded = loadProgram(program, { runtime: 'wasm' });
  return observations.map((observation) => loaded.run({ observation, isFirst: zeros([1, 1], 'bool') }).action);
}

/** A function that a module's source exports. */
export const evaluateModule = (source: string, name = 'createPolicy') =>
  new Function(`'use strict';${source.replaceAll('export function', 'function')}return ${name};`)();
