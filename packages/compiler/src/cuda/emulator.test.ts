import { spawnSync } from 'node:child_process';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { emulatorControls } from '../../../../testing/cuda.js';
import { onEmulator } from '../../../../testing/runtimes.js';
import { Context, findGpu, openDriver } from './driver.js';
import { result } from './foreign.js';
import { findNvrtc } from './nvrtc.js';

/* The other tests lean on the emulator's strictness, so each fault that it must catch is tried here. */

const REVERSE = 'tile[t] = t; __syncthreads(); p[64 * blockIdx.x + t] = tile[63 - t];';
const MMA = (operand) => `{ float d[4] = {}; emulatedMma(0, d[0], d[1], d[2], d[3], ${operand}, 0, 0, 0, 0, 0); }`;
const FAULTY = [
  ['a missing barrier', REVERSE.replace('__syncthreads();', ''), /nothing wrote|race/],
  ['a missing second barrier', `${REVERSE} tile[t] = 0;`, /race/],
  ['two blocks that store to one place', 'p[t] = t;', /race with a store/],
  [
    'a block that reads what another writes',
    'if (t == 0) p[blockIdx.x] = 1; __syncthreads(); tile[t] = p[0];',
    /race|nothing wrote/,
  ],
  ['a barrier that some threads miss', 'if (t > 40) return; __syncthreads();', /part of a block/],
  ['two different barriers', 'if (t < 32) __syncthreads(); else __syncthreads();', /part of a block/],
  ['a shuffle that some lanes miss', 'if (t % 32 > 0) __shfl_xor_sync(~0u, t, 1);', /part of a warp/],
  ['an mma that some lanes miss', `if (t % 32 > 0) ${MMA(0)}`, /part of a warp/],
  ['an operand of mma that is not TF32', MMA(0x3f800001), /not TF32/],
  ['a store past an allocation', 'p[64 * blockIdx.x + t + 1] = t;', /out of bounds/],
  ['a store past shared memory', 'tile[t + 1] = t;', /out of bounds/],
  ['a load of fresh memory', 'tile[t] = p[t];', /nothing wrote/],
  ['a misaligned vector', 'if (t == 0) *(float4 *)(tile + 1) = float4{};', /misaligned/],
];
const SOURCE = [REVERSE, ...FAULTY.map(([, body]) => body)]
  .map(
    (body, i) => `extern __shared__ float4 shared[];
    extern "C" __global__ void k${i}(unsigned *p) { unsigned t = threadIdx.x, *tile = (unsigned *)shared; ${body} }`,
  )
  .join('\n');

onEmulator(() => {
  let context, module;
  beforeAll(() => {
    const driver = openDriver();
    context = new Context(driver.api, findGpu(driver));
    module = result((out) => context.enter().cuModuleLoadData(out, findNvrtc().compile(SOURCE, 90)));
  });
  afterEach(() => emulatorControls().reset(''));

  function launch(number) {
    const [api, address, words] = [context.enter(), context.allocate(128), new Int32Array(128)];
    const kernel = result((out) => api.cuModuleGetFunction(out, module, `k${number}`));
    api.cuLaunchKernel(kernel, 2, 1, 1, 64, 1, 1, 256, context.stream, [BigUint64Array.of(address)], null);
    context.download(words, address);
    return [...words];
  }

  test('the emulator runs a kernel that has its barrier', () => {
    expect(launch(0)).toEqual(Array.from({ length: 128 }, (_, i) => 63 - (i % 64)));
  });

  test.each(FAULTY.map(([name, , fault], i) => [name, i + 1, fault]))('it catches %s', (_, number, fault) => {
    expect(() => launch(number)).toThrow(fault);
  });

  test('the host cannot touch device memory', () => {
    const built = (file) => JSON.stringify(new URL(`../../dist/${file}.js`, import.meta.url));
    const source = `
      import { Context, findGpu, openDriver } from ${built('cuda/driver')};
      import { loadKoffi } from ${built('native/koffi')};
      const driver = openDriver();
      console.log(new Int32Array(loadKoffi().view(new Context(driver.api, findGpu(driver)).allocate(1), 4))[0]);`;
    const command = ['-c', 'ulimit -c 0; exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', source];
    expect(spawnSync('sh', command, { env: process.env }).signal).toBe('SIGSEGV');
  });
});
