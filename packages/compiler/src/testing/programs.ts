import { Rng, unbounded, zeros } from '@rl/tensor';
import { GraphBuilder } from '../graph/builder.js';
import { inputTypeOf, valueTypeOf, type Program } from '../program.js';

const float = (...shape) => ({ shape, dtype: 'float32' }) as const;
export const sample = (shape, seed = 1) => unbounded({ shape }).sample(new Rng(seed).split(shape.join()));

/** A program from `build`, which gets a builder and the nodes of the inputs and weights, all by name. */
export function programOf(inputs, weights, build): Program {
  const b = new GraphBuilder();
  const typesOf = (arrays) =>
    Object.values(arrays).map((array) => ({ ...valueTypeOf(array), shape: [...array.shape] }));
  const declare = (op, arrays) =>
    Object.keys(arrays).map((name, index) => [name, b.node({ op, index }, [], typesOf(arrays)[index])]);
  const named = Object.fromEntries([...declare('input', inputs), ...declare('variable', weights)]);
  const { outputs, updates = [], guards = [] } = build(b, named);
  return {
    format: 'rl.program',
    version: 1,
    inputs: Object.keys(inputs).map((key) => [key]),
    outputs: Object.keys(outputs).map((key) => [key]),
    weights: Object.entries(weights).map(([name, value]) => ({ name, value })),
    graph: {
      inputs: Object.values(inputs).map(inputTypeOf),
      variables: typesOf(weights),
      nodes: b.nodes,
      outputs: Object.values(outputs),
      updates,
      guards,
    },
  };
}

/** y = x·w + shift, for a scalar x. */
export const scaling = (shift = 0) =>
  programOf({ x: zeros([]) }, { w: { ...float(2), data: Float32Array.of(1, 2) } }, (b, { x, w }) => ({
    outputs: { y: b.apply('add', b.apply('multiply', x, w), b.fill(shift, [], 'float32')) },
  }));

function matmul(b, x, y, transposeA = false, transposeB = false) {
  const shape = [1, b.nodes[x].shape[transposeA ? 2 : 1], b.nodes[y].shape[transposeB ? 1 : 2]];
  return b.node({ op: 'matmul', transposeA, transposeB }, [x, y], float(...shape));
}

function decayingSum(b, rows) {
  const [length, width] = b.nodes[rows].shape;
  const inner = new GraphBuilder();
  const [sum, row] = ['variable', 'input'].map((op) => inner.node({ op, index: 0 }, [], float(width)));
  const next = inner.apply('add', inner.apply('multiply', sum, inner.fill(0.5, [], 'float32')), row);
  const body = {
    inputs: [float(width)],
    variables: [float(width)],
    nodes: inner.nodes,
    outputs: [next],
    updates: [{ variable: 0, node: next }],
    guards: [],
  };
  const scan = b.node(
    { op: 'scan', body, length, sequences: 1, reverse: true },
    [b.fill(0, [width], 'float32'), rows],
    { shape: [], dtype: 'bool' },
  );
  return b.node({ op: 'result', index: 1 }, [scan], float(length, width));
}

/** A program with every kind of node, around a product of m×k by k×n, and an input for it. */
export function everything(m, k, n, functions = ['exp', 'tanh']) {
  const pixels = unbounded({ shape: [2, n], dtype: 'uint8' }).sample(new Rng(1));
  const input = { x: sample([1, m, k]), at: { shape: [1, 3], dtype: 'int32', data: Int32Array.of(1, -1, 0) }, pixels };
  const program = programOf(input, { w: sample([1, k, n]) }, (b, { x, at, pixels: bytes, w }) => {
    const product = matmul(b, x, w);
    const rows = b.reshape(b.apply('divide', product, b.fill(k, [], 'float32')), [m, n]);
    const gathered = b.node({ op: 'gather' }, [b.reshape(rows, [1, 1, m, n]), at], float(1, 1, 3, n));
    const counts = b.iota([n]);
    const rowLength = Math.min(k, 9);
    const window = b.slice(w, [0, 0, 0], [1, rowLength, 4]);
    const outputs = {
      product,
      back: matmul(b, product, w, false, true),
      narrow: matmul(b, x, b.narrow(w, 2, 0, 2)),
      ...Object.fromEntries(functions.map((op) => [op, b.apply(op, rows)])),
      relu: b.apply('maximum', rows, b.fill(0, [], 'float32')),
      rowSums: b.reduce('add', rows, [1]),
      columnMinima: b.reduce('minimum', rows, [0]),
      turned: b.concat([b.transpose(rows, [1, 0]), b.slice(b.reshape(w, [n, k]), [n - 1, 0], [n, 1], [-1, 1])], 1),
      convolved: b.convolve(b.reshape(x, [1, m, k, 1]), b.reshape(window, [2, rowLength, 1, 2]), [2, 1], [2, 1]),
      widened: b.cast(bytes, 'float32'),
      gathered,
      scattered: b.node({ op: 'scatterAdd' }, [b.reshape(gathered, [3, n]), b.reshape(at, [3])], float(2, n)),
      scanned: decayingSum(b, rows),
      thirds: b.cast(b.apply('floorDivide', counts, b.fill(-3, [], 'int32')), 'float32'),
      normal: b.apply('normal', counts, counts, counts, counts),
    };
    const peak = b.reshape(b.reduce('maximum', x, [1, 2]), []);
    const finite = b.apply('less', peak, b.fill(Infinity, [], 'float32'));
    const next = b.select(finite, b.apply('subtract', w, matmul(b, x, b.reshape(rows, [1, m, n]), true)), w);
    return { outputs, updates: [{ variable: 0, node: next }], guards: [{ message: 'x is not finite', node: finite }] };
  });
  return { program, input };
}
