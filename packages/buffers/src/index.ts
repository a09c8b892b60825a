export { replayBuffer } from './replay-buffer.js';
export type { ReplayBuffer, ReplayBufferOptions, Sample, SampleOptions } from './replay-buffer.js';
export type { Sampler } from './samplers/sampler.js';
export { uniform } from './samplers/uniform.js';
export { inMemory, type InMemoryOptions } from './storages/in-memory.js';
export type { Storage } from './storages/storage.js';
export { roundRobin } from './writers/round-robin.js';
export type { Writer } from './writers/writer.js';
