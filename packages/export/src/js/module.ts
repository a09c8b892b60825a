import { schedule, type NodeId } from '@rl/compiler/internal';
import { trainedGame } from '@rl/search/internal';
import { formatPath, sizeOf } from '@rl/tensor/internal';
import { actingGraph, type ActingGraph, type ExportablePolicy, type ExportOptions } from '../acting-graph.js';
import { transformPipeline } from '../pipeline.js';
import { writeCreateController } from './controller.js';
import { writeControllerDeclarations, writeDeclarations } from './declarations.js';
import { writeStep } from './kernels.js';
import { writePlayerDeclarations } from './player-declarations.js';
import { PLAYER_LINES, writeCreatePlayer } from './player.js';
import { actionType, wrap, writeRead, writeRecord } from './records.js';
import { Scope } from './scope.js';
import { indent, quote } from './text.js';

/** The two files that {@link exportJs} writes. */
export interface JsExport {
  /** An ES module that imports nothing, and exports `createPolicy()`, and perhaps `createController()` or `createPlayer()`. */
  readonly module: string;
  /** Its TypeScript declarations: `policy.d.ts` beside `policy.js`. */
  readonly declarations: string;
}

/** The parts of which both `createPolicy` and `createPlayer` are made. */
interface Calls {
  input(index: number): string;
  output(node: NodeId): string;
  /** The statements that copy `observation` into the inputs. */
  readonly reads: readonly string[];
}

function writeCalls(scope: Scope, { graph, observation }: ActingGraph, results: readonly NodeId[]): Calls {
  const input = (index: number): string => {
    const { shape, dtype } = graph.inputs[index];
    return scope.array({ size: sizeOf(shape), home: { kind: 'input', index } }, dtype);
  };
  const output = (node: NodeId): string => {
    const { shape, dtype } = graph.nodes[node];
    return scope.array({ size: sizeOf(shape), home: { kind: 'output', index: results.indexOf(node) } }, dtype);
  };
  const reads = observation.map(({ input: index, remainders, ...leaf }) => {
    const read = writeRead(scope, leaf, input(index));
    if (remainders === undefined) return `${read};`;
    return `${scope.helper('split')}(${read}, ${input(remainders)}, ${input(remainders + 1)});`;
  });
  return { input, output, reads };
}

const writeForwardCall = ({ graph }: ActingGraph, { output }: Calls): string[] => [
  'forward();',
  ...graph.guards.map(({ node, message }) => `if (!${output(node)}[0]) throw new Error(${quote(message)});`),
];

function writeCreatePolicy(scope: Scope, acting: ActingGraph, calls: Calls): string[] {
  const { graph, action, isFirst, key, memory } = acting;
  const { input, output, reads } = calls;
  const answer = writeRecord(action, {
    leaf: (leaf) =>
      actionType(leaf) === 'number' ? `${output(leaf.node)}[0]` : `new ${actionType(leaf)}(${output(leaf.node)})`,
    separator: ',',
  });
  const kept: { declare: string; give: string; keep: string; clear: string }[] = [];
  if (isFirst !== undefined) {
    const give = `${input(isFirst)}[0] = isFirst ? 1 : 0;`;
    kept.push({ declare: 'let isFirst = true;', give, keep: 'isFirst = false;', clear: 'isFirst = true;' });
  }
  if (memory) {
    kept.push({
      declare: `const memory = new Float32Array(${sizeOf(graph.inputs[memory.input].shape)});`,
      give: `${input(memory.input)}.set(memory);`,
      keep: `memory.set(${output(memory.node)});`,
      clear: 'memory.fill(0);',
    });
  }
  const seed = `${scope.helper('seedOf')}(options)`;
  const start = key === undefined ? `${seed};` : `const bits = ${scope.helper('generator')}(${seed});`;
  const act = [
    ...reads,
    ...(key === undefined ? [] : [0, 1].map((word) => `${input(key)}[${word}] = bits();`)),
    ...kept.map(({ give }) => give),
    ...writeForwardCall(acting, calls),
    ...kept.map(({ keep }) => keep),
    ...wrap('return ', answer, ';'),
  ];
  const reset = kept.length > 0 ? ['reset() {', ...indent(kept.map(({ clear }) => clear)), '},'] : ['reset() {},'];
  const methods = ['act(observation) {', ...indent(act), '},', ...reset];
  const body = [start, ...kept.map(({ declare }) => declare), 'return {', ...indent(methods), '};'];
  return ['export function createPolicy(options) {', ...indent(body), '}'];
}

const writeFunction = (name: string, body: readonly string[]): string[] => [
  `function ${name}() {`,
  ...indent(body),
  '}',
  '',
];

/** An engine optimises many small functions much sooner than one large one, and a player's first move waits for that. */
function writeForwardInSteps(steps: readonly string[][]): string[] {
  const calls = steps.map((_, i) => `step${i}();`);
  return [...writeFunction('forward', calls), ...steps.flatMap((step, i) => writeFunction(`step${i}`, step))];
}

/**
 * Writes a policy as one ES module that imports nothing. Its `createPolicy()` gives `{ act(observation), reset() }`,
 * which takes raw observations and gives actions in the environment's units, as the trained policy does. A policy
 * that draws its actions has a generator of its own, and repeats them for `createPolicy({ seed })`.
 *
 * If the environment had transforms, `createPolicy()` takes what they gave. `createController()` applies them itself,
 * and is called on every frame of the environment inside them.
 *
 * The module of a game's policy also has `createPlayer(rules, options)`, which is `gamePlayer` of `@rl/search`.
 */
export function exportJs(policy: ExportablePolicy, options: ExportOptions = {}): JsExport {
  const acting = actingGraph('exportJs', policy, options);
  const { graph } = acting;
  const results = [...new Set([...graph.outputs, ...graph.guards.map(({ node }) => node)])];
  const game = trainedGame(policy);
  const scope = new Scope(acting.weights, { skipsZeros: game !== undefined });
  const calls = writeCalls(scope, acting, results);
  const createPolicy = writeCreatePolicy(scope, acting, calls);
  const network = { ...calls, run: [...calls.reads, ...writeForwardCall(acting, calls)] };
  const createPlayer = game ? [...writeCreatePlayer(game, acting, network), ''] : [];
  const pipeline = transformPipeline('exportJs', policy, acting);
  const createController = pipeline ? [...writeCreateController(scope, pipeline), ''] : [];
  const steps = schedule({ ...graph, outputs: results, guards: [] }).map((step) => writeStep(scope, step));
  const lines = [
    '// A trained policy, exported by rl. Call act(observation) on each step, and reset() when an episode starts.',
    ...(acting.key === undefined ? [] : ['// It draws its actions at random. createPolicy({ seed }) repeats them.']),
    ...(game
      ? ["// It plays a game: createPlayer(rules).move(state, player) gives a move from the game's own state."]
      : []),
    ...[...acting.observation, ...acting.action].map(({ path, spec }) => `// ${quote(formatPath(path))}: ${spec}`),
    '',
    ...createPolicy,
    '',
    ...createController,
    ...createPlayer,
    ...(game ? writeForwardInSteps(steps) : writeFunction('forward', steps.flat())),
    ...(game ? [...PLAYER_LINES, ''] : []),
    ...scope.declarations(),
  ];
  const declarations = [
    writeDeclarations(acting),
    pipeline ? writeControllerDeclarations(pipeline) : '',
    game ? writePlayerDeclarations(acting.search !== undefined) : '',
  ].join('');
  return { module: `${lines.join('\n')}\n`, declarations };
}
