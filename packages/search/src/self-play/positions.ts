import type { EpisodeInfo } from '@rl/envs';
import { OVER, observationWriter, type Referee } from '@rl/envs/internal';
import { binary, composite, KEYS, unbounded, type CompositeSpec, type Fields, type NdArray } from '@rl/tensor';
import type { Rng, Spec } from '@rl/tensor';
import type { Evaluator } from '../core/evaluator.js';
import { runSearches } from '../core/search.js';
import type { GameRecord, Table } from './table.js';

/** Searched positions, with what a network is to learn of each. */
export type Positions = {
  readonly observation: { readonly view: NdArray | Fields; readonly actionMask: NdArray<'bool'> };
  /** `[rows, moves]`: the search's improved policy. */
  readonly policyTarget: NdArray<'float32'>;
  /** `[rows, players]`: the return of the mover, and then those of the players after it. */
  readonly valueTarget: NdArray<'float32'>;
};

export function positionSpec(view: Spec, moves: number, players: number): CompositeSpec {
  return composite({
    observation: composite({ view, actionMask: binary({ shape: [moves] }) }),
    policyTarget: unbounded({ shape: [moves] }),
    valueTarget: unbounded({ shape: [players] }),
  });
}

/** A game that has ended or was cut off. */
export interface FinishedGame {
  readonly stream: number;
  /** How many moves of this batch its stream had made by then. */
  readonly step: number;
  /** The return of player 0, and the moves of all players. */
  readonly return: number;
  readonly length: number;
  /** Of the moves of player 0. */
  readonly info?: EpisodeInfo;
}

/** Some moves of each stream. Its rows lie together, in the order of time. */
export interface Played {
  readonly positions: Positions;
  readonly finished: readonly FinishedGame[];
  /** Where the streams then stand. */
  readonly games: readonly GameRecord[];
}

export interface Playing {
  readonly referee: Referee;
  readonly view: Spec;
  readonly evaluate: Evaluator;
  readonly rng: Rng;
  /** The moves of each stream. */
  readonly steps: number;
  readonly discount: number;
  readonly lambda: number;
}

/** What follows a row: the next one, the end of the game, or nothing that is known. */
const FOLLOWS = { next: 0, end: 1, unknown: 2 } as const;

/** What the value targets are made of. By row, and `values` and `rewards` then by player. */
interface Trace {
  readonly movers: Uint8Array;
  readonly follows: Uint8Array;
  readonly values: Float32Array;
  readonly rewards: Float32Array;
}

/**
 * The λ-return G = (1 − λ)·q + λ·(r + γ·G′), where q is what the search expected of its move. It stops at q where the
 * search knew, and at the end of the batch, so no position waits for its game to end.
 */
function writeValueTargets(trace: Trace, targets: Float32Array, { referee, discount, lambda }: Playing): void {
  const { movers, follows, values, rewards } = trace;
  const { players } = referee;
  const returns = new Float64Array(players);
  for (let row = movers.length - 1; row >= 0; row--) {
    for (let seat = 0, at = row * players; seat < players; seat++, at++) {
      const later = rewards[at] + (follows[row] === FOLLOWS.next ? discount * returns[seat] : 0);
      returns[seat] = follows[row] === FOLLOWS.unknown ? values[at] : (1 - lambda) * values[at] + lambda * later;
      targets[row * players + ((seat - movers[row] + players) % players)] = returns[seat];
    }
  }
}

/** Has each table search and make some moves. A stream's rows do not depend on the other streams. */
export function playPositions(tables: readonly Table[], games: readonly GameRecord[], playing: Playing): Played {
  const { referee, view, evaluate, rng, steps } = playing;
  const { moves, players } = referee;
  const rows = tables.length * steps;
  const positions = positionSpec(view, moves, players).zeros([rows]) as Positions;
  const { observation, policyTarget, valueTarget } = positions;
  const writer = observationWriter(view, observation.view, [KEYS.observation, 'view']);
  const trace: Trace = {
    movers: new Uint8Array(rows),
    follows: new Uint8Array(rows),
    values: new Float32Array(rows * players),
    rewards: new Float32Array(rows * players),
  };
  const finished: FinishedGame[] = [];
  const nextRows = new Map(tables.map((table, i) => [table, i * steps]));

  const makeMove = (table: Table): boolean => {
    const row = nextRows.get(table)!;
    nextRows.set(table, row + 1);
    const step = (row % steps) + 1;
    const { move, policy, values, isProven } = table.result();
    writer.write(referee.observe(table.position, table.mover), row);
    referee.markLegal(table.position, table.mover, observation.actionMask.data.subarray(row * moves));
    policyTarget.data.set(policy, row * moves);
    trace.movers[row] = table.mover;
    trace.values.set(values, row * players);
    table.move(move);
    trace.rewards.set(referee.rewards, row * players);
    if (table.mover === OVER) trace.follows[row] = FOLLOWS.end;
    else if (isProven || table.isOver || step === steps) trace.follows[row] = FOLLOWS.unknown;
    if (table.isOver) {
      const { stream, totals, record, info } = table;
      finished.push({ stream, step, return: totals[0], length: record.moves.length, ...(info && { info }) });
      table.nextGame();
    }
    if (step < steps) table.think();
    return step < steps;
  };

  tables.forEach((table, i) => {
    table.open(games[i], rng);
    table.think();
  });
  runSearches(tables, evaluate, makeMove);
  writeValueTargets(trace, valueTarget.data, playing);
  return { positions, finished, games: tables.map(({ record }) => record) };
}
