import { describe, expect, test } from '@jest/globals';
import type { Program } from '@rl/compiler';
import { GraphBuilder } from '@rl/compiler/internal';
import { defineGame } from '@rl/envs';
import { ndarray, Rng, unbounded, UsageError } from '@rl/tensor';
import type { Leaf } from '../core/evaluator.js';
import { rerolls } from '../testing/games.js';
import { networkEvaluator } from './network.js';
import { randomPlayouts } from './playouts.js';

function leafAt<S>(state: S, player: number, mask: number[], players: number, rng = new Rng(0)): Leaf<S> {
  const [logits, values] = [mask.length, players].map((length) => new Float32Array(length).fill(NaN));
  return { state, player, actionMask: Uint8Array.from(mask), rng, logits, values };
}

const rules = {
  players: 3,
  observation: unbounded({ shape: [3] }),
  moves: 3,
  reset: () => ({ base: 0 }),
  observe: ({ base }: { base: number }, player: number) => [base, base + 1, 100 * player],
  step: () => 'next' as const,
} as const;
const game = defineGame(rules);

describe('networkEvaluator', () => {
  /** The values are the view times a weight. The logits are the view where a move is legal, and else the weight. */
  function program(rows: number): Program {
    const b = new GraphBuilder();
    const inputs = (['float32', 'bool'] as const).map((dtype) => ({ shape: [rows, 3], dtype }));
    const scalar = { shape: [], dtype: 'float32' } as const;
    const [view, mask] = inputs.map((type, index) => b.node({ op: 'input', index }, [], type));
    const weight = b.node({ op: 'variable', index: 0 }, [], scalar);
    const outputs = [b.select(mask, view, weight), b.apply('multiply', view, weight)];
    return {
      format: 'rl.program',
      version: 1,
      inputs: ['view', 'actionMask'].map((key) => ['observation', key]),
      outputs: [['logits'], ['values']],
      weights: [{ name: 'weight', value: ndarray(-1) }],
      graph: { inputs, variables: [scalar], nodes: b.nodes, outputs, updates: [], guards: [] },
    };
  }

  test.each([1, 2, 8])("with %d rows, each leaf gets its own logits, and its mover's value comes first", (rows) => {
    using evaluate = networkEvaluator({ game, program: program(rows), runtime: 'wasm' });
    const leaves = [0, 1, 2].map((player) => leafAt({ base: 10 * player + 10 }, player, [1, +(player !== 1), 1], 3));
    evaluate(leaves);
    expect(leaves.map(({ logits }) => [...logits])).toEqual([
      [10, 11, 0],
      [20, -1, 100],
      [30, 31, 200],
    ]);
    evaluate.setWeights({ weight: ndarray(2) });
    evaluate(leaves);
    expect(leaves.map(({ values }) => [...values])).toEqual([
      [20, 22, 0],
      [200, 40, 42],
      [62, 400, 60],
    ]);
  });

  test.each([
    [{ moves: 4 }, 'logits for 4 moves'],
    [{ players: 2 }, 'values for 2 players'],
  ] as const)('a program that does not fit a game with %j is refused', (changes, message) => {
    const make = () => networkEvaluator({ game: defineGame({ ...rules, ...changes }), program: program(1) });
    expect(make).toThrow(UsageError);
    expect(make).toThrow(message);
  });
});

describe('randomPlayouts', () => {
  test('the mean of its values is that of random play, and the leaf stays as it was', () => {
    const rng = new Rng(0);
    const state = { face: 6, left: 1, scores: [0, 0], noise: 0 };
    const leaves = Array.from({ length: 4000 }, () => leafAt(state, 1, [1, 1], 2, rng));
    randomPlayouts(rerolls(2, 1))(leaves);
    // It keeps the 6 or rolls, with equal probability.
    expect(leaves.reduce((sum, { values }) => sum + values[1], 0) / leaves.length).toBeCloseTo((6 + 3.5) / 2, 0.7);
    expect(leaves.filter(({ values }) => values[0] !== -values[1])).toEqual([]);
    expect([...leaves[0].logits]).toEqual([0, 0]);
    expect(state).toEqual({ face: 6, left: 1, scores: [0, 0], noise: 0 });
  });

  test('a playout that never ends is cut off', () => {
    const leaf = leafAt({ base: 0 }, 0, [1, 1, 1], 3);
    randomPlayouts(game)([leaf]);
    expect([...leaf.values]).toEqual([0, 0, 0]);
  });
});
