import type { Rng } from '@rl/tensor';
import type { Evaluator, Leaf } from '../core/evaluator.js';
import { runSearches } from '../core/search.js';
import type { Table } from './table.js';

/** One game of a challenger against copies of a holder. Those of one `deal` have the same opening and dice. */
export interface Pairing {
  readonly deal: number;
  /** The challenger's. */
  readonly seat: number;
}

/** Two networks that have learned to stall would hold up the run, so a game counts as it stands after so many moves of a player. */
const MOST_TURNS = 300;

/** The share of the other players that one has beaten, where a tie counts half. */
function points(standings: readonly number[], seat: number): number {
  const signs = standings.reduce((sum, other) => sum + Math.sign(standings[seat] - other), 0);
  return (1 + signs / (standings.length - 1)) / 2;
}

/** Plays each pairing to its end, and gives the challenger's points in each, from 0 to 1. */
export function playDuel(
  tables: readonly Table[],
  pairings: readonly Pairing[],
  { challenger, holder, rng }: Record<'challenger' | 'holder', Evaluator> & { readonly rng: Rng },
): number[] {
  const seats = new Map<Leaf, number>(tables.map((table, i) => [table, pairings[i].seat]));
  const isChallenger = (leaf: Leaf): boolean => (leaf as Table).mover === seats.get(leaf);
  tables.forEach((table, i) => {
    table.open({ stream: pairings[i].deal, number: 0, moves: null }, rng);
    table.think();
  });
  const evaluate: Evaluator = (leaves) => {
    challenger(leaves.filter(isChallenger));
    holder(leaves.filter((leaf) => !isChallenger(leaf)));
  };
  runSearches(tables, evaluate, (table) => {
    table.move(table.result().move);
    const goesOn = !table.isOver && table.turns[table.mover] < MOST_TURNS;
    if (goesOn) table.think();
    return goesOn;
  });
  return tables.map((table, i) => points(table.standings(), pairings[i].seat));
}
