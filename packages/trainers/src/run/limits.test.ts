import { beforeAll, expect, test } from '@jest/globals';
import { builtInEnv, defineAgentsEnv, defineEnv, defineGame } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { bounded, categorical, composite, multiCategorical, stacked, unbounded } from '@rl/tensor';
import { algorithmNamed, planRun, train } from '../index.js';

beforeAll(() => useRuntime('wasm'));

const rules = { reset: () => ({}), observe: (_, out) => out, step: () => ({ reward: 0, terminated: true }) };
const envWith = (observation, action = categorical(2)) => defineEnv({ observation, action, ...rules });
const vector = (size) => unbounded({ shape: [size] });
const picture = (...shape) => unbounded({ shape, dtype: 'uint8' });
const crowd = (count) =>
  defineAgentsEnv({
    ...rules,
    agents: { all: { count, observation: vector(4), action: categorical(2) } },
    observe: { all: (_, agent, out) => out },
  });
const manyMoves = defineGame({ ...rules, observation: vector(1), moves: 20_000, step: () => 'draw' });
const [pole, pendulum, game] = ['CartPole-v1', 'Pendulum-v1', 'TicTacToe-v0'].map((id) => builtInEnv(id));
const refusal = (message) => ({ name: 'UsageError', message: expect.stringMatching(message) });
const run = async (name, options, env, more) => train({ algorithm: algorithmNamed(name, options), env, ...more });

test.each([
  ['ppo', { hidden: [1e6, 1e6] }, pole, {}, /^An entry of hidden is 1,000,000, which is over the limit of 16,384\./],
  ['ppo', { hidden: Array(101).fill(8) }, pole, {}, /^The length of hidden is 101,/],
  ['ppo', { hidden: [16_000, 16_000] }, pole, {}, /weights in the networks is 256,096,000.* Lower hidden\.$/],
  ['ppo', { envs: 1e7 }, pole, {}, /^envs is 10,000,000,/],
  ['ppo', { stepsPerEnv: 1e9 }, pole, {}, /^stepsPerEnv is 1,000,000,000,/],
  ['ppo', { envs: 1e5, stepsPerEnv: 1e5 }, pole, {}, /^envs × stepsPerEnv is 10,000,000,000,/],
  ['ppo', { epochs: 1e9 }, pole, {}, /^epochs is/],
  ['ppo', { memory: { size: 1e6 } }, pole, {}, /^memory\.size is/],
  ['ppo', {}, pole, { episodes: 1e10 }, /^episodes is/],
  ['ppo', {}, game, { selfPlay: { poolSize: 1e9 } }, /^selfPlay\.poolSize is/],
  [
    'alphazero',
    { simulations: 100_000, envs: 1000 },
    game,
    {},
    /search trees is 100,000,000,.* Lower simulations or envs\.$/,
  ],
  ['alphazero', { openingMoves: 1e9 }, game, {}, /^openingMoves is/],
  ['impala', {}, pole, { workers: 1e5 }, /^workers is/],
  ['impala', { envs: 1e4 }, pole, { workers: 100 }, /^envs × workers is 1,000,000,/],
  ['dqn', { batchSize: 1e9 }, pole, {}, /^batchSize is/],
  ['dqn', { nSteps: 1e9 }, pole, {}, /^nSteps is/],
  ['dqn', { updatesPerStep: 1e9 }, pole, {}, /^updatesPerStep is/],
  ['dqn', { memory: { burnIn: 1e9 } }, pole, {}, /^memory\.burnIn is/],
  ['ppo', { memory: { cell: 'transformer', window: 1e9 } }, pole, {}, /^memory\.window is/],
  ['ppo', { memory: { cell: 'transformer', size: 4096 } }, pole, {}, /weights .* Lower memory\.size, memory\.layers/],
  ['dqn', { bufferSize: 1e12 }, pole, { steps: 1e12 }, /^bufferSize is/],
  ['c51', { support: { atoms: 1e9 } }, pole, {}, /support\.atoms must be .* at most 10000/],
  ['redq', { critics: 1e6 }, pendulum, {}, /^critics is/],
  ['redq', { critics: 100, hidden: [2048, 2048] }, pendulum, {}, /Lower hidden, or critics\.$/],
  ['ppo', {}, envWith(vector(1e7)), {}, /^The size of the observation is 10,000,000,/],
  ['ppo', {}, envWith(composite({ a: vector(3e6), b: vector(3e6) })), {}, /observation is 6,000,000,/],
  ['ppo', {}, envWith(categorical(1e9)), {}, /observation is 1,000,000,000,/],
  ['ppo', {}, envWith(vector(4e6)), {}, /Lower the size of the observation, or hidden\.$/],
  ['ppo', {}, envWith(picture(720, 1280, 3)), {}, /Scale the images down/],
  ['ppo', { imageEncoder: { layers: [{ outputs: 1e6, size: 3 }] } }, envWith(picture(20, 20)), {}, /outputs is/],
  ['ppo', {}, envWith(vector(4), categorical(1e9)), {}, /^The size of the action is 1,000,000,000,/],
  ['ppo', {}, envWith(multiCategorical(Array(1e5).fill(3))), {}, /discrete values in the observation is 100,000,/],
  [
    'ppo',
    {},
    envWith(vector(4), multiCategorical(Array(1e5).fill(3))),
    {},
    /discrete values in the action is 100,000,/,
  ],
  ['ppo', { sharedWeights: false, hidden: [512, 512] }, crowd(1000), {}, /agents with weights of their own\.$/],
])('%s %j is refused: case %#', (name, options, env, more, message) =>
  expect(run(name, options, env, more)).rejects.toMatchObject(refusal(message)),
);

