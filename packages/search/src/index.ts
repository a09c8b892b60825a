export type { Evaluator, Leaf } from './core/evaluator.js';
export type { Gumbel } from './core/gumbel.js';
export type { Puct } from './core/puct.js';
export type { Method, SearchResult } from './core/search.js';
export { networkEvaluator, type NetworkEvaluator, type NetworkEvaluatorOptions } from './evaluators/network.js';
export { randomPlayouts } from './evaluators/playouts.js';
export type { Game } from './game.js';
export { gumbel, puct } from './methods.js';
export { treeSearch, type Position, type TreeSearch, type TreeSearchOptions } from './tree-search.js';
