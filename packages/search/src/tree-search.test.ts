import { describe, expect, test } from '@jest/globals';
import { builtInEnv, defineGame } from '@rl/envs';
import { categorical, Rng, UsageError } from '@rl/tensor';
import type { Evaluator } from './core/evaluator.js';
import { gumbel, puct, randomPlayouts, treeSearch } from './index.js';
import { ignorant, rerolls } from './testing/games.js';

const rules = {
  observation: categorical(1),
  moves: 5,
  reset: () => ({}),
  observe: () => 0,
  isLegal: (_: object, move: number) => move < 4,
  step: () => 'next' as const,
};
/** Four moves that lead on for ever, and one that is never legal. */
const endless = defineGame(rules);
const roots = (count: number) => Array.from({ length: count }, () => ({ state: {}, player: 0 }));

const PRIORS = [0.1, 0.2, 0.3, 0.4, 0];
const withPriors: Evaluator = (leaves) => {
  ignorant(leaves);
  for (const { logits } of leaves) logits.set([...PRIORS.slice(0, 4).map(Math.log), 100]);
};

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** The share of each move in many searches must be within four standard deviations of its probability. */
function expectMoves(options: object, probabilities: readonly number[]): void {
  const results = treeSearch({ game: endless, evaluator: withPriors, simulations: 0, ...options })(
    roots(2000),
    new Rng(0),
  );
  probabilities.forEach((p, each) => {
    const share = mean(results.map(({ move }) => +(move === each)));
    expect(Math.abs(share - p)).toBeLessThanOrEqual(4 * Math.sqrt((p * (1 - p)) / results.length));
  });
}

describe.each([puct({ noise: 0.25, temperature: 1 }), gumbel()].map((each) => [each.kind, each] as const))(
  '%s',
  (_, method) => {
    const game = rerolls(2, 3);
    const position = (face: number) => ({
      state: Object.freeze({ face, left: 2, scores: Object.freeze([0, 0]), noise: 0 }),
      player: face % 2,
    });
    const make = () => treeSearch({ game, evaluator: randomPlayouts(game), simulations: 100, method });

    test('a result depends on the seed, and not on the other positions or on earlier searches', () => {
      const search = make();
      const first = search([1, 2, 3].map(position), new Rng(0));
      expect(search([6, 2].map(position), new Rng(0))[1]).toEqual(first[1]);
      expect(make()([position(1)], new Rng(0))[0]).toEqual(first[0]);
      expect(search([1, 2, 3].map(position), new Rng(1))).not.toEqual(first);
    });

    test('it leaves the state as it was, and makes every simulation', () => {
      const state = { face: 3, left: 2, scores: [0, 0], noise: 0 };
      const [{ visits, policy }] = make()([{ state, player: 0 }], new Rng(0));
      expect(state).toEqual({ face: 3, left: 2, scores: [0, 0], noise: 0 });
      expect(visits[0] + visits[1]).toBe(100);
      expect(policy[0] + policy[1]).toBeCloseTo(1, 6);
    });

    test('the evaluator gets a leaf of each position in one call', () => {
      const sizes: number[] = [];
      const evaluator: Evaluator = (leaves) => (sizes.push(leaves.length), ignorant(leaves));
      const search = treeSearch({ game: endless, evaluator, simulations: 3, method });
      search(roots(7), new Rng(0));
      expect(search([], new Rng(0))).toEqual([]);
      expect(sizes).toEqual([7, 7, 7, 7]);
    });
  },
);

test.each([puct(), gumbel({ noise: 0 })])('with no simulations, $kind gives the prior and its best move', (method) => {
  const [{ move, policy }] = treeSearch({ game: endless, evaluator: withPriors, simulations: 0, method })(
    roots(1),
    new Rng(0),
  );
  expect(move).toBe(3);
  PRIORS.forEach((prior, each) => expect(policy[each]).toBeCloseTo(prior, 6));
});

test('Gumbel noise draws the moves from the prior', () => expectMoves({ method: gumbel() }, PRIORS));

test.each([1, 0.5])(
  'a temperature of %d draws the moves by their visits to the power of its inverse',
  (temperature) => {
    const options = { game: endless, evaluator: withPriors, simulations: 10, method: puct({ temperature }) };
    const weights = [...treeSearch(options)(roots(1), new Rng(0))[0].visits].map((n) => n ** (1 / temperature));
    expectMoves(
      options,
      weights.map((weight) => weight / (mean(weights) * weights.length)),
    );
  },
);

test.each([4, 40])("the noise on the prior of %d moves has the moments of Dirichlet's distribution", (moves) => {
  const game = defineGame({ ...rules, moves, isLegal: undefined });
  const search = treeSearch({ game, evaluator: ignorant, simulations: 0, method: puct({ noise: 0.25 }) });
  const noise = search(roots(8000 / moves), new Rng(0)).flatMap(({ policy }) =>
    Array.from(policy, (p) => (p - 0.75 / moves) / 0.25),
  );
  expect(Math.min(...noise)).toBeGreaterThan(-1e-6);
  expect(mean(noise)).toBeCloseTo(1 / moves, 6);
  // With a concentration of 10 in all, a share of mean p has the variance p (1 − p) / 11.
  const ratio = mean(noise.map((each) => (each - 1 / moves) ** 2)) / ((1 / moves) * (1 - 1 / moves) * (1 / 11));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
});

test.each([
  [{ game: builtInEnv('CartPole-v1') }, 'a game from defineGame()'],
  [{ evaluator: undefined }, 'evaluator'],
  [{ simulations: -1 }, 'simulations'],
  [{ simulations: 2.5 }, 'simulations'],
  [{ simulations: 1e7 }, 'simulations'],
  [{ discount: 0 }, 'discount'],
  [{ method: 'gumbel' }, 'method'],
  [{ proof: true }, 'Did you mean "proofs"?'],
])('wrong option %# is refused by name', (options, message) => {
  const make = () => treeSearch({ game: endless, evaluator: ignorant, simulations: 1, ...options });
  expect(make).toThrow(UsageError);
  expect(make).toThrow(message);
});

test('wrong settings of a method are refused by name', () => {
  expect(() => puct({ noise: 2 })).toThrow('puct: noise');
  expect(() => gumbel({ considered: 0 })).toThrow('gumbel: considered');
});

test('a wrong position or generator is refused, and the search works afterwards', () => {
  const game = defineGame({ ...rules, isLegal: (state) => !('isOver' in state) });
  const search = treeSearch({ game, evaluator: ignorant, simulations: 3 });
  const rng = new Rng(0);
  expect(() => search([{ state: {}, player: 2 }], rng)).toThrow('must be from 0 to 1; got 2');
  expect(() => search([{ state: { isOver: true }, player: 0 }], rng)).toThrow('player 0 has no legal move');
  expect(() => search(roots(1), 0)).toThrow('rng must be a generator');
  expect(search(roots(1), rng)[0].visits.reduce((sum, each) => sum + each)).toBe(3);
});

test.each([
  ['logits', 2, NaN],
  ['logits', 2, Infinity],
  ['values', 1, NaN],
  ['values', 0, -Infinity],
] as const)('an evaluator that sets %s[%d] to %d is refused', (part, index, value) => {
  const evaluator: Evaluator = (leaves) => {
    ignorant(leaves);
    leaves[0][part][index] = value;
  };
  expect(() => treeSearch({ game: endless, evaluator, simulations: 3 })(roots(1), new Rng(0))).toThrow('not finite');
});
