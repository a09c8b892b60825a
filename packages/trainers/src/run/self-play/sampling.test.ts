import { expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { algorithmNamed, ppo, train, withChoices } from '../../index.js';
import poker, { exploitability } from '../../testing/kuhn-poker.mjs';

await useRuntime('wasm');

test('the best reply wins nothing from the equilibrium of Kuhn poker, and 11/24 from random play', () => {
  // Kuhn 1950, with a first player who never opens with a bet. By the bets so far, and then by the card.
  const betting = [undefined, [0, 0, 0], [1 / 3, 0, 1], [0, 1 / 3, 1], [0, 1 / 3, 1]];
  expect(exploitability(({ card, bets }) => betting[bets][card])).toBeCloseTo(0, 12);
  expect(exploitability(() => 0.5)).toBeCloseTo(11 / 24, 12);
});

test('a game with hidden cards is learned, and its shipped policy samples', async () => {
  const agent = await train({
    algorithm: ppo({ hidden: [16], epochs: 2, learningRate: 0.003 }),
    env: poker,
    steps: 30_000,
  });
  const seen = (view) => ({ view, actionMask: [1, 1] });
  expect(exploitability((view) => agent.probabilities(seen(view))[1])).toBeLessThan(0.7 * exploitability(() => 0.5));
  expect([agent.config.actions, agent.summary.actions]).toEqual(['sample', 'sample']);
  expect(agent.choices.map(({ settings }) => settings)).toEqual([['actions']]);
  const openings = Array.from({ length: 200 }, () => agent.act(seen({ card: 0, bets: 1 })));
  expect(new Set(openings)).toEqual(new Set([0, 1]));
});

test.each([
  [undefined, poker, undefined, 'sample'],
  ['discrete-sac', poker, 'auto', 'sample'],
  ['ppo', poker, 'greedy', 'greedy'],
  ['dqn', poker, undefined, undefined],
  ['ppo', builtInEnv('TicTacToe-v0'), undefined, undefined],
])('sampling is chosen only where it is open, learned and needed (%#)', async (name, env, actions, chosen) => {
  const { request } = await withChoices({ algorithm: name && algorithmNamed(name), env, actions });
  expect(request.actions).toBe(chosen);
});
