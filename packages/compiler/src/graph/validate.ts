import { isNdArray, UsageError, type Shape } from '@rl/tensor';
import { describeArray, dtypeOfData, holds, isRecord, isShape, sameShape, sizeOf } from '@rl/tensor/internal';
import { convolvedShape, ELEMENTWISE, REDUCERS, scanResults } from './graph.js';
import type { ElementwiseOp, Graph, GraphNode, Signature, ValueDType, ValueType } from './graph.js';

const VALUE_DTYPES: readonly unknown[] = ['float32', 'int32', 'bool'];
const MAX_RANK = 12;
const MAX_NESTING = 8;
/** Offsets then stay exact in doubles, whatever a target can really allocate. */
const MAX_ELEMENTS = 2 ** 40;

/** The fields that an op has beside those of every node. Later passes compare nodes field by field. */
const FIELDS = new Map<unknown, readonly string[]>([
  ['input', ['index']],
  ['variable', ['index']],
  ['remainder', ['part']],
  ['constant', ['value']],
  ['fill', ['value']],
  ['transpose', ['permutation']],
  ['slice', ['begin', 'step']],
  ['concat', ['axis']],
  ['reduce', ['reducer', 'axes']],
  ['matmul', ['transposeA', 'transposeB']],
  ['convolve', ['strides', 'dilations']],
  ['scan', ['body', 'length', 'sequences', 'reverse']],
  ['result', ['index']],
]);

class Flaw extends Error {}

function demand(condition: unknown, flaw: string): asserts condition {
  if (!condition) throw new Flaw(flaw);
}

const isIndex = (value: unknown, limit: number): boolean =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < limit;

const sameType = (a: ValueType, b: ValueType): boolean => a.dtype === b.dtype && sameShape(a.shape, b.shape);

/** A dense copy of a list of records, since `every` passes over holes. */
function records<T>(list: readonly T[], name: string): T[] {
  demand(Array.isArray(list) && [...list].every(isRecord), `its ${name} are not a list of records`);
  return [...list];
}

function integers(list: readonly number[], name: string, length = list?.length): readonly number[] {
  demand(Array.isArray(list) && [...list].every(Number.isSafeInteger), `its ${name} must be whole numbers`);
  demand(list.length === length, `its ${name} must have ${length} entries`);
  return list;
}

function checkType({ shape, dtype }: ValueType): void {
  demand(VALUE_DTYPES.includes(dtype), `the dtype ${JSON.stringify(dtype)} is unknown`);
  demand(isShape(integers(shape, 'shape')) && shape.length <= MAX_RANK, 'a shape is out of range');
  demand(sizeOf(shape.map((length) => length || 1)) <= MAX_ELEMENTS, 'a shape is out of range');
}

/** Checks a scan's operands against its body. */
function checkScan(node: Extract<GraphNode, { op: 'scan' }>, operands: readonly GraphNode[], depth: number): void {
  const { body, length, sequences } = node;
  demand(depth < MAX_NESTING, 'scans are nested too deeply');
  checkGraph(body, depth + 1);
  demand(body.guards.length === 0, 'its body has a guard');
  demand(isIndex(length, 2 ** 31) && length > 0, 'its length is out of range');
  demand(isIndex(sequences, body.inputs.length + 1) && typeof node.reverse === 'boolean', 'its settings are wrong');
  const stepped = body.inputs.map((type, i) => (i < sequences ? { ...type, shape: [length, ...type.shape] } : type));
  const wanted = [...body.variables, ...stepped];
  demand(operands.length === wanted.length, `its body needs ${wanted.length} inputs`);
  demand(
    operands.every((operand, i) => sameType(operand, wanted[i])),
    'its inputs do not fit its body',
  );
  scanResults(node).forEach(checkType);
}

