import { option, parseOptions, schema, Rng, UsageError } from '@rl/tensor';
import { checkRng } from '@rl/tensor/internal';
import type { Evaluator } from './core/evaluator.js';
import { runSearches, Search, type Method, type SearchResult } from './core/search.js';
import { GAME, refereeFor, type Game } from './game.js';
import { METHOD, puct } from './methods.js';

/** A little below 1, so that a quick win is worth more than a slow one. */
export const USUAL_DISCOUNT = 0.997;
/** A tree keeps a state for each simulation. */
export const MOST_SIMULATIONS = 1_000_000;

/** Options of {@link treeSearch}. */
export interface TreeSearchOptions<S = object> {
  readonly game: Game;
  /** Such as `networkEvaluator({ game, program })` or `randomPlayouts(game)`. */
  readonly evaluator: Evaluator<S>;
  /** For each position, up to a million. Each adds one position to the tree, or ends on one whose value is exact. */
  readonly simulations: number;
  /** `puct()`, the default, or `gumbel()`. */
  readonly method?: Method;
  /** What a reward counts for each move that it is away. Default 0.997. */
  readonly discount?: number;
  /** Whether to pass wins, losses and draws up the tree once they are certain. Default true. */
  readonly proofs?: boolean;
}

/** A state of a game that is not over, and the player whose turn it is. */
export interface Position<S = object> {
  readonly state: S;
  readonly player: number;
}

/** Searches each of some positions, and changes none. Each result depends on `rng`, but not on the other positions. */
export type TreeSearch<S = object> = (positions: readonly Position<S>[], rng: Rng) => SearchResult[];

const OPTIONS = {
  game: GAME,
  evaluator: schema.callback<Evaluator<never>>(),
  simulations: schema.number({ min: 0, max: MOST_SIMULATIONS, integer: true }),
  method: option(METHOD, puct()),
  discount: option(schema.number({ above: 0, max: 1 }), USUAL_DISCOUNT),
  proofs: option(schema.boolean, true),
};

/**
 * Monte Carlo tree search over many games at once, which gives the evaluator a leaf of each in one call. It reads the
 * whole state, so it suits only a game that hides nothing from its players.
 *
 * @example
 * const search = treeSearch({ game, evaluator: randomPlayouts(game), simulations: 1000 });
 * const [{ move }] = search([{ state, player: 0 }], new Rng(0));
 */
export function treeSearch<S extends object = object>(options: TreeSearchOptions<S>): TreeSearch<S> {
  const { game, simulations, method, discount, proofs } = parseOptions('treeSearch', OPTIONS, options);
  const referee = refereeFor<S>(game);
  const searches: Search<S>[] = [];
  return (positions, rng) => {
    checkRng('treeSearch', rng);
    const started = positions.map(({ state, player }, i) => {
      if (!(Number.isInteger(player) && player >= 0 && player < referee.players))
        throw new UsageError(
          `treeSearch: a position's player must be from 0 to ${referee.players - 1}; got ${player}.`,
        );
      const own = new Rng(0);
      own.rekey(rng.bits(), rng.bits());
      const search = (searches[i] ??= new Search(referee, { method, discount, proofs }));
      search.start(state, player, simulations, own);
      return search;
    });
    runSearches(started, options.evaluator);
    return started.map((search) => search.result());
  };
}
