import { checkProgram, type Program } from '@rl/compiler';
import { fitsType, simplify, type Graph, type NodeId, type ValueType } from '@rl/compiler/internal';
import { KEYS, UsageError, type LeafSpec, type Path, type Spec } from '@rl/tensor';
import { describeArray, formatPath, isRecord, isSpec, leafSpecs, sameShape } from '@rl/tensor/internal';
import { unrollScans } from './unroll.js';

/** A deterministic policy as plain data: the `policy` of a trained agent, or of a loaded run. */
export interface ExportablePolicy {
  readonly observation: Spec;
  readonly action: Spec;
  /** From `observation` to `action`, for one row. With memory it also reads `isFirst`, and renews `recurrentState`. */
  readonly program: Program;
}

/** One array of the observation or of the action. Its path begins with that word. */
export interface Leaf {
  readonly path: Path;
  readonly spec: LeafSpec;
}

/** What it takes to act, and no more: the form that every format is written from. */
export interface ActingGraph {
  /** Simplified, and without scans, random draws or updates. */
  readonly graph: Graph;
  readonly weights: Program['weights'];
  /** The arrays that are read, each with its place among the graph's inputs. */
  readonly observation: readonly (Leaf & { readonly input: number })[];
  readonly action: readonly (Leaf & { readonly node: NodeId })[];
  /** Its place among the graph's inputs, if it is read. */
  readonly isFirst?: number;
  readonly memory?: { readonly input: number; readonly node: NodeId };
}

const RANDOM_OPS: readonly string[] = ['uniform', 'normal'];

const keyOf = (path: Path): string => JSON.stringify(path);
const placeOf = (paths: readonly Path[], path: Path): number => paths.map(keyOf).indexOf(keyOf(path));

/** Checks a policy that came from a caller. */
export function checkPolicy(where: string, policy: ExportablePolicy): ExportablePolicy {
  if (!isRecord(policy) || !isSpec(policy.observation) || !isSpec(policy.action) || !isRecord(policy.program)) {
    throw new UsageError(`${where}: give a policy, { observation, action, program }, such as agent.policy.`);
  }
  checkProgram(policy.program);
  return policy;
}

/** The places of the inputs or the variables that a graph reads, in order. */
export function readBy({ nodes }: Graph, op: 'input' | 'variable'): number[] {
  return nodes.flatMap((node) => (node.op === op ? [node.index] : [])).sort((a, b) => a - b);
}

function checkRow(where: string, { path, spec }: Leaf, type: ValueType): void {
  if (fitsType(spec.zeros([1]), type)) return;
  throw new UsageError(
    `${where}: the program has ${formatPath(path)} as ${describeArray(type)}, which is not one row of ${spec}. Trace it for one row.`,
  );
}

/** Reduces a policy to the work that leads to its action, and refuses what no format can hold. */
export function actingGraph(where: string, policy: ExportablePolicy): ActingGraph {
  const { inputs, outputs, weights, graph: traced } = checkPolicy(where, policy).program;
  const refuse = (why: string): never => {
    throw new UsageError(`${where}: ${why}`);
  };
  const outputAt = (path: Path): NodeId =>
    traced.outputs[placeOf(outputs, path)] ?? refuse(`the program does not write ${formatPath(path)}.`);
  const actions = leafSpecs(policy.action, [KEYS.action]);
  const pruned = (paths: readonly Path[]): Graph =>
    simplify(unrollScans(where, simplify({ ...traced, outputs: paths.map(outputAt) })));

  const paths = actions.map(([path]) => path);
  const state = placeOf(inputs, [KEYS.recurrentState]);
  const forgetful = pruned(paths);
  const remembers = readBy(forgetful, 'input').includes(state);
  const graph = remembers ? pruned([...paths, [KEYS.recurrentState]]) : forgetful;

  const draw = graph.nodes.find(({ op }) => RANDOM_OPS.includes(op));
  if (draw) refuse(`the op "${draw.op}" draws random numbers, which an export cannot. Export a deterministic policy.`);
  if (graph.updates.length > 0) {
    const { name } = weights[graph.updates[0].variable];
    refuse(`the op "assign" changes ${JSON.stringify(name)} while acting, but an export's weights are fixed.`);
  }

  const read = readBy(graph, 'input');
  const first = placeOf(inputs, [KEYS.isFirst]);
  const observation = leafSpecs(policy.observation, [KEYS.observation])
    .map(([path, spec]) => ({ path, spec, input: placeOf(inputs, path) }))
    .filter(({ input }) => read.includes(input));
  const known = [first, state, ...observation.map(({ input }) => input)];
  const stray = read.find((input) => !known.includes(input));
  if (stray !== undefined) refuse(`the program reads ${formatPath(inputs[stray])}, which is not in the observation.`);

  const action = actions.map(([path, spec], i) => ({ path, spec, node: graph.outputs[i] }));
  for (const leaf of observation) checkRow(where, leaf, graph.inputs[leaf.input]);
  for (const leaf of action) checkRow(where, leaf, graph.nodes[leaf.node]);
  const isFirst = read.includes(first) ? first : undefined;
  const is = ({ dtype, shape }: ValueType, wanted: ValueType): boolean =>
    dtype === wanted.dtype && sameShape(shape, wanted.shape);
  if (isFirst !== undefined && !is(graph.inputs[isFirst], { dtype: 'bool', shape: [1, 1] })) {
    refuse(`${KEYS.isFirst} must be bool [1, 1].`);
  }
  const memory = remembers ? { input: state, node: graph.outputs.at(-1)! } : undefined;
  if (memory) {
    const row = { dtype: 'float32', shape: [1, ...graph.inputs[state].shape.slice(1)] } as const;
    if (!is(graph.inputs[state], row) || !is(graph.nodes[memory.node], row)) {
      refuse(`${KEYS.recurrentState} must be read and written as ${describeArray(row)}.`);
    }
  }
  return { graph, weights, observation, action, isFirst, memory };
}
