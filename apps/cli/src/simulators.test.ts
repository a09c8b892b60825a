import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { describeWithGymnasium } from '../../../packages/gymnasium/src/testing/python.js';
import { inRepository, sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const SHORT = '--steps 256 --set envs=2 --set stepsPerEnv=64 --set epochs=1 --set episodes=1 --runtime wasm';

/** Runs a module on the built packages, outside Jest's sandbox, and parses what it prints. */
function run(script: string, flags: string[] = []) {
  const args = [...flags, '--input-type=module', '--eval', script];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: inRepository('apps/cli'),
    encoding: 'utf8',
  });
  expect(status === 0 ? 'done' : stderr).toBe('done');
  return JSON.parse(stdout);
}

test('importing and listing start no simulator, no process and no TensorFlow.js', () => {
  const [listed, used, withTrainers] = run(`
    import { syncBuiltinESMExports } from 'node:module';
    import processes from 'node:child_process';
    import threads from 'node:worker_threads';
    const started = new Set();
    const watch = (owner, name) => {
      const note = (how) => (...call) => (started.add(name), Reflect[how](...call));
      owner[name] = new Proxy(owner[name], { apply: note('apply'), construct: note('construct') });
    };
    for (const name of ['spawn', 'spawnSync', 'execFile', 'execFileSync']) watch(processes, name);
    for (const name of ['instantiate', 'Instance']) watch(WebAssembly, name);
    watch(threads, 'Worker');
    syncBuiltinESMExports();
    const status = () => ({ started: [...started], tfjs: '_tfengine' in globalThis });

    const [envs, mujoco, gymnasium] = await Promise.all(
      ['envs', 'mujoco', 'gymnasium', 'mujoco/node', 'collectors'].map((name) => import('@rl/' + name)),
    );
    const listed = { ...status(), ids: [envs.BUILT_IN_ENVS, mujoco.MUJOCO_ENVS].map((list) => list.map(({ id }) => id)) };
    await mujoco.mujocoEnv('Hopper-v5');
    try { gymnasium.gymnasiumIds({ python: '/nowhere' }); } catch {}
    const used = status();
    await import('@rl/trainers');
    console.log(JSON.stringify([listed, used, status()]));`);
  const ids = [expect.arrayContaining(['CartPole-v1']), expect.arrayContaining(['Hopper-v5', 'cheetah-run'])];
  expect(listed).toEqual({ started: [], tfjs: false, ids });
  expect(used).toEqual({ started: ['instantiate', 'Worker'], tfjs: false });
  expect(withTrainers.tfjs).toBe(true);
});

describe('MuJoCo', () => {
  test('a task is listed, trained, evaluated and recorded', () => {
    expect(json('envs')).toContainEqual(expect.objectContaining({ id: 'HalfCheetah-v5', maxSteps: 1000 }));
    const trained = json(`train ppo Hopper-v5 ${SHORT} --out hopper`);
    expect(json('eval hopper --episodes 1 --runtime wasm').returnMean).toBe(trained.returnMean);
    expect(json('record hopper --episodes 1 --runtime wasm --output hops').returnMean).toBeCloseTo(
      trained.returnMean,
      3,
    );
  });

  test('a module may load a model of its own', () => {
    write(
      'robots/puck.xml',
      '<mujoco><worldbody><body><joint name="x" type="slide"/><geom size="0.1"/></body></worldbody><actuator><motor joint="x" ctrlrange="-50 50"/></actuator></mujoco>',
    );
    write(
      'robots/puck.ts',
      `import { unbounded } from '@rl/envs';
      import { defineMujocoEnv } from '@rl/mujoco';
      import { loadModel } from '@rl/mujoco/node';
      const model = await loadModel(new URL('puck.xml', import.meta.url));
      export default defineMujocoEnv({
        model, observation: unbounded({ shape: [1] }), action: model.action, maxSteps: 50,
        reset: (physics, rng) => void (physics.qpos[0] = rng.normal()),
        observe: (physics) => physics.qpos,
        step(physics, action) {
          physics.input('ctrl').set(action);
          physics.advance(2);
          return { reward: -Math.abs(physics.qpos[0]), terminated: false };
        },
      });`,
    );
    expect(json('check-env robots/puck.ts')).toMatchObject({ errors: [], episodes: 40 });
  });

  test('transforms travel to a worker with their environment', () => {
    const [here, there] = run(`
      import { collector, inStepCollector, randomPolicy } from '@rl/collectors';
      import * as rl from '@rl/envs';
      import { mujocoEnv } from '@rl/mujoco';
      const moments = new rl.RunningMoments([17]);
      for (const value of [0, 3]) moments.add(new Float64Array(17).fill(value));
      const env = rl.transformEnv({ ...(await mujocoEnv('cheetah-run')), maxSteps: 5 }, [
        rl.frameSkip({ count: 2 }), rl.concatenateObservation(), rl.normalizeObservation({ moments, clip: 2 }),
        rl.frameStack({ count: 2 }), rl.scaleReward({ shift: 1 }),
      ]);
      const options = { env, envs: 2, stepsPerEnv: 5, rng: new rl.Rng(0) };
      const sources = [collector({ ...options, policy: randomPolicy(env.action) }), inStepCollector({ ...options, workers: 2 })];
      const batches = await Promise.all(sources.map((source) => source.nextBatch()));
      for (const source of sources) await source.close();
      console.log(JSON.stringify(batches.map((batch) => batch.fields.next)));`);
    expect(here.observation.shape).toEqual([2, 5, 2, 17]);
    expect(there).toEqual(here);
  });
});

