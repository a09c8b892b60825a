export { serveWorker } from './workers/serve-worker.js';
