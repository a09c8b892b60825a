// Shared between the @rl packages. Not public: any release may change it.
export { variablesAreFrozen } from './ops/gradients.js';
export { joinFloat64 } from './ops/precision.js';
export { ResidentArray } from './resident-array.js';
