import { ELEMENTWISE, GraphBuilder } from '@rl/compiler/internal';
import { binary, bounded, composite, ndarray, Rng, unbounded } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { compiledActions, float, policyOf } from './policies.js';

const SMOOTH = ['negate', 'abs', 'exp', 'expm1', 'tanh', 'sin', 'cos', 'atan', 'erf'];
const OF_POSITIVES = ['log', 'log1p', 'sqrt'];
const ARITHMETIC = ['add', 'subtract', 'multiply', 'minimum', 'maximum'];
const COMPARISONS = ['equal', 'less', 'lessEqual'];

/** Ways to make a node from earlier ones. Steps such as `floor` and comparisons get exact operands, so all agree. */
function moves(b: GraphBuilder, rng: Rng, pool: number[], weight) {
  const pick = (list) => list[rng.integer(list.length)];
  const length = () => 1 + rng.integer(5);
  const shapeOf = (x) => b.nodes[x].shape;
  const anyShape = () => Array.from({ length: rng.integer(4) }, length);
  const number = (value, dtype = 'float32' as const) => b.fill(value, [], dtype);
  const anyOf = (dtype) => pick(pool.filter((x) => b.nodes[x].dtype === dtype));
  /** A value of this shape: an earlier one cut or repeated to fit, a weight, or one that is broadcast. */
  const shaped = (dtype, shape) => {
    const own = rng.integer(3) === 0 ? shape.map((n) => pick([1, n])) : shape;
    if (dtype === 'float32' && rng.integer(4) === 0) return b.broadcast(weight(own), shape);
    const x = anyOf(dtype);
    const [size, wanted] = [sizeOf(shapeOf(x)), sizeOf(own)];
    const copies = Math.ceil(wanted / size);
    const repeated = b.reshape(b.broadcast(b.reshape(x, [1, size]), [copies, size]), [copies * size]);
    return b.broadcast(b.reshape(b.narrow(repeated, 0, 0, wanted), own), shape);
  };
  const tame = (x) => (b.nodes[x].dtype === 'float32' ? b.apply('atan', x) : x);
  const positive = (x) => b.apply('add', b.apply('abs', x), number(0.5));
  const small = (x) => b.apply('maximum', b.apply('minimum', x, number(3, 'int32')), number(-3, 'int32'));
  const quarters = (x) => b.apply('multiply', b.cast(x, 'float32'), number(0.25));
  const pair = (dtype, x = anyOf(dtype)) => [x, shaped(dtype, shapeOf(x))];
  const axesOf = (x) => [...shapeOf(x).keys()];
  const indices = (shape) => (rng.integer(3) === 0 ? b.iota(shape) : small(shaped('int32', shape)));
  return [
    () => b.apply(pick(SMOOTH), tame(anyOf('float32'))),
    () => b.apply(pick(OF_POSITIVES), positive(anyOf('float32'))),
    () => b.apply(pick(['floor', 'round']), quarters(anyOf('int32'))),
    () => tame(b.apply(pick(ARITHMETIC), ...pair('float32'))),
    () => tame(b.apply(pick(['divide', 'pow']), ...pair('float32').map((x) => positive(tame(x))))),
    () => small(b.apply(pick([...ARITHMETIC, 'floorDivide']), ...pair('int32'))),
    () => b.apply(pick(['negate', 'abs']), anyOf('int32')),
    () => b.apply(pick(COMPARISONS), ...pair('int32').map(pick([quarters, (x) => x]))),
    () => (rng.integer(3) === 0 ? b.apply('not', anyOf('bool')) : b.apply(pick(['and', 'or']), ...pair('bool'))),
    (x) => b.select(shaped('bool', shapeOf(x)), ...pair(b.nodes[x].dtype, x)),
    () => b.cast(pick([anyOf('bool'), anyOf('int32'), quarters(anyOf('int32'))]), pick(['float32', 'int32', 'bool'])),
    (x) => shaped(b.nodes[x].dtype, anyShape()),
    (x) =>
      b.transpose(
        x,
        axesOf(x).reduce((order, axis) => order.toSpliced(rng.integer(axis + 1), 0, axis), []),
      ),
    (x) => {
      const step = shapeOf(x).map(() => pick([1, 2, -1, -2]));
      const begin = shapeOf(x).map((n) => rng.integer(n));
      const room = shapeOf(x).map((n, k) => (step[k] > 0 ? n - begin[k] : begin[k] + 1) / Math.abs(step[k]));
      return b.slice(
        x,
        begin,
        room.map((n) => 1 + rng.integer(Math.ceil(n))),
        step,
      );
    },
    (x) => {
      const shape = [length(), ...anyShape().slice(1)];
      const axis = rng.integer(shape.length);
      return b.concat(
        [1, length(), length()].map((n) => shaped(b.nodes[x].dtype, shape.with(axis, n))),
        axis,
      );
    },
    () => {
      const x = tame(anyOf(pick(['float32', 'int32'])));
      const reducer = pick(['add', 'minimum', 'maximum', ...(sizeOf(shapeOf(x)) < 12 ? ['multiply'] : [])]);
      const total = b.reduce(
        reducer,
        x,
        axesOf(x).filter(() => rng.integer(2) === 0),
      );
      return b.nodes[x].dtype === 'int32' ? small(total) : tame(total);
    },
    () => {
      const [count, m, k, n] = [pick([1, 1, 2]), pick([1, length()]), pick([length(), 17]), pick([length(), 9])];
      const [transposeA, transposeB] = [pick([false, true]), pick([false, true])];
      const shapes = [transposeA ? [count, k, m] : [count, m, k], transposeB ? [count, n, k] : [count, k, n]];
      const operands = shapes.map((shape) => shaped('float32', shape));
      const product = b.node({ op: 'matmul', transposeA, transposeB }, operands, float(count, m, n));
      return tame(b.apply('divide', product, number(k)));
    },
    () => {
      const [strides, dilations, window] = [0, 1, 2].map(() => [pick([1, 2]), pick([1, 2, 3])]);
      const [channels, sides] = [pick([1, 3]), window.map((n, k) => (n - 1) * dilations[k] + length())];
      const images = tame(shaped('float32', [pick([1, 1, 2]), ...sides, channels]));
      return tame(b.convolve(images, weight([...window, channels, length()]), strides, dilations));
    },
    (x) => {
      const { dtype } = b.nodes[x];
      const [batch, outer, n, inner, j] = [pick([1, 2]), pick([1, 2]), length(), pick([1, 3]), length()];
      const operands = [shaped(dtype, [batch, outer, n, inner]), indices([batch, j])];
      const picked = b.node({ op: 'gather' }, operands, { shape: [batch, outer, j, inner], dtype });
      return dtype === 'float32' ? b.select(b.apply('equal', picked, picked), picked, number(2)) : picked;
    },
    () => {
      const [dtype, j, inner] = [pick(['float32', 'int32']), length(), length()];
      const operands = [shaped(dtype, [j, inner]), indices([j])];
      return tame(b.node({ op: 'scatterAdd' }, operands, { shape: [length(), inner], dtype }));
    },
    () => {
      const [steps, row, inner] = [length(), float(length()), new GraphBuilder()];
      const [carry, x, scale] = [
        ['variable', 0],
        ['input', 0],
        ['input', 1],
      ].map(([op, index]) => inner.node({ op, index }, [], row));
      const next = inner.apply('atan', inner.apply('add', inner.apply('multiply', carry, scale), x));
      const roots = { outputs: [pick([carry, next])], updates: [{ variable: 0, node: next }], guards: [] };
      const body = { inputs: [row, row], variables: [row], nodes: inner.nodes, ...roots };
      const operands = [row.shape, [steps, ...row.shape], row.shape].map((shape) => tame(shaped('float32', shape)));
      const operation = { op: 'scan', body, length: steps, sequences: 1, reverse: pick([false, true]) } as const;
      const scan = b.node(operation, operands, { shape: [], dtype: 'bool' });
      const index = rng.integer(2);
      return b.node({ op: 'result', index }, [scan], index === 0 ? row : float(steps, ...row.shape));
    },
  ];
}

