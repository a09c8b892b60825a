import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { describeIf, HAS_C_COMPILER } from '../../../testing/runtimes.js';
import { inRepository, OWN_PROCESS, sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const preloading = (code) => ({ node: ['--import', pathToFileURL(write('preload.mjs', code)).href] });

test('with no C compiler, rl train alone learns CartPole and says once that it uses wasm', () => {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(path|cc)$/i.test(name)));
  const { status, stdout, stderr } = rl('train', { env: { ...env, PATH: folder } });
  expect(stderr.match(/using the wasm runtime/g)).toHaveLength(1);
  expect(stderr).toMatch(/^100% {2}100,096 steps/m);
  expect(stderr).not.toContain('\u001b');
  expect(stdout).toContain('Return of the training episodes');
  expect(Number(/Evaluation: return (\S+)/.exec(stdout)[1])).toBeGreaterThanOrEqual(475);
  expect(stdout).toContain(`Saved in ${join('runs', 'ppo-CartPole-v1-1')}`);
  expect(status).toBe(0);
});

test('a TypeScript environment outside the checkout is learned, and its run can move with it', () => {
  write('game/corridor.ts', readFileSync(inRepository('apps/examples/corridor.ts')));
  const { returnMean } = json('train ppo game/corridor.ts --steps 20000 --runtime wasm --out game/run');
  // The three starting points are 8, 9 and 10 steps from the goal.
  expect(returnMean).toBeGreaterThan(-10);
  renameSync(join(folder, 'game'), join(folder, 'moved'));
  expect(json('eval moved/run --runtime wasm', OWN_PROCESS).returnMean).toBe(returnMean);
});

test("a user's module gets the command's own copy of the packages", () => {
  write(
    'same.ts',
    `import { builtInEnv } from '@rl/envs';
    console.log('shared:', builtInEnv === (globalThis as { own?: unknown }).own);
    export default builtInEnv('CartPole-v1');`,
  );
  const own = pathToFileURL(inRepository('packages/envs/dist/index.js')).href;
  const { stdout } = rl('check-env same.ts', preloading(`globalThis.own = (await import('${own}')).builtInEnv;`));
  expect(stdout).toContain('shared: true');
  expect(stdout).toContain('is ready to train on. Next: rl train same.ts');
});

test("a module's imports follow the paths of its tsconfig.json, and one that cannot be read is passed over", () => {
  write('site/src/rules/corridor.ts', readFileSync(inRepository('apps/examples/corridor.ts')));
  write('site/src/env.ts', "export { default } from '@/rules/corridor';");
  write('site/tsconfig.json', '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } } // with a comment');
  expect(rl('check-env site/src/env.ts').stdout).toMatch(/Time limit: 100 steps[^]*is ready/);
  write('site/tsconfig.json', '{ "extends": "./absent.json" }');
  expect(rl('check-env site/src/rules/corridor.ts').status).toBe(0);
  expect(rl('check-env site/src/env.ts').stderr).toMatch(/Cannot find module '@\/rules.*passed over.*absent\.json/);
});

test('rl check-env warns of a drawing that fails, at its line', () => {
  write(
    'sprite.ts',
    `import { categorical, defineEnv } from '@rl/envs';
    export default defineEnv({
      drawing: { width: 9, height: 9, draw: () => new Image() },
      observation: categorical(1),
      action: categorical(2),
      reset: () => ({}),
      observe: () => 0,
      step: (_, action) => ({ reward: action, terminated: true }),
    });`,
  );
  expect(rl('check-env sprite.ts')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Warning: The drawing failed at sprite\.ts:3.*Image is not defined\n.*is ready/),
  });
});

test('a game without a time limit, which the agent never loses, still gives a run', () => {
  write(
    'endless.ts',
    `import { categorical, defineEnv } from '@rl/envs';
    const [observation, action] = [categorical(2), categorical(2)];
    const step = () => ({ reward: 1, terminated: false });
    export default defineEnv({ observation, action, reset: () => ({}), observe: () => 0, step });`,
  );
  const { stdout } = rl(
    'train ppo endless.ts --steps 64 --set stepsPerEnv=8 --set hidden=[2] --runtime wasm --out endless',
  );
  expect(stdout).toMatch(/return 1000000.0 ± 0 over 1 episode \(cut off .* maxSteps\)\.[^]*\nSaved in endless/);
  expect(readFileSync(join(folder, 'endless/report.html'), 'utf8')).toContain('<h1>ppo on endless.ts</h1>');
});

