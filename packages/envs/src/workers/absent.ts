import { UsageError } from '@rl/tensor';
import type { Transport } from './transport.js';

/** Stands in for the transport of Node wherever that cannot be loaded. */
export const transport: Transport = {
  allocate: (bytes) => new ArrayBuffer(bytes),
  start() {
    throw new UsageError('Workers need Node. Here, step the environments on this thread: leave workers out.');
  },
};
