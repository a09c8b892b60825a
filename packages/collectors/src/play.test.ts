import { expect, test } from '@jest/globals';
import { builtInEnv, categorical, defineEnv, Rng, unbounded } from '@rl/envs';
import { evaluate, play, programPolicy, randomPolicy } from './index.js';
import { counters } from './testing/counters.js';
import { sumProgram } from './testing/programs.js';

const blank = { save() {}, restore() {}, fillRect() {} };

async function collect(frames) {
  const all = [];
  for await (const { drawing, ...frame } of frames) all.push((drawing.draw(blank), frame));
  return all;
}

test.each([
  ['at once', (value) => value],
  ['later', async (value) => value],
])('shows the first and the last state of each episode, of an environment that answers %s', async (_, answer) => {
  const drawn = [];
  const env = defineEnv({
    observation: unbounded(),
    action: categorical(2),
    maxSteps: 2,
    reset: () => answer({ n: 0 }),
    observe: ({ n }) => n,
    step: (state) => answer({ reward: ++state.n, terminated: false }),
    drawing: { width: 1, height: 1, draw: ({ n }) => drawn.push(n) },
  });
  const frames = await collect(play({ env, policy: randomPolicy(env.action), rng: new Rng(0), episodes: 2 }));
  expect(drawn).toEqual([0, 1, 2, 0, 1, 2]);
  expect(frames.slice(2, 4)).toEqual([
    { episode: 0, step: 2, return: 3, done: true },
    { episode: 1, step: 0, return: 0, done: false },
  ]);
});

test('plays the episodes of evaluate', async () => {
  const env = builtInEnv('CartPole-v1');
  const options = { env, policy: randomPolicy(env.action), rng: new Rng(3), episodes: 4 };
  const returns = [];
  for await (const frame of play(options)) if (frame.done) returns.push(frame.return);
  expect(returns).toEqual((await evaluate(options)).returns);
});

test("feeds a policy's memory back", async () => {
  const action = unbounded({ shape: [1] });
  const env = defineEnv({
    observation: unbounded(),
    action,
    maxSteps: 5,
    reset: () => ({}),
    observe: () => 0,
    step: () => ({ reward: 0, terminated: false }),
    drawing: { width: 1, height: 1, draw() {} },
  });
  const [inner, memories] = [programPolicy(sumProgram(1), { action, runtime: 'wasm' }), []];
  const act = (input, output) => (memories.push(input.recurrentState.data[0]), inner.act(input, output));
  await collect(play({ env, policy: { output: inner.output, act }, rng: new Rng(0), episodes: 1 }));
  inner.close();
  expect(memories).toEqual([0, 0, 1, 3, 6]);
});

test('refuses an environment without a drawing, and closes it', async () => {
  const env = counters(2);
  const frames = play({ env, policy: randomPolicy(env.action), rng: new Rng(0) });
  await expect(frames.next()).rejects.toThrow('The environment has no drawing. Give defineEnv the option drawing');
  expect(env.open).toBe(0);
});
