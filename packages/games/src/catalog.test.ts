import { describe, expect, test } from '@jest/globals';
import { batchEnv, checkEnv } from '@rl/envs';
import { actionDrawers } from '@rl/envs/internal';
import { Rng } from '@rl/tensor';
import { reopenGame } from './catalog.js';
import { gameEnv, GAMES } from './index.js';

function randomReturns(definition, episodes) {
  const rng = new Rng(0);
  const envs = batchEnv(definition, { size: 1, rng });
  const [drawer] = actionDrawers(definition.action, envs.observation);
  const action = definition.action.zeros([1]);
  const returns = [];
  for (let total = 0; returns.length < episodes;) {
    drawer.draw(rng, action.data, 0);
    const { reward, terminated, truncated } = envs.step(action);
    total += reward.data[0];
    if (!terminated.data[0] && !truncated.data[0]) continue;
    returns.push(total);
    total = 0;
    envs.resetFinished();
  }
  envs.close();
  return returns;
}

function scriptedReturn({ rules, scripted, maxSteps }, seed) {
  const rng = new Rng(seed);
  const state = rules.reset(rng);
  let total = 0;
  for (let step = 0; step < maxSteps; step++) {
    const { reward, terminated } = rules.step(state, scripted(state), rng);
    total += reward;
    if (terminated) break;
  }
  return total;
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const squaredError = (values) => mean(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1);

/** Every call and assignment that a drawing makes. */
function strokes({ drawing }) {
  const made = [];
  const record = (...stroke) => made.push(stroke) > 0;
  drawing.draw(
    new Proxy({}, { get: (_, name) => record.bind(null, name), set: (_, ...entry) => record(...entry.slice(0, 2)) }),
  );
  return made;
}

describe.each(GAMES)('$id', (game) => {
  const { id, definition, rules, scripted } = game;

  test('keeps the contract of an environment, which includes saving and restoring', async () => {
    const { errors, warnings } = await checkEnv(definition, { steps: 300 });
    expect(errors).toEqual([]);
    expect(warnings.filter((warning) => !warning.startsWith('Every reward'))).toEqual([]);
  });

  test('is played better by its script than at random, by four standard errors', () => {
    const random = randomReturns(definition, 30);
    const script = Array.from({ length: 12 }, (_, seed) => scriptedReturn(game, seed));
    expect(mean(script) - mean(random)).toBeGreaterThan(4 * Math.sqrt(squaredError(script) + squaredError(random)));
  });

  test('draws its state, and so does an instance that is restored to it', () => {
    const env = definition.create(new Rng(0));
    env.reset();
    const first = strokes(env);
    const rng = new Rng(0);
    const state = rules.reset(rng);
    for (let step = 0, hasEnded = false; step < 15 && !hasEnded; step++) {
      const action = scripted(state);
      rules.step(state, action, rng);
      hasEnded = env.step(action).terminated;
    }
    const saved = env.saveState();
    const later = strokes(env);
    expect(later).not.toEqual(first);
    expect(later.flat().filter((value) => value === undefined || Number.isNaN(value))).toEqual([]);
    expect(env.saveState()).toEqual(saved);
    const restored = definition.create(new Rng(1));
    restored.restoreState(saved);
    expect(strokes(restored)).toEqual(later);
  });

  test('opens again from its source', () => {
    expect(reopenGame(definition.source.options)).toMatchObject({ id, create: definition.create });
  });
});

test('the held-out games are one of each kind', () => {
  const kinds = GAMES.filter(({ group }) => group === 'held-out').map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(['board', 'cell actions', 'list', 'memory', 'rare rewards', 'raw units']);
});

test.each([
  ['Heist-v0', 0.01],
  ['Crate-v0', 0.03],
])('random play scores in %s in under %f of its episodes', (id, share) => {
  expect(mean(randomReturns(gameEnv(id), 400))).toBeLessThan(share);
});

test('the source of a game carries its options', async () => {
  const sticky = reopenGame(gameEnv('Breakout-MinAtar', { maxSteps: 7, stickyActions: 1 }).source.options);
  expect(sticky.maxSteps).toBe(7);
  const env = sticky.create(new Rng(0));
  env.reset();
  const paddleInColumn4 = (9 * 10 + 4) * 4;
  expect(env.step(1).observation[paddleInColumn4]).toBe(1);
  expect(strokes(env).length).toBeGreaterThan(100);
  expect((await checkEnv(sticky, { steps: 100 })).errors).toEqual([]);
});

test.each([
  ['Mine-v0', {}, /Mines-v0/],
  ['Mines-v0', { stickyActions: 0.1 }, /only the MinAtar games/],
  ['Asterix-MinAtar', { stickyActions: 10 }, /stickyActions/],
  ['Asterix-MinAtar', { sticky: 0.1 }, /sticky/],
])('gameEnv(%j, %j) is refused', (id, options, message) => {
  expect(() => gameEnv(id, options)).toThrow(message);
});
