// Shared between the @rl packages. Not public: any release may change it.
export { runSearches, Search } from './core/search.js';
export { refereeFor } from './game.js';
export { METHOD } from './methods.js';
export { MOST_SIMULATIONS, USUAL_DISCOUNT } from './tree-search.js';
export { MOST_GAMES, USUAL_OPENING_MOVES } from './match/play-match.js';
export { STRENGTHS } from './player/levels.js';
export { MOST_PLAYER_SIMULATIONS } from './player/player.js';
export { RunningGame } from './match/running-game.js';
export { trainedGame } from './player/game-policy.js';
export { positionSpec, type Played, type Positions } from './self-play/positions.js';
export type { Weights } from './self-play/self-player.js';
export { selfPlayers, type SelfPlayers } from './self-play/self-players.js';
export { openSelfPlay } from './self-play/service.js';
export type { GameRecord } from './self-play/table.js';
