import { expect, test } from '@jest/globals';
import { binary, builtInEnv, categorical, composite, defineEnv, rescaleActions, Rng, unbounded } from '../index.js';

/** Each plays well, so that steps with and without the goal are seen. */
const PLAYERS = {
  'BitFlip-v0': ({ bits, target }) => bits.findIndex((bit, i) => bit !== target[i]),
  'PointReach-v0': ({ position, velocity, target }) =>
    Float32Array.from(position, (x: number, i) => 8 * (target[i] - x) - velocity[i] / 2),
};

test.each(Object.entries(PLAYERS))('the goal of %s gives the rewards and endings of its steps', (id, play) => {
  const { goal, create, maxSteps } = rescaleActions(builtInEnv(id));
  const env = create(new Rng(0));
  for (let episode = 0; episode < 10; episode++) {
    let step = { observation: env.reset(), terminated: false };
    for (let t = 0; t < maxSteps && !step.terminated; t++) {
      step = env.step(play(step.observation));
      const pair = [step.observation[goal.achieved], step.observation[goal.desired]];
      expect(step).toMatchObject({ reward: goal.reward(...pair), terminated: goal.terminated?.(...pair) ?? false });
    }
    expect(step).toMatchObject({ reward: 0, info: { success: true } });
  }
});

test('a goal needs a reward function, and two arrays of one kind', () => {
  const pair = unbounded({ shape: [2] });
  const rules = { action: categorical(2), reset: () => ({}), observe() {}, step() {} };
  const observation = composite({ at: pair, to: pair, flags: binary({ shape: [2] }) });
  const define = (goal) => () =>
    defineEnv({ ...rules, observation, goal: { achieved: 'at', desired: 'to', reward: () => 0, ...goal } });
  expect(define({})().goal.desired).toBe('to');
  expect(define({ reward: undefined })).toThrow('the goal has no reward function');
  expect(define({ desired: 'target' })).toThrow('goal.desired is "target"');
  expect(define({ desired: 'at' })).toThrow('two different entries');
  expect(define({ desired: 'flags' })).toThrow('the same shape and dtype');
  expect(define({ terminate: () => true })).toThrow('terminate');
});
