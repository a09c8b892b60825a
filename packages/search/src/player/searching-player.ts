import { thawState, type Referee } from '@rl/envs/internal';
import { Rng } from '@rl/tensor';
import type { Evaluator } from '../core/evaluator.js';
import { Search, type SearchResult } from '../core/search.js';
import type { ValueScales } from './game-policy.js';
import { STRENGTHS } from './levels.js';
import { legalMoves, MOST_PLAYER_SIMULATIONS, type Player, type PlayerSettings } from './player.js';

/** A search against the clock ends before its tree could have more edges than this, of about 40 bytes each. */
const MOST_EDGES = 2_000_000;
/** A search ends at a line of so many moves. In a game that need not end, each simulation would take longer than the last. */
const DEEPEST = 1000;

function mostSimulations({ simulations, milliseconds, level }: PlayerSettings, moves: number): number {
  const usual = STRENGTHS[level].simulations;
  if (level !== 'full') return Math.min(simulations ?? usual, usual);
  if (milliseconds === undefined) return simulations ?? usual;
  return Math.min(MOST_PLAYER_SIMULATIONS, Math.ceil(MOST_EDGES / moves));
}

/** A player that searches each position anew, with proofs. */
export function searchingPlayer<S extends object>(
  referee: Referee<S>,
  evaluate: Evaluator<S>,
  { discount, unit }: ValueScales,
  settings: PlayerSettings,
): Player<S> {
  const { milliseconds = Infinity, level, seed } = settings;
  const simulations = mostSimulations(settings, referee.moves);
  // Near the end of a game with dice, simulations can go on without ever needing an evaluation, so it makes one at a time.
  const isOpenEnded = level === 'full' && milliseconds < Infinity;
  const { method } = STRENGTHS[level];
  const search = new Search(referee, {
    method: { ...method, leastSpread: method.leastSpread * unit },
    discount,
    proofs: true,
  });
  const leaves = [search];
  const ownRng = new Rng(seed);
  // Rules that copy a state in their own way may keep what the default copy cannot reach.
  const fresh = referee.rules.copy || referee.rules.save ? undefined : referee.begin(new Rng(0));

  const think = (state: S, player: number, rng: Rng): SearchResult => {
    const deadline = performance.now() + milliseconds;
    search.start(fresh ? thawState(state, fresh) : state, player, isOpenEnded ? 1 : simulations, rng);
    let hasLeaf = true;
    do {
      if (hasLeaf) {
        evaluate(leaves);
        hasLeaf = search.resume();
        continue;
      }
      const made = search.simulations;
      if (made >= simulations) break;
      hasLeaf = search.extend(1);
      // Only a proof keeps it from making that one.
      if (!hasLeaf && search.simulations === made) break;
    } while (search.depth < DEEPEST && performance.now() < deadline);
    return search.result();
  };
  return {
    move(state, player) {
      const mask = legalMoves('move', referee, state, player);
      const first = mask.indexOf(1);
      return first === mask.lastIndexOf(1) ? first : think(state, player, ownRng).move;
    },
    analyze(state, player) {
      legalMoves('analyze', referee, state, player);
      return think(state, player, ownRng.split('analyze'));
    },
    reset() {},
  };
}
