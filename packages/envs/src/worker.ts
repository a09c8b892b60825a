export { serveWorker } from './web/serve-worker.js';
