import { gameRules } from '@rl/envs/internal';
import { refereeFor } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { DUEL_GAMES } from '../loops/search/rating.js';
import { sizeOptions, type Share } from './footprint.js';
import type { RunRequest } from './request.js';
import type { RunConfig } from './summary.js';

/** The columns of a tree, and for a node the least that a game's state takes. */
const BYTES = { node: 100, edge: 38 };

/** The positions that all trees of a run hold at once, or 0 if it does not search. A duel has games of its own. */
export function searchedNodes(config: RunConfig, request: RunRequest): number {
  if (!request.algorithm.factory.listing.searches) return 0;
  const { envs = 0, simulations = 0 } = sizeOptions(config, request);
  return simulations * (gameRules(request.env)!.players === 1 ? envs : Math.max(envs, DUEL_GAMES));
}

/** The memory of those trees, if a position has as many legal moves as the first. It runs the game's rules. */
export function treeBytes(config: RunConfig, request: RunRequest): Share[] {
  const nodes = searchedNodes(config, request);
  if (nodes === 0) return [];
  const referee = refereeFor(request.env);
  const legal = referee.markLegal(referee.begin(new Rng(0)), 0, new Uint8Array(referee.moves));
  return [{ amount: nodes * (BYTES.node + legal * BYTES.edge), advice: 'Lower simulations or envs.' }];
}
