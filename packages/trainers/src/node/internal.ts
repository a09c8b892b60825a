// Shared with the command line. Not public: any release may change it.
export { lockFolder, type FolderLock } from './folder-lock.js';
export { holdsRun } from './run-files.js';
