import { create, toBinary } from '@bufbuild/protobuf';
import type { NodeId } from '@rl/compiler/internal';
import { KEYS, option, parseOptions, schema, UsageError, type DType, type Shape } from '@rl/tensor';
import { formatPath } from '@rl/tensor/internal';
import { ModelProtoSchema, ValueInfoProtoSchema, type ValueInfoProto } from 'onnx-buf';
import { actingGraph, EXPORT_OPTIONS, type ExportablePolicy, type ExportOptions, type Leaf } from '../acting-graph.js';
import { exportedTransforms, transformPipeline } from '../pipeline.js';
import { inputsReadBy } from '../prune.js';
import { lowerIndexing } from './lower.js';
import { withNoise } from './noise.js';
import { TransformWriter } from './transforms.js';
import { Translator } from './translate.js';
import { ELEMENT_TYPES, OnnxWriter } from './writer.js';

/** Those of ONNX 1.10, so that old runtimes and game engines read the model too. */
const [IR_VERSION, OPSET] = [8n, 15n];
const NEXT_STATE = 'nextRecurrentState';
const TRANSFORM_STATE = 'transformState';
const NEXT_TRANSFORM_STATE = 'nextTransformState';
const NOISE = 'noise';
const VALID = 'valid';
const SEARCH_OUTPUTS = [
  ['logits', 'The log of the probability of each move. That of an illegal move is -Infinity.'],
  ['values', 'What the mover can expect to earn, and then each player after it.'],
] as const;

/** Options of {@link exportOnnx}. */
export interface OnnxOptions extends ExportOptions {
  /**
   * Whether the model applies the transforms of the policy's environment, and is run on every frame of the environment
   * inside them. Default false: it takes what they gave.
   */
  readonly transforms?: boolean;
}

const OPTIONS = { ...EXPORT_OPTIONS, transforms: option(schema.boolean, false) };

/** An input or an output of the model. Its shape leaves out the batch axis. */
interface Port {
  readonly name: string;
  readonly shape: Shape;
  readonly dtype: DType;
  readonly description: string;
}

const IS_FIRST: Port = {
  name: KEYS.isFirst,
  shape: [1],
  dtype: 'bool',
  description: 'Whether the observation starts an episode.',
};

/** The input and the output through which something is remembered. */
const statePorts = (name: string, next: string, shape: Shape, dtype: DType): [Port, Port] => [
  { name, shape, dtype, description: `Zeros, then the last ${next}.` },
  { name: next, shape, dtype, description: `The next step's ${name}.` },
];

function refuseTransforms(policy: ExportablePolicy): never {
  const { after } = exportedTransforms(policy);
  const why =
    after === undefined ? 'has recorded none that a product needs' : `ends with ${after}, which no export can apply`;
  throw new UsageError(`exportOnnx: there are no transforms to export, since the policy's environment ${why}.`);
}

const portOf = ({ path, spec }: Leaf): Port => ({
  name: formatPath(path),
  shape: spec.shape,
  dtype: spec.dtype,
  description: String(spec),
});

function valueInfo({ name, shape, dtype, description }: Port): ValueInfoProto {
  const lengths = shape.map((length) => ({ case: 'dimValue', value: BigInt(length) }) as const);
  const dim = [{ case: 'dimParam', value: 'batch' } as const, ...lengths].map((value) => ({ value }));
  const type = { value: { case: 'tensorType', value: { elemType: ELEMENT_TYPES[dtype], shape: { dim } } } } as const;
  return create(ValueInfoProtoSchema, { name, type, docString: description });
}

/** What a double input lost when it was cast to `rounded`, as two floats. An infinity has lost nothing. */
function writeRemainders(w: OnnxWriter, exact: string, rounded: string): string[] {
  const rest = w.op('Sub', [exact, w.cast(rounded, 'float64')]);
  const first = w.cast(rest, 'float32');
  const second = w.cast(w.op('Sub', [rest, w.cast(first, 'float64')]), 'float32');
  const isInfinite = w.op('IsInf', [rounded]);
  return [first, second].map((part) => w.op('Where', [isInfinite, w.scalar(0, 'float32'), part]));
}

/**
 * Writes a policy as an ONNX model for any number of rows. Its inputs and outputs are named by their keys, such as
 * `observation.actionMask` and `action`, and have their specs' dtypes and shapes after the batch axis.
 *
 * A policy that draws its actions also takes `noise`: float32 uniform numbers from 0 to 1, as many as its shape says.
 * That is one for each alternative of a discrete action, one for each binary action, and two for each continuous value.
 * Exactly 0 and 1 are safe, no noise picks a masked action, and 0.5 everywhere gives the greedy action.
 *
 * A policy that was trained with search also gives the `logits` and `values` that a search needs.
 *
 * A policy with memory also takes `isFirst` and `recurrentState`, and gives `nextRecurrentState`. A model cannot throw,
 * so one with a guard, such as an action mask's, also gives `valid`: false for each row that the policy would refuse.
 *
 * With `transforms` it also takes `isFirst` and `transformState`, and gives `nextTransformState`. It then runs the
 * network on every frame.
 *
 * A key with other characters than letters, digits, `_`, `$` and `-` is in quotes: `observation."left arm"`.
 */
