import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import { assertAllClose, decodeState, encodeState, ndarray } from '@rl/tensor';
import { answers, describeIf, HAS_C_COMPILER } from '../../../testing/runtimes.js';
import { loadProgram } from './index.js';
import { openTarget } from './targets.js';
import { everything, scaling } from './testing/programs.js';

const folder = mkdtempSync(join(tmpdir(), 'rl-targets-'));
afterAll(() => rmSync(folder, { recursive: true }));
const { program, input } = everything(7, 9, 11);

/** Runs the saved program against the build, in a process that cannot import tfjs, and says what it ran on. */
function runInChild({ env = {}, flags = [], browser = false } = {}) {
  const hook = `export function resolve(name, context, next) {
    if (/tensorflow${browser ? '|^node:|koffi' : ''}/.test(name)) throw new Error('imported ' + name);
    return next(name, ${browser ? "{ ...context, conditions: ['browser', 'import'] }" : 'context'});
  }`;
  const source = `
    import { register } from 'node:module';
    import { buffer } from 'node:stream/consumers';
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { decodeState, encodeState } = await import('@rl/tensor');
    const { loadProgram } = await import('@rl/compiler');
    const { openTarget } = await import('@rl/compiler/internal');
    const { program, input } = decodeState(await buffer(process.stdin));
    const loaded = loadProgram(program);
    process.stdout.write(encodeState({ result: loaded.run(input), on: loaded.runtime + ': ' + openTarget('auto').description }));`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, '--input-type=module', '-e', source], {
    cwd: fileURLToPath(new URL('..', import.meta.url)),
    env: { ...process.env, ...env },
    input: encodeState({ program, input }),
  });
  if (status !== 0) throw new Error(String(stderr));
  const { result, on } = decodeState(Uint8Array.from(stdout));
  using here = loadProgram(program, { runtime: 'wasm' });
  assertAllClose(result, here.run(input), { rtol: 1e-5, atol: 1e-5 });
  return on;
}

test('resolved as for a browser, the compiler imports nothing of Node and takes wasm', () => {
  expect(runInChild({ browser: true })).toMatch(/^wasm/);
});

test('relaxed SIMD is used where the engine has it', () => {
  const flags = Number.parseInt(process.versions.node) < 22 ? ['--experimental-wasm-relaxed-simd'] : [];
  const on = runInChild({ flags, env: { CC: join(folder, 'absent') } });
  expect(on).toMatch(flags.length > 0 ? /^wasm: WebAssembly(, relaxed)? SIMD$/ : /^wasm: WebAssembly, relaxed SIMD$/);
});

describeIf(HAS_C_COMPILER, 'no C compiler', 'in a process without tfjs', () => {
  test('a saved program runs on native, also after every library in the cache was damaged', () => {
    const env = { RL_CACHE_DIR: join(folder, 'cache') };
    expect(runInChild({ env })).toMatch(/^native/);
    const libraries = readdirSync(env.RL_CACHE_DIR).filter((name) => !name.endsWith('.sha256'));
    expect(libraries.filter((name) => !name.endsWith('.note'))).toHaveLength(2);
    expect(libraries).toHaveLength(3);
    expect(runInChild({ env })).toMatch(/^native/);
    for (const name of libraries) truncateSync(join(env.RL_CACHE_DIR, name), 1000);
    expect(runInChild({ env })).toMatch(/^native/);
  });
});

for (const compiler of ['gcc', 'clang']) {
  const present = process.platform === 'linux' && process.arch === 'x64' && answers(compiler);
  describeIf(present, `no ${compiler} on x86-64 Linux`, `CC naming ${compiler}`, () => {
    test('may choose the instruction set with a flag', () => {
      expect(runInChild({ env: { CC: `${compiler} -march=x86-64` } })).toMatch(`native: SSE2, ${compiler}`);
    });
  });
}

test("compiling and releasing 1,000 programs leaves WebAssembly's memory as it was", () => {
  const cycle = (shift) => {
    using loaded = loadProgram(scaling(shift), { runtime: 'wasm' });
    expect(loaded.run({ x: ndarray(1) }).y.data[1]).toBe(2 + shift);
  };
  // Blocks are handed out lowest first, so a leak anywhere would move a large one.
  const frontier = () => {
    const block = openTarget('wasm').allocate(2 ** 12);
    block.free();
    return { address: block.address, size: block.buffer.byteLength };
  };
  cycle(0);
  const before = frontier();
  for (let shift = 1; shift <= 1000; shift++) cycle(shift);
  expect(frontier()).toEqual(before);
});
