import { checkProgram, type Program } from '@rl/compiler';
import { fitsType, graphOf, lowerRemainders, simplify } from '@rl/compiler/internal';
import type { Graph, GraphNode, NodeId, ValueType } from '@rl/compiler/internal';
import type { ValueScales } from '@rl/search';
import { trainedGame } from '@rl/search/internal';
import { KEYS, parseOptions, schema, UsageError, type LeafSpec, type Path, type Spec, type State } from '@rl/tensor';
import { checkChoice, checkCount, checkNumber, describeArray, formatPath } from '@rl/tensor/internal';
import { isRecord, isSpec, leafSpecs, sameShape } from '@rl/tensor/internal';
import { inputsReadBy, pruned, withAllGuards, withOwnGuards, type Memory } from './prune.js';
import { unrollScans } from './unroll.js';

/** A policy as plain data: the `policy` of a trained agent, or of a loaded run. */
export interface ExportablePolicy {
  readonly observation: Spec;
  readonly action: Spec;
  /**
   * From `observation` to `action`, for one row. With memory it also reads `isFirst`, and renews `recurrentState`. One
   * that draws its actions reads `key`, int32 `[1, 2]`.
   */
  readonly program: Program;
  /** If it was trained on a game: the number of players, which `createPlayer` requires of its rules. */
  readonly players?: number;
  /** Only if it was trained with tree search. Its program then also gives `logits` and `values`. */
  readonly search?: ValueScales;
  /** Only if its environment had transforms: what they did, as training recorded it. */
  readonly transforms?: State;
}

/** Options of {@link exportJs} and {@link exportOnnx}. */
export interface ExportOptions {
  /** With many agents: export this group alone. No other group's observation or weights are then needed. */
  readonly group?: string;
}

export const EXPORT_OPTIONS = { group: schema.optional(schema.string) };

/** One array of the observation or of the action. Its path begins with that word. */
export interface Leaf {
  readonly path: Path;
  readonly spec: LeafSpec;
}

/** An array of the observation that is read. */
export interface ObservationLeaf extends Leaf {
  /** Its place among the graph's inputs. */
  readonly input: number;
  /** If more of a float64 is read than float32 holds: the place of the first of two inputs for its remainders. */
  readonly remainders?: number;
}

/** What it takes to act, and no more: the form that every format is written from. */
export interface ActingGraph {
  /** Simplified, and without scans or updates. */
  readonly graph: Graph;
  readonly weights: Program['weights'];
  readonly observation: readonly ObservationLeaf[];
  readonly action: readonly (Leaf & { readonly node: NodeId })[];
  /** Its place among the graph's inputs, if it is read. */
  readonly isFirst?: number;
  /** Its place among the graph's inputs, if the policy draws. */
  readonly key?: number;
  readonly memory?: Memory;
  /** For a policy that was trained with search. These two follow the action among the graph's outputs. */
  readonly search?: ValueScales & { readonly logits: NodeId; readonly values: NodeId };
}

/** The input with a step's random bits. */
const KEY = 'key';

export const keyOf = (path: Path): string => JSON.stringify(path);
const placeOf = (paths: readonly Path[], path: Path): number => paths.map(keyOf).indexOf(keyOf(path));

/** Checks a policy that came from a caller. */
export function checkPolicy(where: string, policy: ExportablePolicy): ExportablePolicy {
  if (!isRecord(policy) || !isSpec(policy.observation) || !isSpec(policy.action) || !isRecord(policy.program)) {
    throw new UsageError(`${where}: give a policy, { observation, action, program }, such as agent.policy.`);
  }
  checkProgram(policy.program);
  return policy;
}

function checkRow(where: string, { path, spec }: Leaf, type: ValueType): void {
  if (fitsType(spec.zeros([1]), type)) return;
  throw new UsageError(
    `${where}: the program has ${formatPath(path)} as ${describeArray(type)}, which is not one row of ${spec}. Trace it for one row.`,
  );
}

function checkType(where: string, key: string, type: ValueType, wanted: ValueType): void {
  if (type.dtype === wanted.dtype && sameShape(type.shape, wanted.shape)) return;
  throw new UsageError(`${where}: the program has ${key} as ${describeArray(type)}, not ${describeArray(wanted)}.`);
}

/** The arrays of the action that are to be exported. */
function actionLeaves(where: string, action: Spec, group: string | undefined): Leaf[] {
  const leaves = leafSpecs(action, [KEYS.action]).map(([path, spec]) => ({ path, spec }));
  if (group === undefined) return leaves;
  if (action.kind !== 'composite') throw new UsageError(`${where}: this policy has no groups of agents; name none.`);
  checkChoice(where, 'group', group, Object.keys(action.entries));
  return leaves.filter(({ path }) => path[1] === group);
}

