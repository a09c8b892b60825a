import { expect, test } from '@jest/globals';
import { assertAllClose, Rng, type State } from '@rl/tensor';
import { BUILT_IN_ENVS, builtInEnv, type ActionOf, type BuiltInEnvId, type EnvDefinition } from './index.js';

// Whole trajectories recorded from Gymnasium are in benchmarks/reference. These steps are worked out from the equations.
function stepFrom(id: BuiltInEnvId, state: State, action: ActionOf<EnvDefinition['action']>) {
  const env = builtInEnv(id as string).create(new Rng(0));
  env.restoreState({ ...env.saveState(), state });
  const { observation, reward, terminated } = env.step(action);
  return { observation: [...(observation as Float32Array)], reward, terminated };
}

test('a push accelerates an upright CartPole by 400/41, and its pole by -600/41', () => {
  const rest = { position: 0, velocity: 0, angle: 0, angularVelocity: 0 };
  const result = stepFrom('CartPole-v1', rest, 1);
  assertAllClose(result.observation, [0, 8 / 41, 0, -12 / 41]);
  expect(result).toMatchObject({ reward: 1, terminated: false });
  for (const change of [{ position: -2.41 }, { angle: 0.21 }]) {
    expect(stepFrom('CartPole-v1', { ...rest, ...change }, 0)).toMatchObject({ reward: 1, terminated: true });
  }
});

test('Pendulum clips its torque and charges for the wrapped angle before the step', () => {
  const result = stepFrom('Pendulum-v1', { angle: 2.5 * Math.PI, angularVelocity: 1 }, Float32Array.of(100));
  assertAllClose(result.observation, [-Math.sin(0.1025), Math.cos(0.1025), 2.05]);
  assertAllClose(result.reward, -((Math.PI / 2) ** 2 + 0.1 + 0.004));
});

test('Acrobot hangs still without torque, and terminates when it stands', () => {
  const rest = { shoulder: 0, elbow: 0, shoulderVelocity: 0, elbowVelocity: 0 };
  expect(stepFrom('Acrobot-v1', rest, 1)).toEqual({ observation: [1, 0, 1, 0, 0, 0], reward: -1, terminated: false });
  expect(stepFrom('Acrobot-v1', { ...rest, shoulder: Math.PI }, 1)).toMatchObject({ reward: 0, terminated: true });
});

test('the wall stops a MountainCar, and the two tasks have different goals', () => {
  assertAllClose(stepFrom('MountainCar-v0', { position: -1.19, velocity: -0.05 }, 0).observation, [-1.2, 0]);
  const nearTop = { position: 0.44, velocity: 0.02 };
  expect(stepFrom('MountainCar-v0', nearTop, 2)).toMatchObject({ reward: -1, terminated: false });
  expect(stepFrom('MountainCarContinuous-v0', nearTop, Float32Array.of(2))).toMatchObject({
    reward: 99.6,
    terminated: true,
  });
});

test.each([
  ['CartPole-v1', [-0.05, -0.05, -0.05, -0.05], [0.05, 0.05, 0.05, 0.05]],
  ['Pendulum-v1', [-Math.PI, -1], [Math.PI, 1]],
  ['Acrobot-v1', [-0.1, -0.1, -0.1, -0.1], [0.1, 0.1, 0.1, 0.1]],
  ['MountainCar-v0', [-0.6, 0], [-0.4, 0]],
  ['MountainCarContinuous-v0', [-0.6, 0], [-0.4, 0]],
])('%s starts anywhere in its range', (id, low, high) => {
  const env = builtInEnv(id).create(new Rng(0));
  const starts = Array.from({ length: 2000 }, () => {
    env.reset();
    return Object.values(env.saveState().state as State) as number[];
  });
  const columns = low.map((_, i) => starts.map((start) => start[i]));
  const extremes = [Math.min, Math.max].map((pick) => columns.map((column) => pick(...column)));
  assertAllClose(extremes, [low, high], { rtol: 0.01 });
});

test('lists the ids with their time limits, which an option replaces', () => {
  expect(Object.fromEntries(BUILT_IN_ENVS.map(({ id, maxSteps }) => [id, maxSteps]))).toEqual({
    'CartPole-v1': 500,
    'Pendulum-v1': 200,
    'PendulumNoVel-v1': 200,
    'Acrobot-v1': 500,
    'MountainCar-v0': 200,
    'MountainCarContinuous-v0': 999,
    'Tag-v0': 50,
    'Spread-v0': 25,
    'TicTacToe-v0': 5,
    'ConnectFour-v0': 21,
    'Pig-v0': 10_000,
    'Catch-v0': 14,
    'BitFlip-v0': 20,
    'PointReach-v0': 50,
  });
  expect([builtInEnv('CartPole-v1', { maxSteps: 7 }).maxSteps, builtInEnv('CartPole-v1').maxSteps]).toEqual([7, 500]);
});

test('refuses unknown ids, options and state entries', () => {
  expect(() => builtInEnv('cartpole')).toThrow('Did you mean "CartPole-v1"?');
  expect(() => builtInEnv('constructor')).toThrow('Unknown environment');
  expect(() => builtInEnv('CartPole-v1', { maxStep: 3 } as never)).toThrow('Did you mean "maxSteps"?');
  expect(() => builtInEnv('CartPole-v1', { maxSteps: 0 })).toThrow('maxSteps must be');
  expect(() => builtInEnv('TicTacToe-v0', { players: 3 })).toThrow('TicTacToe-v0 has no option players');
  expect(() => stepFrom('MountainCar-v0', { position: 0, speed: 0 }, 0)).toThrow('lacks the entry "velocity"');
});