export function exportOnnx(policy: ExportablePolicy, options: OnnxOptions = {}): Uint8Array {
  const { transforms, ...common } = parseOptions('exportOnnx', OPTIONS, options);
  const acting = actingGraph('exportOnnx', policy, common);
  const pipeline = transforms
    ? (transformPipeline('exportOnnx', policy, acting) ?? refuseTransforms(policy))
    : undefined;
  const { observation, action, isFirst, key, memory, search } = acting;
  const graph = lowerIndexing(key === undefined ? acting.graph : withNoise(acting.graph, key));
  const inputs = new Map(observation.map((leaf) => [leaf.input, portOf(leaf)]));
  const outputs = action.map(portOf);
  for (const [name, description] of search ? SEARCH_OUTPUTS : [])
    outputs.push({ name, shape: acting.graph.nodes[search![name]].shape.slice(1), dtype: 'float32', description });
  if (isFirst !== undefined) inputs.set(isFirst, IS_FIRST);
  if (memory) {
    const [last, next] = statePorts(
      KEYS.recurrentState,
      NEXT_STATE,
      graph.inputs[memory.input].shape.slice(1),
      'float32',
    );
    inputs.set(memory.input, last);
    outputs.push(next);
  }
  if (key !== undefined) {
    if (inputsReadBy(graph).includes(key)) {
      throw new UsageError(
        'exportOnnx: the program uses key for more than draws from that key alone. Export JavaScript instead.',
      );
    }
    const description = 'New random numbers for each row and step, uniform from 0 to 1.';
    inputs.set(graph.inputs.length - 1, {
      name: NOISE,
      shape: graph.inputs.at(-1)!.shape.slice(1),
      dtype: 'float32',
      description,
    });
  }
  const messages = [...new Set(graph.guards.map(({ message }) => message))].join(' ');
  const valid: Port = { name: VALID, shape: [], dtype: 'bool', description: `Where false: ${messages}` };
  const checks = graph.guards.length > 0 ? [valid] : [];

  const w = new OnnxWriter();
  const ports = [...inputs.values()];
  const frame = pipeline?.inputs.map(portOf);
  if (frame) ports.splice(0, observation.length, ...frame, ...(isFirst === undefined ? [IS_FIRST] : []));
  for (const { name } of [...ports, ...outputs, ...checks]) w.name(name);
  const names = { inputs: frame?.map(({ name }) => name) ?? [], isFirst: KEYS.isFirst, state: TRANSFORM_STATE };
  const around = pipeline && new TransformWriter(w, pipeline, names);
  pipeline?.outputs.forEach(({ value, spec }, i) => {
    const { input } = observation[i];
    inputs.set(input, { ...inputs.get(input)!, name: around!.observation(value, spec) });
  });
  const converted = [...inputs].map(([index, { name, shape, dtype }]) => {
    const inside = graph.inputs[index].dtype;
    return [index, { name: dtype === inside ? name : w.cast(name, inside), shape }] as const;
  });
  const sources = new Map(converted);
  for (const { input, remainders } of observation) {
    if (remainders === undefined) continue;
    const { name, shape } = inputs.get(input)!;
    writeRemainders(w, name, sources.get(input)!.name).forEach((part, i) =>
      sources.set(remainders + i, { name: part, shape }),
    );
  }
  const translator = new Translator(w, graph.nodes, sources, acting.weights);
  outputs.forEach(({ name, shape, dtype }, i) => {
    const node: NodeId = graph.outputs[i];
    const value = translator.batched(node, shape);
    if (around && i < action.length)
      w.cast(around.action(value, action[i].spec, pipeline.action[i].scalings), dtype, name);
    else if (around && name === NEXT_STATE) w.op('Identity', [around.ifAsked(value, KEYS.recurrentState)], {}, name);
    else if (dtype === graph.nodes[node].dtype) w.op('Identity', [value], {}, name);
    else w.cast(value, dtype, name);
  });
  if (graph.guards.length > 0) {
    const conditions = graph.guards.map(({ node }) => translator.batched(node, []));
    const holds = conditions.reduce((all, next) => w.op('And', [all, next]));
    w.op('Identity', [around?.guard(holds) ?? holds], {}, VALID);
  }
  if (around) {
    around.finish(NEXT_TRANSFORM_STATE);
    const [last, next] = statePorts(TRANSFORM_STATE, NEXT_TRANSFORM_STATE, [around.stateSize], 'float64');
    ports.push(last);
    outputs.push(next);
  }

  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    opsetImport: [{ domain: '', version: OPSET }],
    producerName: 'rl',
    graph: {
      name: 'policy',
      node: w.nodes,
      initializer: w.initializers,
      input: ports.map(valueInfo),
      output: [...outputs, ...checks].map(valueInfo),
    },
  });
  return toBinary(ModelProtoSchema, model);
}