const OBSERVATION = composite({
  x: unbounded({ shape: [2, 3] }),
  n: bounded({ shape: [5], low: -7, high: 7, dtype: 'int32' }),
  flags: binary({ shape: [4] }),
  bytes: bounded({ shape: [3, 2], low: 0, high: 7, dtype: 'uint8' }),
  wide: unbounded({ dtype: 'float64' }),
});

/** A policy of random ops, with some observations and what the compiled program answers to them. */
export function randomCase(seed: number) {
  const rng = new Rng(seed);
  const policy = policyOf(OBSERVATION, (b, { observation }, weight) => {
    const pool = Object.values(observation) as number[];
    const choices = moves(b, rng, pool, weight);
    for (let i = 0; i < 16; i++) pool.push(choices[rng.integer(choices.length)](pool[rng.integer(pool.length)]));
    const kept = pool.filter((_, i) => i >= pool.length - 4 || rng.integer(2) === 0);
    return { action: Object.fromEntries(kept.map((x, i) => [`a${i}`, b.reshape(x, [1, ...b.nodes[x].shape])])) };
  });
  const observations = Array.from({ length: 3 }, () => OBSERVATION.sample(rng, [1]));
  return { policy, observations, actions: compiledActions(policy, observations) };
}

const FLOATS = [0, 1e-20, -1e-6, 0.5, -0.5, 1.5, 2.5, -3.5, 1, -1, 3.9, 20, -100, 3e9, -3e9];
const INTEGERS = [0, 1, -1, 2, -2, 7, -7, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)];

