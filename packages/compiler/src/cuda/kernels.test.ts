import { expect, test } from '@jest/globals';
import { loadProgram } from '@rl/compiler';
import { assertAllClose, assertEqual, zeros } from '@rl/tensor';
import { TOOLKITS } from '../../../../testing/cuda.js';
import { onEmulator, onRuntimes } from '../../../../testing/runtimes.js';
import { everything, programOf, sample } from '../testing/programs.js';
import { Nvrtc } from './nvrtc.js';
import { plan } from './plan.js';

const H100 = { capability: 90, multiprocessors: 132 };

function run(runtime, { program, input }) {
  using loaded = loadProgram(program, { runtime });
  return { result: loaded.run(input), weights: loaded.getWeights() };
}

/** On each side of the limits between a thread, a warp and several warps. */
const LENGTHS = [16, 17, 32, 100, 2048, 2049, 2560];
const whole = (shape) => ({ ...sample(shape), data: sample(shape).data.map((x) => Math.round(8 * x)) });

/** Reductions along rows, down columns and over both. The terms are whole, so every order gives the same sum. */
function reductions() {
  const input = Object.fromEntries(LENGTHS.map((n) => [n, whole([9, n])]));
  const program = programOf(input, {}, (b, named) => {
    const outputs = LENGTHS.flatMap((n) => [
      b.reduce('add', named[n], [1]),
      b.reduce('add', b.reshape(named[n], [n, 9]), [0]),
      b.reduce('maximum', b.cast(named[n], 'int32'), [0, 1]),
    ]);
    return { outputs: { ...outputs } };
  });
  return { program, input };
}

const SAMPLES = {
  'every kind of node, in whole tiles': everything(64, 128, 32),
  'every kind of node, in partial tiles': everything(33, 70, 45, ['log1p', 'sin', 'atan', 'erf', 'floor']),
  reductions: reductions(),
};

const negation = programOf({ x: sample([3]) }, {}, (b, { x }) => ({ outputs: { y: b.apply('negate', x) } }));

onRuntimes(['cuda'], () => {
  test.each(Object.entries(SAMPLES))('%s: as on the processor', (_, example) => {
    assertAllClose(run('cuda', example), run('wasm', example), { rtol: 1e-5, atol: 2e-4 });
  });

  test('functions and random draws have the bits of the native runtime', () => {
    const names = ['exp', 'expm1', 'log', 'tanh', 'erf', 'cos'];
    const example = everything(9, 9, 50, names);
    const [ours, theirs] = ['cuda', 'native'].map((runtime) => run(runtime, example).result);
    for (const name of [...names, 'normal']) assertEqual(ours[name], theirs[name]);
  });

  test("a row's long sum has the same bits in a batch of any size", () => {
    const rows = sample([11, 3000]);
    const sums = (count) => {
      const input = { x: { ...rows, shape: [count, 3000], data: rows.data.slice(0, count * 3000) } };
      const program = programOf(input, {}, (b, { x }) => ({ outputs: { sum: b.reduce('add', x, [1]) } }));
      return run('cuda', { program, input }).result.sum.data[0];
    };
    expect(sums(1)).toBe(sums(11));
  });

  test('independent kernels share a launch, until its parameters are full', () => {
    const weights = Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`w${i}`, sample([3], i)]));
    const program = programOf({}, weights, (b, named) => ({
      outputs: {},
      updates: Object.values(named).map((node, variable) => ({ variable, node: b.apply('negate', node) })),
    }));
    expect(plan(program.graph, H100).launches.map(({ pointers }) => pointers.length)).toEqual([511, 89]);
    assertEqual(run('cuda', { program, input: {} }).weights, run('wasm', { program, input: {} }).weights);
  });
});

onEmulator(() => {
  test.each(TOOLKITS.flatMap(({ major, lib }) => [80, 90].map((sm) => [major, sm, lib])))(
    'NVRTC %i builds every kind of kernel for sm_%i',
    (major, sm, lib) => {
      const nvrtc = new Nvrtc(`${lib}/libnvrtc.so.${major}`);
      for (const { program } of Object.values(SAMPLES).slice(1)) {
        const { source, launches } = plan(program.graph, H100);
        const cubin = Buffer.from(nvrtc.compile(source, sm));
        for (const { name } of launches) expect(cubin.includes(`.text.${name}\0`)).toBe(true);
      }
      expect(nvrtc.compile(`#define BASES 1\n${plan(negation.graph, H100).source}`, sm)).not.toHaveLength(0);
      expect(() => nvrtc.compile('void f() { x; }', sm)).toThrow(/NVRTC_ERROR_COMPILATION.*step\.cu\(1\)/s);
    },
  );
});

test('a recurrence is one launch, however long', () => {
  const launches = (rows) => plan(everything(rows, 4, 4).program.graph, H100).launches.length;
  expect(launches(500)).toBe(launches(20));
});

test('an array that 32-bit indices cannot reach is refused with its size', () => {
  const program = programOf({ x: zeros([1, 1]) }, {}, (b, { x }) => ({
    outputs: { y: b.node({ op: 'broadcast' }, [x], { shape: [2 ** 16, 2 ** 15], dtype: 'float32' }) },
  }));
  expect(() => plan(program.graph, H100)).toThrow(/8\.0 GiB/);
});
