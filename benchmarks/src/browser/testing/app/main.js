/* global Worker */
import * as buffers from '@rl/buffers';
import * as collectors from '@rl/collectors';
import * as compiler from '@rl/compiler';
import * as envs from '@rl/envs';
import * as nn from '@rl/nn';
import * as objectives from '@rl/objectives';
import * as runtime from '@rl/runtime';
import * as tensor from '@rl/tensor';
import * as trainers from '@rl/trainers';
import * as jobs from './jobs.js';

// Whole namespaces, so that a bundler can leave nothing out.
globalThis.packages = { buffers, collectors, compiler, envs, nn, objectives, runtime, tensor, trainers };

globalThis.inPage = (name, options) => jobs[name](options);

globalThis.inWorker = (name, options) => {
  const worker = new Worker(new URL('./trainer.js', import.meta.url), { type: 'module' });
  worker.postMessage([name, options]);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  }).finally(() => worker.terminate());
};