/** The type that a node must have, given its op and operands. */
function typeOf(node: GraphNode, operands: readonly GraphNode[], graph: Graph, depth: number): ValueType {
  const [x, y] = operands;
  const arity = (count: number): void => demand(operands.length === count, `it needs ${count} inputs`);
  const ranks = (...wanted: number[]): void => {
    arity(wanted.length);
    demand(
      operands.every(({ shape }, i) => shape.length === wanted[i]),
      `its inputs need ranks ${wanted.join(', ')}`,
    );
  };
  const aligned = (): Shape => {
    demand(
      operands.every(({ shape }) => sameShape(shape, x.shape)),
      'its inputs differ in shape',
    );
    return x.shape;
  };
  const like = (shape: Shape, dtype: ValueDType = x.dtype): ValueType => ({ shape, dtype });
  demand(node.op === 'result' || operands.every(({ op }) => op !== 'scan'), 'it reads a scan without a result node');

  switch (node.op) {
    case 'input':
    case 'variable': {
      const declared = node.op === 'input' ? graph.inputs : graph.variables;
      arity(0);
      demand(isIndex(node.index, declared.length), 'its index is out of range');
      return declared[node.index];
    }
    case 'remainder':
      arity(1);
      demand(depth === 0 && x.op === 'input' && x.dtype === 'float32', 'it needs a float32 input of the program');
      demand(isIndex(node.part, 2), 'its part is out of range');
      return x;
    case 'constant': {
      arity(0);
      demand(isNdArray(node.value), 'its value is not an array');
      const { data, dtype } = node.value;
      demand(dtypeOfData(data) === (dtype === 'bool' ? 'uint8' : dtype), 'its data is not of its dtype');
      demand(data.length === sizeOf(node.shape), 'its data does not fill its shape');
      return node.value as ValueType;
    }
    case 'fill':
      arity(0);
      demand(typeof node.value === 'number' && holds(node.dtype, node.value), 'its dtype cannot hold its value');
      return node;
    case 'cast':
      arity(1);
      return like(x.shape, node.dtype);
    case 'select':
      arity(3);
      demand(x.dtype === 'bool' && y.dtype === operands[2].dtype, 'its inputs have the wrong dtypes');
      return like(aligned(), y.dtype);
    case 'reshape':
      arity(1);
      demand(sizeOf(node.shape) === sizeOf(x.shape), 'it changes the number of elements');
      return like(node.shape);
    case 'broadcast':
      ranks(node.shape.length);
      return like(x.shape.map((length, axis) => (length === 1 ? node.shape[axis] : length)));
    case 'transpose': {
      arity(1);
      const permutation = integers(node.permutation, 'permutation', x.shape.length);
      demand(
        x.shape.every((_, axis) => permutation.includes(axis)),
        'its permutation lacks an axis',
      );
      return like(permutation.map((axis) => x.shape[axis]));
    }
    case 'slice': {
      ranks(node.shape.length);
      const step = integers(node.step, 'step', x.shape.length);
      integers(node.begin, 'begin', x.shape.length).forEach((first, axis) => {
        const ends = [first, first + step[axis] * (node.shape[axis] - 1)];
        demand(node.shape[axis] === 0 || ends.every((end) => isIndex(end, x.shape[axis])), 'it is out of range');
      });
      return like(node.shape);
    }
    case 'concat': {
      demand(operands.length > 0 && isIndex(node.axis, x.shape.length), 'its axis is out of range');
      ranks(...operands.map(() => x.shape.length));
      const section = ({ shape, dtype }: ValueType): ValueType => like(shape.with(node.axis, 0), dtype);
      demand(
        operands.every((operand) => sameType(section(operand), section(x))),
        'its inputs do not line up',
      );
      return like(
        x.shape.with(
          node.axis,
          operands.reduce((sum, { shape }) => sum + shape[node.axis], 0),
        ),
      );
    }
    case 'reduce':
      arity(1);
      demand(REDUCERS.includes(node.reducer) && x.dtype !== 'bool', 'it has no such reducer for its dtype');
      demand(
        integers(node.axes, 'axes').every((axis) => isIndex(axis, x.shape.length)),
        'an axis is out of range',
      );
      return like(x.shape.map((length, axis) => (node.axes.includes(axis) ? 1 : length)));
    case 'matmul': {
      ranks(3, 3);
      demand(typeof node.transposeA === 'boolean' && typeof node.transposeB === 'boolean', 'its flags are wrong');
      const [m, k] = node.transposeA ? [x.shape[2], x.shape[1]] : x.shape.slice(1);
      const [depthB, n] = node.transposeB ? [y.shape[2], y.shape[1]] : y.shape.slice(1);
      demand(x.dtype === 'float32' && y.dtype === 'float32', 'its inputs must be float32');
      demand(x.shape[0] === y.shape[0] && k === depthB, 'its inputs do not line up');
      return like([x.shape[0], m, n]);
    }
    case 'convolve': {
      ranks(4, 4);
      const steps = [...integers(node.strides, 'strides', 2), ...integers(node.dilations, 'dilations', 2)];
      demand(
        steps.every((step) => step >= 1 && step < 2 ** 31),
        'a stride or a dilation is out of range',
      );
      demand(x.dtype === 'float32' && y.dtype === 'float32', 'its inputs must be float32');
      const shape = convolvedShape(x.shape, y.shape, node);
      const fits = x.shape[3] === y.shape[2] && Math.min(y.shape[0], y.shape[1], shape[1], shape[2]) > 0;
      demand(fits, 'its filter does not fit its images');
      return like(shape);
    }
    case 'gather':
      ranks(4, 2);
      demand(y.dtype === 'int32' && x.shape[0] === y.shape[0], 'its indices do not fit');
      return like(x.shape.with(2, y.shape[1]));
    case 'scatterAdd':
      ranks(2, 1);
      demand(x.dtype !== 'bool' && y.dtype === 'int32' && x.shape[0] === y.shape[0], 'its indices do not fit');
      return like([node.shape[0], x.shape[1]]);
    case 'scan':
      checkScan(node, operands, depth);
      return like([], 'bool');
    case 'result': {
      arity(1);
      const results = x.op === 'scan' ? scanResults(x) : [];
      demand(isIndex(node.index, results.length), 'its index is out of range');
      return results[node.index];
    }
    default: {
      demand(typeof node.op === 'string' && Object.hasOwn(ELEMENTWISE, node.op), 'the op is unknown');
      const signature: Signature = ELEMENTWISE[node.op as ElementwiseOp];
      arity(signature.arity);
      const typed = signature.operands.includes(x.dtype) && operands.every(({ dtype }) => dtype === x.dtype);
      demand(typed, 'its inputs have the wrong dtypes');
      return like(aligned(), signature.result);
    }
  }
}

