import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { batchEnv, checkEnv } from '@rl/envs';
import { Rng, unbounded } from '@rl/tensor';
import { compileModel, defineMujocoEnv, mujocoEnv, type MujocoModel } from './index.js';
import type { CompiledModel } from './model.js';
import { loadModel } from './node.js';
import { Simulation } from './physics.js';

/** A ball of 2 kg, 1 m above the floor, with a vertical thruster and a touch sensor. */
const ball = (option = '', extra = '') => `<mujoco>${extra}<option timestep="0.01" ${option}/>
  <worldbody><geom type="plane" size="0 0 1"/><body name="ball" pos="0 0 1">
    <joint name="x" type="slide" axis="1 0 0"/><joint name="z" type="slide" axis="0 0 1"/>
    <geom size="0.1" mass="2"/><site name="skin" size="0.11"/>
  </body></worldbody>
  <actuator><motor joint="z" ctrlrange="-30 30"/><motor joint="x"/></actuator>
  <sensor><framepos objtype="body" objname="ball"/><touch name="touch" site="skin"/></sensor></mujoco>`;

const simulate = (model: MujocoModel) => new Simulation(model as CompiledModel);

const hover = (model: MujocoModel) =>
  defineMujocoEnv({
    model,
    observation: unbounded({ shape: [4], dtype: 'float64' }),
    action: model.action,
    maxSteps: 60,
    reset: (_, rng) => ({ goal: rng.uniform(1, 2) }),
    observe: (physics) => physics.derived('sensordata'),
    step(physics, action, { goal }) {
      const [, , height, touch] = physics.derived('sensordata');
      physics.input('ctrl').set(action);
      physics.advance(3);
      return { reward: -Math.abs(height - goal) - touch, terminated: false };
    },
  });

test('a model reports its sizes, its controls and its names', async () => {
  const model = await compileModel(ball());
  expect(model).toMatchObject({ positions: 2, velocities: 2, timestep: 0.01 });
  expect(model.action).toMatchObject({ low: [-30, -Infinity], high: [30, Infinity] });
  expect([model.index('body', 'ball'), model.address('qvel', 'z'), model.address('sensordata', 'touch')]).toEqual([
    1, 1, 3,
  ]);
  expect(() => model.index('body', 'bal')).toThrow('Did you mean "ball"?');
  expect(() => model.index('actuator', 'lift')).toThrow('Unknown actuator "lift". There are none.');
});

test('derived arrays follow the positions, whether a step or the task changed them', async () => {
  const physics = simulate(await compileModel(ball()));
  physics.input('ctrl')[0] = 2 * 9.81 + 4;
  physics.advance(10);
  // Semi-implicit Euler at 2 m/s²: z = a·h²·n(n + 1)/2.
  expect(physics.derived('xpos')[5]).toBeCloseTo(1.011, 12);
  physics.qpos[1] = 5;
  expect(physics.derived('xpos')[5]).toBe(6);
  expect(() => physics.derived('qpos' as never)).toThrow('Unknown array');
  expect(() => physics.advance(0)).toThrow('at least 1');
  physics.close();
  physics.close();
  expect(() => physics.qpos).toThrow('closed');
});

describe.each(['Euler', 'RK4', 'implicitfast'])('with the %s integrator', (integrator) => {
  test('reading derived arrays does not change the motion', async () => {
    const model = await compileModel(ball(`integrator="${integrator}"`));
    const [watched, left] = [simulate(model), simulate(model)];
    for (let step = 0; step < 80; step++) {
      watched.derived('xpos');
      for (const physics of [watched, left]) {
        if (step === 60) physics.qvel[1] += 1;
        physics.input('ctrl')[1] = step % 3;
        physics.advance(1);
      }
    }
    expect([watched.qpos, watched.qvel]).toEqual([left.qpos, left.qvel]);
    for (const physics of [watched, left]) physics.close();
  });

  test('a task that reads sensors before it steps, and remembers a goal, is saved exactly', async () => {
    const definition = hover(await compileModel(ball(`integrator="${integrator}"`)));
    expect((await checkEnv(definition, { steps: 200 })).errors).toEqual([]);
  });
});

test('an instance carries on when another makes the engine’s memory grow', async () => {
  const definition = await mujocoEnv('cheetah-run');
  const [env, twin] = [0, 0].map((seed) => definition.create(new Rng(seed)));
  const action = new Float32Array(6).fill(0.5);
  env.reset();
  twin.reset();
  const expected = structuredClone({ ...twin.step(action) });
  const early = simulate(await compileModel(ball()));
  const view = early.qpos;
  const large = simulate(await compileModel(ball('', '<size memory="400M"/>')));
  expect(view.length).toBe(0);
  expect(structuredClone({ ...env.step(action) })).toEqual(expected);
  for (const part of [env, twin, early, large]) part.close();
});

test('a simulation that blows up fails, and does not start again unseen', async () => {
  const definition = hover(await compileModel(ball().replace('<motor joint="x"/>', '<motor joint="x" gear="1e15"/>')));
  using envs = batchEnv(definition, { size: 2, rng: new Rng(0) });
  const action = definition.action.zeros([2]);
  action.data[3] = 1;
  expect(() => envs.step(action)).toThrow(/Environment 1 failed at step 1.*blown up/);
});

test('mistakes are explained', async () => {
  await expect(compileModel('robot.xml')).rejects.toThrow('use loadModel(path)');
  await expect(compileModel('<mujoco><bodi/></mujoco>')).rejects.toThrow(/cannot compile the model.*bodi/s);
  expect(() => hover(compileModel(ball()) as never)).toThrow('await loadModel');
});

describe('loadModel', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rl mujoco-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const write = (path: string, text: string) => {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
    return join(folder, path);
  };
  const scene = write(
    'robot/scene.xml',
    `<mujoco><compiler meshdir="../meshes"/><asset><mesh file="wedge.obj"/></asset>
     <worldbody><include file="parts/arm.xml"/></worldbody></mujoco>`,
  );
  const arm = (joints: string) =>
    write('robot/parts/arm.xml', `<mujoco><body>${joints}<geom type="mesh" mesh="wedge"/></body></mujoco>`);

  test('finds includes and meshes, names a missing one, and sees later changes', async () => {
    arm('<joint/>');
    await expect(loadModel(scene)).rejects.toThrow(/cannot compile .*scene\.xml.*wedge\.obj/s);
    write('meshes/wedge.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n');
    expect((await loadModel(scene)).positions).toBe(1);
    arm('<freejoint/>');
    expect((await loadModel(scene)).positions).toBe(7);
  });

  test('refuses a path that is no file', async () => {
    await expect(loadModel(folder)).rejects.toThrow('there is no file');
  });
});
