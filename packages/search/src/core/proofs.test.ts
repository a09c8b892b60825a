import { describe, expect, test } from '@jest/globals';
import { builtInEnv, defineGame } from '@rl/envs';
import { OVER } from '@rl/envs/internal';
import { categorical, Rng } from '@rl/tensor';
import { refereeFor, type Game } from '../game.js';
import { gumbel, puct } from '../methods.js';
import { ignorant, randomTree } from '../testing/games.js';
import { treeSearch, type Position } from '../tree-search.js';
import type { Evaluator } from './evaluator.js';

const rng = new Rng(0);
/** Each method as it usually is, and so that values hardly steer it: it then goes on to moves that look bad. */
const METHODS = [
  ['puct', puct(), puct({ exploration: 1000 })],
  ['gumbel', gumbel(), gumbel({ valueScale: 1e-6 })],
] as const;

/**
 * Solves a game by trying every line. For each legal move of a position, it gives the players' returns under best play:
 * more than one list, if they depend on a player who does not care.
 */
function solver(game: Game, discount: number): (position: Position) => Map<number, number[][]> {
  const referee = refereeFor(game);
  const known = new Map<string, Map<number, number[][]>>();
  const solve = ({ state: before, player }: Position): Map<number, number[][]> => {
    const key = JSON.stringify([before, player]);
    if (known.has(key)) return known.get(key)!;
    const returns = new Map<number, number[][]>();
    for (let move = 0; move < referee.moves; move++) {
      if (!referee.allows(before, move, player)) continue;
      const state = referee.copy(before);
      const next = referee.play(state, move, player, rng);
      const rewards = [...referee.rewards];
      const later = next === OVER ? [rewards.map(() => 0)] : underBestPlay(solve({ state, player: next }), next);
      returns.set(
        move,
        later.map((each) => each.map((value, seat) => rewards[seat] + discount * value)),
      );
    }
    known.set(key, returns);
    return returns;
  };
  return solve;
}

/** The returns that are no worse for the mover than what it can make sure of. */
function underBestPlay(returns: Map<number, number[][]>, mover: number): number[][] {
  const sure = Math.max(...[...returns.values()].map((lists) => Math.min(...lists.map((each) => each[mover]))));
  const lists = [...returns.values()].flat().filter((each) => each[mover] > sure - 1e-9);
  return [...new Map(lists.map((each) => [each.join(), each])).values()];
}

const signs = (values: ArrayLike<number>): number[] => Array.from(values, (value) => Math.sign(value) || 0);

/** Confidently wrong, so that a proof can owe nothing to it. */
const misleading: Evaluator = (leaves) => {
  for (const leaf of leaves) {
    leaf.logits.set(leaf.logits.map(() => leaf.rng.uniform()));
    leaf.values.set(leaf.values.map(() => leaf.rng.uniform(-1, 1)));
  }
};

describe.each(METHODS)('%s', (_, method, thorough) => {
  test.each([method, thorough])('what it proves in tic-tac-toe is what minimax finds (%#)', (each) => {
    const game = builtInEnv('TicTacToe-v0');
    const referee = refereeFor(game);
    const solve = solver(game, 1);
    const positions: (Position & { made: number })[] = [];
    for (let games = 0; games < 25; games++) {
      const state = referee.begin(rng);
      const cells = rng.shuffle([0, 1, 2, 3, 4, 5, 6, 7, 8]);
      for (let made = 0, player = 0; player !== OVER; player = referee.play(state, cells[made++], player, rng))
        if (made >= 2) positions.push({ state: referee.copy(state), player, made });
    }
    const results = treeSearch({ game, evaluator: misleading, simulations: 300, method: each })(positions, rng);
    const proven = new Set<number>();
    positions.forEach((position, i) => {
      const { isProven, move, values, policy } = results[i];
      if (each === thorough && position.made >= 6) expect(isProven).toBe(true);
      if (!isProven) return;
      const [best] = underBestPlay(solve(position), position.player);
      proven.add(best[position.player] || 0);
      expect(signs(values)).toEqual(signs(best));
      for (const cell of policy.keys()) if (policy[cell] > 0) expect(solve(position).get(cell)).toEqual([best]);
      expect(policy[move]).toBeGreaterThan(0);
    });
    expect(proven).toEqual(new Set([-1, 0, 1]));
  });

  describe.each([1, 2, 3, 4] as const)('in random trees for %d', (players) => {
    function provenRoots(isScored: boolean, discount: number) {
      const roots = Array.from({ length: 40 }, (_, seed) => {
        const game = randomTree(seed, players, isScored);
        const position = { state: game.rules!.reset(rng), player: 0 };
        const [result] = treeSearch({ game, evaluator: misleading, simulations: 1000, method: thorough, discount })(
          [position],
          rng,
        );
        return { ...result, returns: solver(game, discount)(position) };
      }).filter(({ isProven }) => isProven);
      expect(roots.length).toBeGreaterThanOrEqual(players > 2 ? 10 : 40);
      return roots;
    }

    test('a proof names those who win and lose under any best play', () => {
      for (const { move, values, returns } of provenRoots(false, 1))
        for (const best of [...underBestPlay(returns, 0), ...returns.get(move)!])
          expect(signs(values)).toEqual(signs(best));
    });

    test('a proof gives the exact discounted points', () => {
      for (const { move, values, returns } of provenRoots(true, 0.9))
        for (const best of [...underBestPlay(returns, 0), ...returns.get(move)!])
          best.forEach((value, seat) => expect(values[seat]).toBeCloseTo(value, 5));
    });
  });

  /** Move 0 wins at once or loses at once, and the others lead on for ever. */
  const suddenly = (result: 'win' | 'loss'): Game =>
    defineGame({
      observation: categorical(1),
      moves: 4,
      reset: () => ({}),
      observe: () => 0,
      step: (_, move) => (move === 0 ? result : 'next'),
    });
  const withLogit =
    (logit: number): Evaluator =>
    (leaves) => {
      ignorant(leaves);
      for (const { logits } of leaves) logits[0] = logit;
    };
  const root = [{ state: {}, player: 1 }];

  test('a win in one move is played however low its prior, unless proofs are off', () => {
    const options = { game: suddenly('win'), evaluator: withLogit(-50), simulations: 2, method };
    const [result] = treeSearch(options)(root, rng);
    expect(result).toMatchObject({ move: 0, isProven: true });
    expect([...result.values]).toEqual([-1, 1]);
    expect(treeSearch({ ...options, proofs: false })(root, rng)[0].move).not.toBe(0);
  });

  test('a move that is proven lost is not played however high its prior', () => {
    const options = { game: suddenly('loss'), evaluator: withLogit(50), simulations: 20, method };
    const [{ move, policy, isProven }] = treeSearch(options)(root, rng);
    expect([move > 0, policy[0], isProven]).toEqual([true, 0, false]);
  });
});