describe('a run from a config file', () => {
  let run;
  beforeAll(() => {
    write('tasks/swing.mjs', "import { builtInEnv } from '@rl/envs';\nexport default builtInEnv('Pendulum-v1');");
    const rate = 'learningRate: { from: 2e-3, to: 0 }';
    write('tasks/a.yaml', `env: ./swing.mjs\nsteps: 1\nseed: 1\ngamma: 0.5\nlambda: 0.6\nepochs: 1\n${rate}`);
    const sets = '--set seed=2 --set gamma=0.7 --set learningRate.to=1e-4';
    run = json(`train --config tasks/a.yaml ${sets} --steps 2048 --runtime wasm --out swing`);
  });

  test('takes flags and --set over the file', () => {
    expect(JSON.parse(readFileSync(join(folder, 'swing/run.json'), 'utf8'))).toMatchObject({
      env: './../tasks/swing.mjs',
      config: { steps: 2048, seed: 2, options: { gamma: 0.7, lambda: 0.6, learningRate: { from: 2e-3, to: 1e-4 } } },
    });
  });

  test('prints one JSON object', () => {
    expect(run).toMatchObject({
      returnMean: expect.any(Number),
      episodes: 100,
      weightsSha256: expect.stringMatching(/^[0-9a-f]{64}$/),
      runtime: 'wasm',
      steps: 2048,
      updates: 8,
      trainSeconds: expect.any(Number),
      compileSeconds: expect.any(Number),
      out: 'swing',
    });
  });

  test('evaluates as it did after training, and otherwise with another seed', () => {
    expect(run).toMatchObject(json('eval swing --runtime wasm', OWN_PROCESS));
    expect(json('eval swing --runtime wasm --seed 3').returnMean).not.toBe(run.returnMean);
    expect(json('eval swing --runtime wasm --episodes 3 --env Pendulum-v1').episodes).toBe(3);
  });

  test('evaluates without loading TensorFlow.js', () => {
    const watching = preloading("process.on('exit', () => console.log('tfjs:', '_tfengine' in globalThis));");
    expect(rl('eval swing --runtime wasm', watching).stdout).toMatch(/over 100 episodes[^]*tfjs: false/);
    expect(rl('algorithms ppo', watching).stdout).toMatch(/clipEpsilon[^]*tfjs: true/);
  });

  describeIf(HAS_C_COMPILER, 'no C compiler', 'on the other runtime', () => {
    test('scores the same within rounding', () => {
      const score = json('eval swing --runtime native');
      expect(score).toMatchObject({ runtime: 'native', weightsSha256: run.weightsSha256 });
      expect(score.returnMean / run.returnMean).toBeCloseTo(1, 2);
    });
  });
});

test.each([
  ['ppo-cartpole', 7820],
  ['ppo-pendulum', 2368],
  ['sac-pendulum', 9900],
])('the workload %s makes %d updates', (name, updates) => {
  const config = inRepository(`benchmarks/workloads/${name}.yaml`);
  const cheaply = ['--set', 'hidden=[]', '--set', 'episodes=1', '--runtime', 'wasm'];
  expect(json(['train', '--config', config, ...cheaply]).updates).toBe(updates);
});

test('a game of the suite opens by its id, with its options', () => {
  expect(rl('check-env Breakout-MinAtar --set env.maxSteps=7').stdout).toMatch(
    /Time limit: 7 steps[^]*Next: rl train Breakout-MinAtar --set env.maxSteps=7/,
  );
  expect(rl('train mines').stderr).toContain('Did you mean "Mines-v0"?');
});

test('the listings are JSON on request', () => {
  expect(json('envs').map(({ id }) => id)).toEqual(expect.arrayContaining(['Acrobot-v1', 'Mines-v0']));
  expect(json('algorithms').map(({ name }) => name)).toEqual(expect.arrayContaining(['ppo', 'sac']));
  expect(json('doctor').runtimes).toContainEqual(expect.objectContaining({ name: 'wasm', works: true }));
});