test('a step of a transformed MuJoCo task allocates nothing', () => {
  // The young generation is large enough that no collection can hide an allocation.
  const flags = ['--expose-gc', '--no-concurrent-recompilation', '--min-semi-space-size=64'];
  const script = `
    import { getHeapSpaceStatistics } from 'node:v8';
    import * as rl from '@rl/envs';
    import { mujocoEnv } from '@rl/mujoco';
    const transforms = [rl.concatenateObservation(), rl.timeFeature(), rl.frameStack({ count: 2 }), rl.clipReward()];
    const env = rl.transformEnv(await mujocoEnv('cheetah-run', { maxSteps: 1e9 }), transforms);
    const [envs, action] = [rl.batchEnv(env, { size: 1, rng: new rl.Rng(0) }), env.action.zeros([1])];
    const used = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
    const bytesPerStep = () => {
      gc();
      const before = used();
      for (let i = 0; i < 5000; i++) envs.step(action);
      return (used() - before) / 5000;
    };
    console.log(Array.from({ length: 6 }, bytesPerStep).at(-1));`;
  // The smallest object takes 12 bytes.
  expect(Math.abs(run(script, flags))).toBeLessThan(4);
});

test('a missing Python is a plain error', () => {
  const { status, stderr } = rl('check-env gym:ALE/Pong-v5', { env: { ...process.env, RL_PYTHON: '/nowhere/python' } });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: Cannot start Python.*pip install gymnasium.*\n$/);
});

describeWithGymnasium('Gymnasium', () => {
  test('an environment is listed, trains to the same weights on workers, and is evaluated and recorded', () => {
    expect(json('envs --gym')).toContainEqual({ id: 'gym:ALE/Pong-v5' });
    const { out, weightsSha256, returnMean } = json(`train ppo gym:CartPole-v1 ${SHORT}`);
    expect(out).toBe(join('runs', 'ppo-gym-CartPole-v1-1'));
    const saved = JSON.parse(readFileSync(join(folder, out, 'run.json'), 'utf8'));
    expect(saved).toMatchObject({ env: 'gym:CartPole-v1', config: { options: { clipEpsilon: { from: 0.2, to: 0 } } } });
    expect(json(`train ppo gym:CartPole-v1 ${SHORT} --workers 2`).weightsSha256).toBe(weightsSha256);
    expect(json(`eval ${out} --episodes 1 --runtime wasm`).returnMean).toBe(returnMean);
    expect(json(`record ${out} --episodes 1 --runtime wasm --output poles`).returnMean).toBe(returnMean);
  });

  test('all three collectors give Pong’s frames as uint8', () => {
    const frames = run(`
      import { collector, freeRunningCollector, inStepCollector, randomPolicy } from '@rl/collectors';
      import { Rng } from '@rl/envs';
      import { gymnasiumEnv } from '@rl/gymnasium';
      const env = gymnasiumEnv('ALE/Pong-v5');
      const options = { env, stepsPerEnv: 4, rng: new Rng(0) };
      const frames = [];
      for (const make of [
        () => collector({ ...options, policy: randomPolicy(env.action) }),
        () => inStepCollector({ ...options, workers: 1 }),
        () => freeRunningCollector({ ...options, workers: 1 }),
      ]) {
        const source = make();
        const { shape, dtype, data } = (await source.nextBatch()).fields.next.observation;
        frames.push({ shape, dtype, type: data.constructor.name, sum: data.reduce((sum, value) => sum + value, 0) });
        await source.close();
      }
      console.log(JSON.stringify(frames));`);
    expect(frames[0].sum).toBeGreaterThan(0);
    expect(frames).toEqual(
      Array(3).fill({ shape: [1, 4, 210, 160, 3], dtype: 'uint8', type: 'Uint8Array', sum: frames[0].sum }),
    );
  });
});
