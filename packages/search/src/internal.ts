// Shared between the @rl packages. Not public: any release may change it.
export { runSearches, Search } from './core/search.js';
export { refereeFor } from './game.js';
export { METHOD } from './methods.js';
export { MOST_SIMULATIONS, USUAL_DISCOUNT } from './tree-search.js';
export { Table } from './match/table.js';
export { trainedGame } from './player/game-policy.js';
