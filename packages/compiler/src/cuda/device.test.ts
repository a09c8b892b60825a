import { Worker } from 'node:worker_threads';
import { once } from 'node:events';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { GuardError, loadProgram } from '@rl/compiler';
import { assertEqual, ndarray, UsageError, zeros } from '@rl/tensor';
import { deviceTraffic, emulatorControls } from '../../../../testing/cuda.js';
import { onEmulator } from '../../../../testing/runtimes.js';
import { everything, programOf, sample, scaling } from '../testing/programs.js';
import { DRIVER } from './declarations.js';

const { program, input } = everything(3, 4, 5, []);
const load = (which = program) => loadProgram(which, { runtime: 'cuda' });

onEmulator(() => {
  let emulator;
  beforeAll(() => {
    emulator = emulatorControls();
    load().close();
  });
  afterEach(() => emulator.reset(''));

  function callsOf(body) {
    emulator.reset('');
    body();
    const counts = Object.keys(DRIVER).map((name) => [name, emulator.calls(name)]);
    return Object.fromEntries(counts.filter(([, count]) => count > 0));
  }

  test('a step is one graph with one copy each way, and its weights stay on the device', () => {
    using loaded = load();
    expect(callsOf(() => loaded.run(input))).toEqual({ cuCtxSetCurrent: 1, cuGraphLaunch: 1, cuStreamSynchronize: 1 });
    const uploadsOfWeights = 1;
    const loading = callsOf(() => load(scaling()).close());
    expect(loading).toMatchObject({ cuMemcpyHtoDAsync_v2: uploadsOfWeights + 1, cuMemcpyDtoHAsync_v2: 1 });
  });

  test('long inputs travel in pieces, and a call with none uploads nothing', async () => {
    const pixels = { shape: [300_001], dtype: 'uint8', data: Uint8Array.from({ length: 300_001 }, (_, i) => i % 251) };
    const long = { first: sample([5]), pixels, unused: sample([9]), x: sample([150_000]), last: sample([3]) };
    const every = (b, node, step) => b.slice(node, [0], [Math.ceil(b.nodes[node].shape[0] / step)], [step]);
    const thinning = programOf(long, {}, (b, { first, pixels: bytes, x, last }) => ({
      outputs: { first, pixels: every(b, bytes, 1000), x: every(b, x, 1111), last },
    }));
    using loaded = load(thinning);
    using expected = loadProgram(thinning, { runtime: 'wasm' });
    const traffic = await deviceTraffic(() => assertEqual(loaded.run(long), expected.run(long)));
    expect(traffic).toMatchObject({ waits: 1, uploads: 4, graphs: 1 });

    using idle = load(programOf({}, { w: sample([3]) }, (b, { w }) => ({ outputs: { w } })));
    idle.run({});
    expect(await deviceTraffic(() => idle.run({}))).toMatchObject({ waits: 1, uploads: 0, downloads: 1 });
  });

  test('weights that outgrow the staging memory arrive whole', () => {
    const w = { shape: [2_200_000], dtype: 'int32', data: new Int32Array(2_200_000).map((_, i) => i) };
    using loaded = load(programOf({}, { w }, () => ({ outputs: {} })));
    expect(Buffer.from(loaded.getWeights().w.data.buffer).equals(Buffer.from(w.data.buffer))).toBe(true);
  });

  test('a guard that fails leaves the weights as they were', () => {
    using loaded = load();
    const before = loaded.getWeights();
    const x = { ...input.x, data: input.x.data.with(0, NaN) };
    expect(() => loaded.run({ ...input, x })).toThrow(GuardError);
    assertEqual(loaded.getWeights(), before);
  });

  test('whichever call fails in loading, it is named, nothing is left behind, and the device still works', () => {
    const loaded = [];
    const counts = callsOf(() => loaded.push(load()));
    const wanted = loaded[0].run(input);
    loaded[0].close();
    const held = emulator.held();
    expect(Object.keys(counts).length).toBeGreaterThan(10);
    // Nothing can release a graph whose own release fails.
    for (const [name, count] of Object.entries(counts).filter(([name]) => name !== 'cuGraphDestroy')) {
      for (const successes of new Set([0, count - 1])) {
        emulator.reset(`${name}:1:${successes}`);
        expect(load).toThrow(`${name} failed with CUDA_ERROR_INVALID_VALUE`);
        expect([name, emulator.held()]).toEqual([name, held]);
      }
    }
    using again = load();
    assertEqual(again.run(input), wanted);
  });

  test('running out of memory reports the size asked for, and leaves other programs whole', () => {
    using earlier = load();
    const before = earlier.getWeights();
    const huge = programOf({ x: zeros([1]) }, {}, (b, { x }) => ({
      outputs: { y: b.node({ op: 'broadcast' }, [x], { shape: [2 ** 29], dtype: 'float32' }) },
    }));
    expect(() => load(huge)).toThrow(UsageError);
    expect(() => load(huge)).toThrow(/out of memory: 2147483776 bytes \(2\.0 GiB\) were asked for, and .* of 1\.0 GiB/);
    assertEqual(earlier.getWeights(), before);
  });

  test.each([
    ['cuMemHostAlloc', /out of page-locked memory: \d+ bytes/],
    ['cuModuleLoadData', /out of memory for the code/],
    ['cuGraphInstantiateWithFlags', /out of memory for the code/],
  ])('so does running out in %s', (name, message) => {
    emulator.reset(`${name}:2:0`);
    expect(load).toThrow(message);
  });

  test('a launch that fails throws, and a closed program refuses to run', () => {
    const loaded = load();
    emulator.reset('cuGraphLaunch:719:0');
    expect(() => loaded.run(input)).toThrow('cuGraphLaunch failed with CUDA_ERROR_LAUNCH_FAILED');
    loaded.close();
    loaded.close();
    expect(() => loaded.run(input)).toThrow('closed');
  });

  test('a worker thread can use the device too', async () => {
    const source = `import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))}).then(({ loadProgram }) => {
      const { parentPort, workerData: { program, input } } = require('node:worker_threads');
      parentPort.postMessage([...loadProgram(program, { runtime: 'cuda' }).run(input).y.data]);
    })`;
    const workerData = { program: scaling(), input: { x: ndarray(3) } };
    const worker = new Worker(source, { eval: true, workerData, env: { ...process.env } });
    const [[answer]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    expect([...answer]).toEqual([3, 6]);
  });
});