/** Each element-wise op and each cast, on every pair of some awkward values, with the compiled program's answers. */
export function edgeCase() {
  const lists = { float32: FLOATS, int32: INTEGERS };
  const columns = (dtype) => [
    ndarray([lists[dtype].flatMap((x) => lists[dtype].map(() => x))], { dtype }),
    ndarray([lists[dtype].flatMap(() => lists[dtype])], { dtype }),
  ];
  const [[x, y], [i, j]] = [columns('float32'), columns('int32')];
  const specOf = ({ shape, dtype }) => unbounded({ shape: shape.slice(1), dtype });
  const spec = composite({ x: specOf(x), y: specOf(y), i: specOf(i), j: specOf(j) });
  const policy = policyOf(spec, (b, { observation }) => {
    const operands = { float32: [observation.x, observation.y], int32: [observation.i, observation.j] };
    const near = b.apply('minimum', b.apply('abs', observation.x), b.fill(20, [], 'float32'));
    const action = { truncated: b.cast(observation.x, 'int32'), rounded: b.cast(observation.i, 'float32') };
    for (const [op, signature] of Object.entries(ELEMENTWISE)) {
      for (const dtype of signature.arity > 2 ? [] : signature.operands.filter((type) => type in operands)) {
        // Far from zero, one step of float32 is many periods.
        const given = ['sin', 'cos'].includes(op) ? [near] : operands[dtype];
        action[`${op} ${dtype}`] = b.apply(op, ...given.slice(0, signature.arity));
      }
    }
    return { action };
  });
  const observations = [{ x, y, i, j }];
  return { policy, observations, actions: compiledActions(policy, observations) };
}

/** Where two lists differ: integers at all, floats by more than 1e-5 of the larger of `floor` and the expected size. */
export function mismatches(got, { data, dtype }, floor = 1) {
  const isClose = (x, y) =>
    x === y ||
    Object.is(x, y) ||
    (dtype === 'float32' && Math.abs(x - y) <= 1e-5 * Math.max(floor, Math.abs(y)) && Number.isFinite(y));
  if (got.length !== data.length) return [`${got.length} values, not ${data.length}`];
  return [...data].flatMap((y, i) => (isClose(got[i], y) ? [] : [`[${i}] is ${got[i]}, not ${y}`]));
}
