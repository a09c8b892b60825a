import { LEVELS } from '@rl/search';

const BUDGETS = `
  /** The simulations for a move, up to 200,000. With 0, the network plays alone. */
  readonly simulations?: number;
  /** In place of simulations: the longest time for a move. A seed then no longer repeats the moves. */
  readonly milliseconds?: number;`;

const ANALYSIS = `
/** What a search found. */
export interface Analysis {
  /** The move that it would play. */
  readonly move: number;
  /** A probability for each move. */
  readonly policy: Float32Array;
  /** How many simulations began with each move. */
  readonly visits: Int32Array;
  /** What each player can expect: from -1 for a loss to 1 for a win, or in points. */
  readonly values: Float32Array;
  /** Whether those values are exact. */
  readonly isProven: boolean;
}
`;

const ANALYZE = `
  /** What the search thinks of a position. It has no effect on later moves. */
  analyze(state: State, player: number): Analysis;`;

/** What the declarations of a game's policy add. A player that cannot search has no budget and no analysis. */
export function writePlayerDeclarations(searches: boolean): string {
  return `
/** The generator that a search gives to step, for dice and dealt tiles. */
export interface Rng {
  uniform(low?: number, high?: number): number;
  integer(count: number): number;
  normal(mean?: number, deviation?: number): number;
  shuffle<List extends { length: number; [index: number]: unknown }>(list: List): List;
}

/** What a player reads of the object that defineGame was given. */
export interface Rules<State> {
  readonly players?: number;
  readonly moves: number;
  reset(rng: Rng): State;
  observe(state: State, player: number, out: unknown): unknown;
  isLegal?(state: State, move: number, player: number): boolean;
  step(state: State, move: number, player: number, rng: Rng): unknown;
  score?(state: State, player: number): number;
  copy?(state: State): State;
  save?(state: State): unknown;
  restore?(saved: unknown): State;
}

export type Level = ${LEVELS.map((level) => `'${level}'`).join(' | ')};

export interface PlayerOptions {${searches ? BUDGETS : ''}
  /** Default full. A lower level is weaker, and varies its moves. */
  readonly level?: Level;
  /** A whole number from 0 up. With the same seed and the same positions, a player makes the same moves. */
  readonly seed?: number;
}
${searches ? ANALYSIS : ''}
export interface Player<State> {
  /** A legal move for the player whose turn it is. The state is not changed. Throws if no move is legal. */
  move(state: State, player: number): number;${searches ? ANALYZE : ''}
  /** Starts a new game. Only a policy with memory needs it. */
  reset(): void;
}

/** A bot that can take any seat. Give it the rules that the policy was trained on, or what defineGame made of them. */
export function createPlayer<State extends object>(
  rules: Rules<State> | { readonly rules: Rules<State> },
  options?: PlayerOptions,
): Player<State>;
`;
}