test.each([
  ['ppo', { envs: 4096, stepsPerEnv: 4096 }, envWith(vector(1e6)), /Lower envs or stepsPerEnv\.$/],
  ['alphazero', { simulations: 40_000, hidden: [4] }, manyMoves, /Lower simulations or envs\.$/],
  ['dqn', { batchSize: 1e7 }, envWith(vector(1e6)), /Lower batchSize\.$/],
  ['dqn', { bufferSize: 1e8 }, envWith(vector(1e6)), /Lower bufferSize\.$/],
  ['dqn', { bufferSize: 1e8 }, envWith(picture(200, 200, 3)), /^The replay buffer needs 12 TB.* Lower bufferSize\.$/],
  ['dqn', { memory: { cell: 'transformer', window: 10_000 }, bufferSize: 1e9 }, pole, /bufferSize, or memory\.size/],
])('%s %j fits in no memory, and the advice names a setting: case %#', (name, options, env, message) =>
  expect(run(name, options, env, { steps: 1e8 })).rejects.toMatchObject(refusal(message)),
);

test.each([
  ['ppo', { envs: 65_536, stepsPerEnv: 128, batchSize: 65_536, hidden: [1024, 1024, 1024, 1024] }, pole],
  ['crossq', { hidden: [2048, 2048] }, envWith(vector(376), bounded({ shape: [17], low: -1, high: 1 }))],
  ['rainbow', { bufferSize: 1e7 }, envWith(picture(4, 84, 84), categorical(18))],
  ['ppo', {}, envWith(picture(240, 320, 3), categorical(4672))],
  ['dqn', { bufferSize: 1e12 }, pole],
])('%s %j, which is large but sound, is planned', (name, options, env) => {
  expect(planRun({ algorithm: algorithmNamed(name, options), env }).options).toMatchObject(options);
});

test('a spec of 1e10 numbers is refused before anything is allocated', () => {
  const message = 'is 10,000,000,000, which is over the limit of 33,554,432';
  expect(() => bounded({ shape: [1e10], low: 0, high: 1 })).toThrow(message);
  expect(() => unbounded({ shape: [1e5, 1e5] })).toThrow(message);
  expect(() => stacked(bounded({ shape: [10], low: 0, high: 1 }), 1e9)).toThrow(message);
});
