export { readStateFile, writeStateFile } from './node/state-file.js';
