// Shared between the @rl packages. Not public: any release may change it.
export { memoryLimit } from '#memory';
export type { Layout } from './columns/layout.js';
export { bytesPerRow, type Columns } from './columns/table.js';
export { inPlacedMemory } from './storages/in-memory.js';
export { formatBytes, NoRoomError } from './storages/capacity.js';
export { hindsightCopies } from './steps/hindsight.js';
export { asSequences, eachMinibatch } from './steps/minibatches.js';
