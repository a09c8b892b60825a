import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { bounded, builtInEnv, defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { assertEqual, isNdArray, ndarray, Rng } from '@rl/tensor';
import { iqn, mappo, ppo, sac, train } from '@rl/trainers';
import { saveRun } from '@rl/trainers/node';
import { keysFrom } from '../../../../packages/export/src/testing/drawing-policies.js';
import { noiseFor } from '../../../../packages/export/src/testing/noise.js';
import { HAS_READERS, NO_READERS, readOutside } from '../../../../packages/export/src/testing/outside-readers.js';
import { mixedField, pointing } from '../../../../packages/trainers/src/testing/layouts.js';
import mixed from '../../../../packages/trainers/src/testing/mixed.mjs';
import vault from '../../../../packages/trainers/src/testing/vault.mjs';
import { testOnPosix } from '../../../../testing/platforms.js';
import { describeIf } from '../../../../testing/runtimes.js';
import { sandbox } from '../testing/sandbox.js';
import { exportCommand } from './export.js';

const OBSERVATIONS = 1000;
const TOLERANCE = 1e-5;

/** Point at a bright square on a noisy screen. */
const POINTING = defineEnv({
  observation: bounded({ shape: [12, 12, 2], low: 0, high: 255, dtype: 'uint8' }),
  action: bounded({ low: [-1, 0], high: [1, 3] }),
  reset: (rng) => ({ x: rng.integer(4), y: rng.integer(4), noise: Array.from({ length: 288 }, () => rng.integer(60)) }),
  observe: ({ x, y, noise }) =>
    noise.map((n, i) => (Math.floor(i / 72) === y && Math.floor((i % 24) / 6) === x ? 255 : n)),
  step: ({ x, y }, [u, v]) => ({ reward: -Math.abs(1.5 * (u + 1) - x) - Math.abs(v - y), terminated: true }),
});

const SHORT = { envs: 8, stepsPerEnv: 32, batchSize: 64, epochs: 4, learningRate: 0.003 };
const REPLAY = { hidden: [16], warmupSteps: 2000 };
const RUNS = {
  'feed-forward': { env: builtInEnv('Pendulum-v1'), algorithm: ppo(SHORT) },
  convolutional: { env: POINTING, algorithm: ppo(SHORT) },
  'board-and-list': { env: mixedField(), algorithm: ppo({ ...SHORT, epochs: 1 }) },
  'cell-actions': { env: pointing([3, 4]), algorithm: ppo({ ...SHORT, epochs: 1 }) },
  recurrent: { env: builtInEnv('Pendulum-v1'), algorithm: ppo({ ...SHORT, memory: { cell: 'lstm', size: 16 } }) },
  'masked-team': { env: vault(), algorithm: mappo({ ...SHORT, memory: { cell: 'gru', size: 16 } }) },
  'hybrid-action': { env: mixed({ action: 'composite', mask: true }), algorithm: sac(REPLAY) },
  'implicit-quantile': { env: mixed({ action: 'discrete parts', mask: true }), algorithm: iqn(REPLAY) },
  sampling: { env: builtInEnv('Pendulum-v1'), algorithm: ppo(SHORT), actions: 'sample' },
};

const { folder, write, rl, json } = sandbox();

/** Plays the steps that a file lists with the module that it is given, and prints the actions. */
const GAME = `import { readFileSync } from 'node:fs';
const policy = (await import(process.argv[2])).createPolicy({ seed: 0 });
const actions = JSON.parse(readFileSync(0, 'utf8')).map(({ observation, isFirst }) => {
  if (isFirst) policy.reset();
  return policy.act(observation);
});
console.log(JSON.stringify(actions, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));`;

/** Applies `change` to each leaf of a value, with the leaf's spec. */
const byLeaf = (spec, value, change) =>
  spec.kind === 'composite'
    ? Object.fromEntries(Object.entries(spec.entries).map(([key, entry]) => [key, byLeaf(entry, value[key], change)]))
    : change(spec, value);
const numbersOf = (value) => (typeof value === 'object' ? Object.values(value).flatMap(numbersOf) : [Number(value)]);

/** The steps of whole episodes, as the trained agent plays them. */
function play(agent, env) {
  const instance = env.create(new Rng(1));
  const steps = [];
  for (let time = 0, observation; steps.length < OBSERVATIONS;) {
    if (time === 0) observation = (agent.reset(), instance.reset());
    const action = agent.act(observation);
    steps.push({
      observation: byLeaf(env.observation, observation, (_, x) => numbersOf(isNdArray(x) ? x.data : x)),
      isFirst: time === 0,
      action,
    });
    const result = instance.step(action);
    observation = result.observation;
    time = result.terminated || result.truncated || time + 1 === env.maxSteps ? 0 : time + 1;
  }
  return steps;
}

function expectSame(got: number[], expected: number[]): void {
  expect(got).toHaveLength(expected.length);
  expect(Math.max(...got.map((x, i) => Math.abs(x - expected[i])))).toBeLessThan(TOLERANCE);
}

describe.each(Object.entries(RUNS))('a trained %s policy', (name, run) => {
  let agent, steps;
  beforeAll(async () => {
    await useRuntime('wasm');
    agent = await train({ actions: 'greedy', ...run, steps: 2048, episodes: 1 });
    saveRun(join(folder, name), agent);
    steps = play(agent, run.env);
  });

  test('is of its kind, and acts in many ways', () => {
    const { inputs, graph } = agent.policy.program;
    expect(graph.nodes.some(({ op }) => op === 'convolve')).toBe(
      ['convolutional', 'board-and-list', 'cell-actions'].includes(name),
    );
    expect(inputs.flat().includes('recurrentState')).toBe(['recurrent', 'masked-team'].includes(name));
    const last = steps.map(({ action }) => numbersOf(action).at(-1));
    expect(Math.max(...last) - Math.min(...last)).toBeGreaterThan(0.1);
  });

  test('acts the same as a module in a bare Node process', () => {
    json(`export ${name} --format js --output game/${name}.mjs`);
    const options = { input: JSON.stringify(steps), encoding: 'utf8', env: {} } as const;
    const actions = execFileSync(process.execPath, [write('game/main.mjs', GAME), `./${name}.mjs`], options);
    expectSame(numbersOf(JSON.parse(actions)), numbersOf(steps.map(({ action }) => action)));
  });

  describeIf(HAS_READERS, NO_READERS, 'in Python', () => {
    test('acts the same in onnxruntime, and safetensors reads its weights', () => {
      const noise = run.actions === 'sample' && noiseFor(agent.policy, keysFrom(0, OBSERVATIONS));
      const rows = steps.map(({ observation, isFirst }, t) => ({
        ...(noise && { noise: noise[t] }),
        observation: byLeaf(run.env.observation, observation, ({ shape, dtype }, x) =>
          ndarray(x, { shape: [1, ...shape], dtype }),
        ),
        isFirst: ndarray([[isFirst]], { dtype: 'bool' }),
      }));
      const [onnx, safetensors] = readOutside(
        ['onnx', 'safetensors'].map((format) => {
          json(`export ${name} --format ${format} --output ${name}.${format}`);
          return { format, rows, file: readFileSync(join(folder, `${name}.${format}`)) };
        }),
      );
      const columns = Object.entries(onnx.outputs).flatMap(([key, { data }]) =>
        key.startsWith('action') ? [data] : [],
      );
      const rowOf = (data, t) => [
        ...data.subarray((t * data.length) / OBSERVATIONS, ((t + 1) * data.length) / OBSERVATIONS),
      ];
      expectSame(
        steps.flatMap((_, t) => columns.flatMap((data) => rowOf(data, t))),
        numbersOf(steps.map(({ action }) => action)),
      );
      const { weights } = agent.policy.program;
      expect(Object.keys(safetensors.outputs)).toHaveLength(weights.length);
      for (const { name: key, value } of weights) assertEqual(safetensors.outputs[key], value);
    });
  });
});

describe('rl export', () => {
  beforeAll(async () => {
    await useRuntime('wasm');
    saveRun(
      join(folder, 'tag'),
      await train({ env: builtInEnv('Tag-v0'), algorithm: mappo(SHORT), steps: 1, episodes: 1 }),
    );
  });

  test('writes declarations beside a module, which with --group needs that group alone', () => {
    const { files } = json('export tag --format js --output new/folder/chasers.js --group chasers');
    expect(files.map(({ path }) => path)).toEqual(['new/folder/chasers.js', 'new/folder/chasers.d.ts']);
    for (const { path, bytes } of files) {
      const text = readFileSync(join(folder, path), 'utf8');
      expect(text).toHaveLength(bytes);
      expect(text).toContain('chasers');
      expect(text).not.toMatch(/evaders|state/);
    }
  });

  const exporting = (format, output) => () =>
    exportCommand(join(folder, 'tag'), { format, output: join(folder, output) });

  describe('and the files that are there', () => {
    beforeEach(() => void jest.spyOn(console, 'log').mockImplementation(() => {}));
    afterEach(() => void jest.restoreAllMocks());

    test.each([
      ['js', 'a/game.js', 'a/game.js'],
      ['js', 'b/game.js', 'b/game.d.ts'],
      ['js', 'c/game.mjs', 'c/game.d.mts'],
      ['onnx', 'd/model.onnx', 'd/model.onnx'],
      ['safetensors', 'e/model.safetensors', 'e/model.safetensors'],
    ])("--format %s --output %s names a user's %s, and writes nothing", (format, output, name) => {
      const source = '// My game. It bundles:\n// A trained policy, exported by rl.\n';
      const path = write(name, source);
      expect(exporting(format, output)).toThrow(
        expect.objectContaining({ name: 'UsageError', message: expect.stringContaining(path) }),
      );
      expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([[basename(path)], source]);
    });

    test.each([
      ['js', 'again.js'],
      ['onnx', 'again.onnx'],
      ['safetensors', 'again.safetensors'],
    ])('--format %s replaces an empty file, and an earlier export', (format, output) => {
      const path = write(output, '');
      exporting(format, output)();
      const first = readFileSync(path);
      write(output, first.subarray(0, 200));
      exporting(format, output)();
      expect(readFileSync(path).equals(first)).toBe(true);
    });

    test('an export of release 0.1.0 is replaced, also once an editor has saved it', () => {
      const module =
        '// A trained policy, exported by rl. Call act(observation) on each step, and reset() when an episode starts.';
      const types =
        '/** Numbers in row-major order: a typed array, or lists nested to any depth. A boolean counts as 0 or 1. */';
      const paths = [write('old.js', `\ufeff${module}\r\n`), write('old.d.ts', `${types}\n`)];
      exporting('js', 'old.js')();
      for (const path of paths) expect(readFileSync(path, 'utf8')).toContain('createPolicy');
    });

    testOnPosix('a link is followed to an earlier export, and to nothing else', () => {
      const [mine, own] = [write('links/mine', 'mine'), write('links/own', '')];
      for (const name of ['mine', 'own', 'absent']) symlinkSync(name, join(folder, `links/${name}.onnx`));
      expect(exporting('onnx', 'links/mine.onnx')).toThrow(mine);
      expect(exporting('onnx', 'links/absent.onnx')).toThrow('is a link');
      exporting('onnx', 'links/own.onnx')();
      expect([readFileSync(mine, 'utf8'), readlinkSync(`${own}.onnx`)]).toEqual(['mine', 'own']);
      expect(readFileSync(own, 'latin1')).toContain('policy');
    });
  });

  test.each([
    ['tag --format onxx --output a.onnx', 'Unknown format "onxx". Did you mean "onnx"?'],
    ['tag --format js --output a.onnx', 'name a file that ends in .js or .mjs'],
    ['tag --format onnx --output a.onnx --group chaser', 'Unknown group "chaser". Did you mean "chasers"?'],
    ['tag --format safetensors --output a.onnx --group chasers', 'drop --group'],
    ['tag --format safetensors --output tag/policy.safetensors', 'policy.safetensors: it already holds something else'],
    ['tag --format onnx --output tag/run.json', 'run.json: it already holds something else'],
    ['tag --format onnx --output tag', 'Cannot write tag'],
    ['absent --format onnx --output a.onnx', 'absent holds no run'],
  ])('refuses %s', (words, message) => {
    const { status, stderr } = rl(`export ${words}`);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(join(folder, 'a.onnx'))).toBe(false);
  });
});
