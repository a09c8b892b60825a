import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, zeros } from '@rl/tensor';
import { TOOLKITS } from '../../../../testing/cuda.js';
import { onEmulator, onRuntimes } from '../../../../testing/runtimes.js';
import { executableOn } from '../executable.js';
import { GraphBuilder } from '../graph/builder.js';
import { openTarget } from '../targets.js';
import { programOf, sample } from '../testing/programs.js';
import { openCuda } from './device.js';
import { Nvrtc } from './nvrtc.js';
import { plan } from './plan.js';

const H100 = { capability: 90, multiprocessors: 132 };
const float = (...shape) => ({ shape, dtype: 'float32' }) as const;

function matmul(b, x, y, transposeA = false, transposeB = false) {
  const [left, right] = [x, y].map((id) => b.reshape(id, [1, ...b.nodes[id].shape]));
  const shape = [b.nodes[x].shape[transposeA ? 1 : 0], b.nodes[y].shape[transposeB ? 0 : 1]];
  return b.reshape(b.node({ op: 'matmul', transposeA, transposeB }, [left, right], float(1, ...shape)), shape);
}

function exampleOf(input, build) {
  return { input, ...programOf(input, {}, (b, named) => ({ outputs: build(b, named) })) };
}

function run(target, { graph, outputs, input }) {
  const results = graph.outputs.map((id) => zeros(graph.nodes[id].shape));
  const executable = executableOn(target, graph, []);
  executable.run(...[Object.values(input), results].map((arrays) => arrays.map(({ data }) => data)));
  executable.close();
  return Object.fromEntries(outputs.map(([name], i) => [name, results[i]]));
}

/** Products in three pieces, with partial tiles, whose operands lie in each direction and load by 32 and by 128 bits. */
function products() {
  const input = { x: sample([68, 520]), w: sample([520, 40]), odd: sample([517, 70]), bias: sample([1, 40]) };
  input.x.data[3] = Infinity;
  input.x.data[520 + 300] = NaN;
  return exampleOf(input, (b, { x, w, odd, bias }) => ({
    wide: b.apply('add', matmul(b, x, w), bias),
    narrow: matmul(b, odd, b.slice(x, [2, 1], [7, 517]), true, true),
  }));
}

/** A recurrent layer of 24 whose steps are not aligned, with a sum over each row, and sums over the batch as carries. */
function recurrence(rows) {
  const input = { start: sample([rows, 24]), steps: sample([3, rows * 24 + 1]), w: sample([24, 24]) };
  const inner = new GraphBuilder();
  const types = {
    variable: [float(rows, 24), float(24, 24), float(1, 24)],
    input: [float(rows * 24 + 1), float(24, 24)],
  };
  const [[state, products, sums], [step, weights]] = Object.entries(types).map(([op, list]) =>
    list.map((type, index) => inner.node({ op, index }, [], type)),
  );
  const x = inner.reshape(inner.narrow(step, 0, 0, rows * 24), [rows, 24]);
  const mixed = inner.apply('add', matmul(inner, state, weights), matmul(inner, x, weights, false, true));
  const next = inner.apply('divide', mixed, inner.reduce('add', inner.apply('abs', mixed), [1]));
  const updates = [
    next,
    inner.apply('add', products, matmul(inner, state, next, true)),
    inner.apply('add', inner.reduce('add', next, [0]), sums),
  ].map((node, variable) => ({ variable, node }));
  const body = {
    inputs: types.input,
    variables: types.variable,
    nodes: inner.nodes,
    outputs: [mixed],
    updates,
    guards: [],
  };
  return exampleOf(input, (b, { start, steps, w }) => ({
    ...b.scan({ body, length: 3, sequences: 1, reverse: true }, [start, w, b.fill(1, [1, 24], 'float32'), steps, w]),
  }));
}

const blocksOf = ({ graph }, hardware = H100) => plan(graph, hardware).launches.map(({ blocks }) => blocks);

test("a filter's gradient fills the multiprocessors, and a product with many rows takes one launch", () => {
  // The first layer of the Atari network, at a batch of 32.
  const gradient = exampleOf({ images: zeros([32, 84, 84, 4]), dy: zeros([32, 20, 20, 32]) }, (b, { images, dy }) => ({
    filter: b.convolve(b.transpose(images, [3, 1, 2, 0]), b.transpose(dy, [1, 2, 0, 3]), [1, 1], [4, 4]),
  }));
  expect(blocksOf(gradient)).toEqual([400, 32]);
  expect(plan(gradient.graph, H100).source).not.toContain('WIDTH=1');
  const layer = (rows) =>
    exampleOf({ x: zeros([rows, 1024]), w: zeros([1024, 64]) }, (b, { x, w }) => [matmul(b, x, w)]);
  expect([32, 8192, 32768].map((rows) => blocksOf(layer(rows)))).toEqual([[8, 8], [512], [512]]);
});

test('the tensor cores are used where they are faster', () => {
  const uses = (capability) => plan(products().graph, { ...H100, capability }).source.includes('mma.sync');
  expect([70, 75, 80, 86, 89, 90, 100, 120].filter(uses)).toEqual([80, 90, 100]);
});

onRuntimes(['cuda'], () => {
  test.each([75, 90])('on sm_%i, split or not and in tiles of any size, a product has the same bits', (capability) => {
    const example = products();
    const [split, large] = [132, 1].map((multiprocessors) => ({ capability, multiprocessors }));
    expect([blocksOf(example, split), blocksOf(example, large)]).toEqual([[27, 13], [4]]);
    const result = run(openCuda(split), example);
    assertEqual(run(openCuda(large), example), result);

    // Against sums in float64, to within the rounding of float32. One TF32 product would be a thousand times as far off.
    const { x, w, bias } = example.input;
    const exact = Array.from(result.wide.data, (_, i) => {
      const [row, column] = [Math.floor(i / 40), i % 40];
      let sum = bias.data[column];
      for (let k = 0; k < 520; k++) sum += x.data[row * 520 + k] * w.data[k * 40 + column];
      return sum;
    });
    assertAllClose(Array.from(result.wide.data), exact, { rtol: 0, atol: 2e-5 });
    assertAllClose(result.narrow, run(openTarget('wasm'), example).narrow, { rtol: 0, atol: 1e-4 });
  });

  test('a recurrent layer is one launch, with the bits of a launch for each kernel', () => {
    const example = recurrence(231);
    const tiny = { ...H100, multiprocessors: 1 };
    expect([H100, tiny].map((hardware) => blocksOf(example, hardware).length)).toEqual([4, 15]);
    const result = run(openCuda(H100), example);
    assertEqual(run(openCuda(tiny), example), result);
    assertAllClose(result, run(openTarget('wasm'), example), { rtol: 1e-5, atol: 1e-5 });
  });
});

onEmulator(() => {
  test('NVRTC builds the large tiles and the recurrent layer, and NVRTC 12 builds for the V100', () => {
    const [old, recent] = TOOLKITS.map(({ major, lib }) => new Nvrtc(`${lib}/libnvrtc.so.${major}`));
    const build = (nvrtc, { graph }, hardware) => nvrtc.compile(plan(graph, hardware).source, hardware.capability);
    expect(build(old, products(), { capability: 70, multiprocessors: 1 })).not.toHaveLength(0);
    expect(build(recent, products(), { capability: 90, multiprocessors: 1 })).not.toHaveLength(0);
    expect(build(recent, recurrence(231), H100)).not.toHaveLength(0);
    expect(recent.architectureFor(70)).toBeUndefined();
  });
});
