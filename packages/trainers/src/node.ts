// This entry does not load TensorFlow.js.
export { loadReplays } from './node/logs/stored-replays.js';
export type { RunReplay } from './run/monitor.js';
export { loadBestPolicy, loadRun, loadRunPlan } from './node/run-files.js';
export type { BestPolicy, RunPlan, SavedRun } from './node/run-files.js';
export { claimRunFolder, saveRun, type ClaimOptions, type RunFolder } from './node/run-folder.js';
