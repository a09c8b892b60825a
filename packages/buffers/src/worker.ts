// What `sharedWriter` names. A Web Worker's script passes this module to `serveWorker`.
export { openWriter } from './shared-writer.js';
