import { defineGame, type PlayerCount } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import type { Evaluator } from '../core/evaluator.js';
import type { Game } from '../game.js';

/** All moves are equally likely, and every position is worth 0. */
export const ignorant: Evaluator = (leaves) => {
  for (const { logits, values } of leaves) {
    logits.fill(0);
    values.fill(0);
  }
};

/** A position of a {@link randomTree}, and what each player has scored on the way there. */
export interface TreeState {
  node: number;
  scores: number[];
}

/**
 * A game of up to four moves that is drawn from a seed. It has illegal moves, extra turns and turns out of order. It is
 * played for points, or ends with a win, a loss or a draw.
 */
export function randomTree(seed: number, players: PlayerCount, isScored: boolean): Game {
  const rng = new Rng(seed);
  const nodes: ({ to: number; result: string; player?: number; points: number } | undefined)[][] = [];
  const grow = (depth: number): number => {
    const node = nodes.push([]) - 1;
    const sure = rng.integer(3);
    nodes[node] = [0, 1, 2].map((move) => {
      if (move !== sure && rng.uniform() < 0.25) return undefined;
      const points = rng.integer(7) - 2;
      if (rng.uniform() < depth / 3)
        return { to: 0, points, result: isScored ? 'end' : ['win', 'loss', 'loss', 'draw'][rng.integer(4)] };
      const turn = [{ result: 'next' }, { result: 'again' }, { result: 'next', player: rng.integer(players) }];
      return { to: grow(depth + 1), points, ...turn[Math.max(0, rng.integer(6) - 3)] };
    });
    return node;
  };
  grow(0);
  return defineGame({
    players,
    observation: categorical(nodes.length),
    moves: 3,
    reset: (): TreeState => ({ node: 0, scores: [0, 0, 0, 0] }),
    observe: ({ node }) => node,
    isLegal: ({ node }, move) => nodes[node][move] !== undefined,
    step(state, move, mover) {
      const { to, points, result, player } = nodes[state.node][move]!;
      state.node = to;
      state.scores[mover] += points;
      return { result: result as 'next', player };
    },
    ...(isScored && { score: ({ scores }: TreeState, player: number) => scores[player] }),
  });
}

/**
 * Move 0 rolls a die, up to `rolls` times, and move 1 keeps the last roll as the score. It starts with a `face` showing.
 * With two players, the second then does the same, and each plays for its lead.
 */
export function rerolls(players: 1 | 2, rolls: number): Game {
  return defineGame({
    players,
    observation: categorical(1000),
    moves: 2,
    reset: () => ({ face: 0, left: rolls, scores: [0, 0], noise: 0 }),
    observe: ({ face, left, scores }) => 100 * scores[0] + 10 * left + face,
    isLegal: ({ left }, move) => move === 1 || left > 0,
    step(state, move, player, rng) {
      if (move === 0) {
        Object.assign(state, { face: 1 + rng.integer(6), left: state.left - 1, noise: rng.uniform() });
        return 'again';
      }
      state.scores[player] = state.face;
      Object.assign(state, { face: 0, left: rolls });
      return player + 1 === players ? 'end' : 'next';
    },
    score: ({ scores }, player) => scores[player],
  });
}
