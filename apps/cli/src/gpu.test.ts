import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TOOLKITS } from '../../../testing/cuda.js';
import { onEmulator, onRuntimes } from '../../../testing/runtimes.js';
import { OWN_PROCESS, sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const TINY = 'sac Pendulum-v1 --steps 12 --set warmupSteps=8 --set hidden=[20] --set batchSize=8 --set episodes=2';
const rlWith = (env, command) => rl(command, { env: { ...process.env, ...env } });

function expectRefusal(runtime, env, message) {
  const { status, stderr } = rlWith(env, `train ${TINY} --runtime ${runtime} --out refused`);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
  // Memory runs out at the first update, by when the warm-up has been logged.
  expect(existsSync(join(folder, 'refused', env.RL_EMULATOR_BYTES ? 'run.json' : ''))).toBe(false);
  rmSync(join(folder, 'refused'), { recursive: true, force: true });
}

/** A run on `runtime` ends near the same run on the processor, and its folder can be evaluated there. */
function expectPortable(runtime) {
  const there = json(`train ${TINY} --runtime ${runtime} --out ${runtime}-there`, OWN_PROCESS);
  const here = json(`train ${TINY} --runtime wasm --out ${runtime}-here`);
  expect(there).toMatchObject({ runtime, updates: 4 });
  expect(there.returnMean).toBeCloseTo(here.returnMean, 1);
  expect(json(`eval ${there.out} --episodes 2`).weightsSha256).toBe(there.weightsSha256);
}

test('without a GPU, cuda exits 2 and names what is missing, as rl doctor does', () => {
  const env = { CUDA_VISIBLE_DEVICES: '-1' };
  expectRefusal('cuda', env, /The cuda runtime cannot run here: (NVIDIA's driver|the driver has no GPU)/);
  const { cuda, auto } = JSON.parse(rlWith(env, 'doctor --json').stdout);
  expect(cuda.map(({ name }) => name)).toEqual(['driver', 'device', 'NVRTC']);
  expect(cuda[1].found).toBe(false);
  expect(auto).toMatch(/native|wasm/);
});

test('without its package, tfjs-cuda exits 2 and names it', () => {
  expectRefusal('tfjs-cuda', { NODE_PATH: '' }, 'install @tensorflow/tfjs-node-gpu@4.22.0');
});

onRuntimes(['cuda'], (runtime) => {
  test('a run agrees with one on the processor, and can be evaluated there', () => expectPortable(runtime));

  test('workers act with the weights that the GPU has learned', () => {
    const hash = (workers) => json(`train ${TINY} --runtime cuda --workers ${workers}`).weightsSha256;
    expect(hash(1)).toBe(hash(0));
  });
});

onEmulator(() => {
  test('a run learns on the GPU and acts on the processor', () => {
    // Each of the four updates is one launch of a graph, and nothing else is.
    const status = (launches) =>
      rlWith({ RL_EMULATOR_FAIL: `cuGraphLaunch:719:${launches}` }, `train ${TINY} --runtime cuda`).status;
    expect([status(3), status(4)]).toEqual([1, 0]);
  });

  test.each([
    ['no device', { RL_EMULATOR_FAIL: 'cuInit:100:0' }, /no GPU to offer: cuInit failed with CUDA_ERROR_NO_DEVICE/],
    ['a stub of the driver', { RL_EMULATOR_FAIL: 'cuDriverGetVersion:34:0' }, /as a toolkit's stub does/],
    ['an old driver', { RL_EMULATOR_VERSION: '11080' }, /serves CUDA 11\.8, but 12 or later is needed/],
    ['an old GPU', { RL_EMULATOR_CAPABILITY: '61' }, /is sm_61, but sm_70 or later is needed/],
    ['a GPU too new for NVRTC', { RL_EMULATOR_CAPABILITY: '120' }, /NVRTC 12\.0, which cannot build for sm_120/],
    [
      'a V100 under a driver for CUDA 13',
      { RL_EMULATOR_CAPABILITY: '70', RL_EMULATOR_VERSION: '13000' },
      /NVRTC 13 cannot build for sm_70, so install the CUDA 12 toolkit or "pip install nvidia-cuda-nvrtc-cu12"/,
    ],
    ['too little memory', { RL_EMULATOR_BYTES: '20000' }, /out of memory: \d+ bytes \(.* MiB\) were asked for/],
    ['a full GPU', { RL_EMULATOR_FAIL: 'cuDevicePrimaryCtxRetain:2:0' }, /CUDA_ERROR_OUT_OF_MEMORY/],
  ])('%s exits 2 and is named', (_, env, message) => expectRefusal('cuda', env, message));

  test('rl doctor reports the driver, the device and NVRTC', () => {
    const { runtimes, cuda } = JSON.parse(rlWith({ RL_EMULATOR_CAPABILITY: '89' }, 'doctor --json').stdout);
    expect(runtimes).toContainEqual(expect.objectContaining({ name: 'cuda', works: true }));
    expect(cuda.map(({ detail }) => detail).join('\n')).toMatch(
      /for CUDA 12\.9\nEmulated GPU, sm_89, 1\.0 GiB\n.*12\.0/,
    );
  });

  test("rl doctor finds NVIDIA's wheels in the active Python environment, the newest that the driver serves", () => {
    const env = { VIRTUAL_ENV: join(process.env.RL_PYTHON!, '../..'), RL_CUDA_PATH: '', CUDA_HOME: '', CUDA_PATH: '' };
    const [, , nvrtc] = JSON.parse(rlWith(env, 'doctor --json').stdout).cuda;
    expect(nvrtc).toMatchObject({ found: true });
    const both = [...TOOLKITS.map(({ lib }) => lib).reverse(), process.env.RL_CUDA_PATH].join(':');
    expect(JSON.parse(rlWith({ RL_CUDA_PATH: both }, 'doctor --json').stdout).cuda[2].detail).toMatch(/version 12\.9/);
  });
});

onRuntimes(['tfjs-node'], (runtime) => {
  test('a run agrees with a compiled one, and can be evaluated without the binding', () => expectPortable(runtime));

  test('tfjs-cuda exits 2 where the binding would fall back to the CPU', () => {
    expectRefusal('tfjs-cuda', { CUDA_VISIBLE_DEVICES: '-1' }, /no usable GPU and would run on the CPU/);
  });

  test('the binding works without the functions that Node 23 removed', () => {
    const remove = write(
      'node23.cjs',
      "const util = require('util'); delete util.isArray; delete util.isNullOrUndefined;",
    );
    expect(rl(`train ${TINY} --runtime tfjs-node`, { node: ['--require', remove] }).status).toBe(0);
  });
});
