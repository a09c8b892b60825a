// This entry does not load TensorFlow.js.
export { claimRunFolder, holdsRun, loadRun, saveRun, type RunFolder, type SavedRun } from './node/run-folder.js';
