// Shared between the @rl packages. Not public: any release may change it.
export { envErrorFrom } from './guards.js';
export { stateBytes } from './tensor-env.js';
