export { loadModel } from './node/load-model.js';