function checkGraph(graph: Graph, depth: number): void {
  demand(isRecord(graph), 'the graph is not a record');
  [...records(graph.inputs, 'inputs'), ...records(graph.variables, 'variables')].forEach(checkType);
  demand(
    graph.inputs.every(
      ({ bytes, dtype }) => bytes === undefined || (bytes === true && dtype === 'int32' && depth === 0),
    ),
    'an input cannot be given as bytes',
  );
  const nodes = records(graph.nodes, 'nodes');
  nodes.forEach((node, id) => {
    try {
      checkType(node);
      demand(
        integers(node.inputs, 'inputs').every((input) => isIndex(input, id)),
        'an input is out of range',
      );
      const type = typeOf(
        node,
        node.inputs.map((input) => nodes[input]),
        graph,
        depth,
      );
      demand(sameType(node, type), `it is ${describeArray(node)} but computes ${describeArray(type)}`);
      const fields = ['op', 'inputs', 'shape', 'dtype', ...(FIELDS.get(node.op) ?? [])];
      const stray = Object.keys(node).find((field) => !fields.includes(field));
      demand(stray === undefined, `it has the unknown field ${JSON.stringify(stray)}`);
    } catch (error) {
      throw error instanceof Flaw ? new Flaw(`node ${id} (${JSON.stringify(node.op)}): ${error.message}`) : error;
    }
  });
  const root = (id: number, role: string): GraphNode => {
    demand(isIndex(id, nodes.length) && nodes[id].op !== 'scan', `${role} names a node that has no value`);
    return nodes[id];
  };
  integers(graph.outputs, 'outputs').forEach((id) => root(id, 'an output'));
  const updated = new Set<number>();
  for (const { variable, node } of records(graph.updates, 'updates')) {
    demand(isIndex(variable, graph.variables.length) && !updated.has(variable), 'an update names a wrong variable');
    demand(sameType(root(node, 'an update'), graph.variables[variable]), 'an update does not fit its variable');
    updated.add(variable);
  }
  for (const { message, code, node, steps = [] } of records(graph.guards, 'guards')) {
    const isFlag = sameType(root(node, 'a guard'), { shape: [], dtype: 'bool' });
    demand(typeof message === 'string' && isFlag, 'a guard needs a message and a scalar bool');
    demand(code === undefined || typeof code === 'string', "a guard's code is not text");
    for (const step of integers(steps, "a guard's steps"))
      demand(sameType(root(step, 'a guard'), { shape: [], dtype: 'int32' }), "a guard's step is not a scalar int32");
  }
}

/**
 * Refuses a graph that is damaged or inconsistent. Code is generated only from graphs that pass, and every memory
 * access in that code is in range because of what is checked here.
 */
export function validateGraph(graph: Graph): void {
  try {
    checkGraph(graph, 0);
  } catch (error) {
    throw error instanceof Flaw ? new UsageError(`The program is damaged: ${error.message}.`) : error;
  }
}