/** Checks what a search reads of a policy's graph. */
function searchOutputs(where: string, policy: ExportablePolicy, graph: Graph): ActingGraph['search'] {
  if (!policy.search) return undefined;
  const game = trainedGame(policy);
  if (!game) throw new UsageError(`${where}: the policy has search, but its specs are not those of a game.`);
  const discount = checkNumber(where, 'search.discount', policy.search.discount, { above: 0, max: 1 });
  const unit = checkNumber(where, 'search.unit', policy.search.unit, { above: 0 });
  const players = checkCount(where, 'players', policy.players);
  const [, logits, values] = graph.outputs;
  checkType(where, 'logits', graph.nodes[logits], { dtype: 'float32', shape: [1, game.moves] });
  checkType(where, 'values', graph.nodes[values], { dtype: 'float32', shape: [1, players] });
  return { logits, values, discount, unit };
}

/** The graph with zeros for the remainders of each input but these, since only float64 has any. */
function withRemaindersOf(graph: Graph, wide: readonly number[]): Graph {
  const isWide = (node: GraphNode): boolean => node.op === 'input' && wide.includes(node.index);
  const nodes = graph.nodes.map((node): GraphNode => {
    if (node.op !== 'remainder' || isWide(graph.nodes[node.inputs[0]])) return node;
    return { op: 'fill', value: 0, inputs: [], shape: node.shape, dtype: node.dtype };
  });
  return { ...graph, nodes };
}

/** Reduces a policy to the work that leads to its action, and refuses what no format can hold. */
export function actingGraph(where: string, policy: ExportablePolicy, options: ExportOptions): ActingGraph {
  const { program } = checkPolicy(where, policy);
  const { inputs, outputs, weights } = program;
  const traced = graphOf(program);
  const { group } = parseOptions(where, EXPORT_OPTIONS, options);
  const refuse = (why: string): never => {
    throw new UsageError(`${where}: ${why}`);
  };
  const given = leafSpecs(policy.observation, [KEYS.observation]).map(([path, spec]) => ({
    path,
    spec,
    input: placeOf(inputs, path),
  }));
  const wide = given.filter(({ spec }) => spec.dtype === 'float64').map(({ input }) => input);
  const whole = simplify(unrollScans(where, withRemaindersOf(traced, wide)));
  const outputAt = (path: Path): NodeId =>
    whole.outputs[placeOf(outputs, path)] ?? refuse(`the program does not write ${formatPath(path)}.`);
  const leaves = actionLeaves(where, policy.action, group);
  const [first, state, key] = [KEYS.isFirst, KEYS.recurrentState, KEY].map((name) => placeOf(inputs, [name]));
  const kept = inputsReadBy(whole).includes(state)
    ? { input: state, node: outputAt([KEYS.recurrentState]) }
    : undefined;
  for (const type of kept ? [whole.inputs[state], whole.nodes[kept.node]] : []) {
    checkType(where, KEYS.recurrentState, type, {
      dtype: 'float32',
      shape: [1, whole.inputs[state].shape.at(-1) ?? 1],
    });
  }
  const wanted = [...leaves.map(({ path }) => path), ...(policy.search ? [['logits'], ['values']] : [])];
  const needed = pruned(whole, wanted.map(outputAt), kept, group === undefined ? withAllGuards : withOwnGuards);
  const { graph, splits } = lowerRemainders(needed);

  if (graph.updates.length > 0) {
    const { name } = weights[graph.updates[0].variable];
    refuse(`the op "assign" changes ${JSON.stringify(name)} while acting, but an export's weights are fixed.`);
  }

  const read = inputsReadBy(needed);
  const observation = given
    .filter(({ input }) => read.includes(input))
    .map((leaf) => ({ ...leaf, remainders: splits.find(({ source }) => source === leaf.input)?.first }));
  const known = [first, state, key, ...observation.map(({ input }) => input)];
  const stray = read.find((input) => !known.includes(input));
  if (stray !== undefined) refuse(`the program reads ${formatPath(inputs[stray])}, which is not in the observation.`);

  const action = leaves.map((leaf, i) => ({ ...leaf, node: graph.outputs[i] }));
  for (const leaf of observation) checkRow(where, leaf, graph.inputs[leaf.input]);
  for (const leaf of action) checkRow(where, leaf, graph.nodes[leaf.node]);
  if (read.includes(first)) checkType(where, KEYS.isFirst, graph.inputs[first], { dtype: 'bool', shape: [1, 1] });
  if (read.includes(key)) checkType(where, KEY, graph.inputs[key], { dtype: 'int32', shape: [1, 2] });
  return {
    graph,
    weights,
    observation,
    action,
    isFirst: read.includes(first) ? first : undefined,
    key: read.includes(key) ? key : undefined,
    memory: read.includes(state) ? { input: state, node: graph.outputs.at(-1)! } : undefined,
    search: searchOutputs(where, policy, graph),
  };
}
