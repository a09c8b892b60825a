// Shared with the command line. Not public: any release may change it.
export { checkSpecs } from '../policy/score.js';
export { BUDGET_KEYS, NO_STEP_LIMIT } from '../run/budget/options.js';
export { ENDINGS } from '../run/summary.js';
export { randomReturns } from '../run/trials.js';
export { upgradeConfig } from '../run/upgrade.js';
export { holdsLog, readRows } from './logs/log-files.js';
export { csvCell, type Row } from './logs/row.js';
export { holdsResult, holdsRun, readManifest } from './run-files.js';
export { checkpointBytes, holdsCheckpoint, replaceRun } from './run-folder.js';
