export { gameEnv, GAMES, type GameEnvOptions, type GameGroup, type GameKind, type GameListing } from './catalog.js';
