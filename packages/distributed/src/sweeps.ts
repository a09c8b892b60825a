// For @rl/cli. Not public: any release may change it. An entry of its own, since only sweeps need BullMQ.
export { printable } from './printable.js';
export { dispatchTrials, type Delivery } from './sweep/dispatch.js';
export { MOST_RESULT_BYTES } from './sweep/protocol.js';
export { serveTrials } from './sweep/serve.js';
