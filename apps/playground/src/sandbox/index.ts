export { GameError, isStop } from './errors.js';
export { exportPolicy } from './export-policy.js';
export { IMPORTABLE, SOURCE_LIMIT } from './limits.js';
export { Sandbox } from './sandbox.js';
export { startTraining } from './training.js';
export type * from './types.js';
