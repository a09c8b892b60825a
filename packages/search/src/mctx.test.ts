import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import type { Evaluator } from './core/evaluator.js';
import type { Method } from './core/search.js';
import type { Game } from './game.js';
import { treeSearch } from './tree-search.js';

/* What testing/record_mctx.py wrote. A case has a row for each root: the game's first positions. */

interface Table {
  readonly players: 1 | 2;
  readonly scored: boolean;
  readonly discount: number;
  readonly positions: readonly {
    readonly value: number;
    readonly moves: readonly ({ logit: number; reward: number; to: number; again: boolean } | null)[];
  }[];
}

interface Case {
  readonly game: number;
  readonly simulations: number;
  readonly method: Method;
  readonly visits: number[][];
  readonly weights: number[][];
  readonly actions: number[];
  readonly gumbels?: number[][];
}

const { unit, games, cases } = JSON.parse(readFileSync(new URL('testing/mctx.json', import.meta.url), 'utf8')) as {
  unit: number;
  games: Table[];
  cases: Case[];
};

interface State {
  at: number;
  scores: number[];
}

function gameFrom({ players, scored, positions }: Table): Game {
  return defineGame({
    players,
    observation: categorical(positions.length),
    moves: positions[0].moves.length,
    reset: (): State => ({ at: 0, scores: [0, 0] }),
    observe: ({ at }) => at,
    isLegal: ({ at }, move) => positions[at].moves[move] !== null,
    step(state, move, player) {
      const { reward, to, again } = positions[state.at].moves[move]!;
      state.at = to;
      state.scores[player] += reward / unit;
      if (to >= 0) return again ? 'again' : 'next';
      return scored ? 'end' : reward > 0 ? 'win' : reward < 0 ? 'loss' : 'draw';
    },
    ...(scored && { score: ({ scores }: State, player: number) => scores[player] }),
  });
}

/** At the roots, it also makes each search's generator give the draws that lead to mctx's Gumbel noise. */
function evaluatorFrom({ positions }: Table, gumbels: Case['gumbels']): Evaluator<State> {
  let unused = gumbels;
  return (leaves) => {
    leaves.forEach(({ state, player, actionMask, rng, logits, values }, root) => {
      const { value, moves } = positions[state.at];
      logits.set(moves.map((move) => (move ? move.logit / unit : NaN)));
      values.fill(-value / unit)[player] = value / unit;
      const noise = unused?.[root].filter((_, move) => actionMask[move] === 1);
      if (noise) rng.uniform = () => Math.exp(-Math.exp(-noise.shift()!));
    });
    unused = undefined;
  };
}

describe.each(['puct', 'gumbel'])('%s finds what mctx finds', (kind) => {
  const named = cases
    .filter(({ method }) => method.kind === kind)
    .map((each) => [each.game, each.simulations, each.method, each] as const);

  test.each(named)('in game %d, with %d simulations and %j', (index, simulations, method, recorded) => {
    const table = games[index];
    const search = treeSearch({
      game: gameFrom(table),
      evaluator: evaluatorFrom(table, recorded.gumbels),
      simulations,
      method,
      discount: table.discount,
      proofs: false,
    });
    const roots = recorded.actions.map((_, at) => ({ state: { at, scores: [0, 0] }, player: at % table.players }));
    const results = search(roots, new Rng(0));

    expect(results.map(({ visits }) => [...visits])).toEqual(recorded.visits);
    results.forEach(({ policy, move, visits }, root) => {
      const errors = recorded.weights[root].map((weight, each) => Math.abs(weight - policy[each]));
      expect(Math.max(...errors)).toBeLessThan(2 ** -23);
      // Among moves with as many visits, muzero_policy draws one, and `puct` takes that with the best value.
      if (kind === 'puct') expect(visits[move]).toBe(visits[recorded.actions[root]]);
      else expect(move).toBe(recorded.actions[root]);
    });
  });
});
