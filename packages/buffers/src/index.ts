export type { FrameOptions } from './frames/plan.js';
export { replayBuffer, type ItemOf, type ReplayBuffer, type ReplayBufferOptions } from './replay-buffer.js';
export type { Sample, SampleOptions } from './sample.js';
export { prioritized, type PrioritizedOptions } from './samplers/prioritized.js';
export type { DrawnSlots, Priorities, PriorityReport, Sampler, Sampling } from './samplers/sampler.js';
export { slices, type SlicesOptions } from './samplers/slices.js';
export { uniform } from './samplers/uniform.js';
export { withoutReplacement, type WithoutReplacementOptions } from './samplers/without-replacement.js';
export { sharedWriter, type SharedWriter } from './shared-writer.js';
export { hindsight, type Hindsight, type HindsightOptions } from './steps/hindsight.js';
export type { GoalRules } from './steps/relabeller.js';
export { nStepAdvantages, nStepReturns, type NStepFields, type NStepReturnsOptions } from './steps/n-step-returns.js';
export { nStepWindow, type NStepWindow, type NStepWindowOptions } from './steps/n-step-window.js';
export { inList, type InListOptions } from './storages/in-list.js';
export {
  inMemory,
  joinMemory,
  type InMemoryOptions,
  type MemoryStorage,
  type SharedRows,
} from './storages/in-memory.js';
export type { Contents, Rows, Storage } from './storages/storage.js';
export { keepBest, type KeepBestOptions } from './writers/keep-best.js';
export { roundRobin } from './writers/round-robin.js';
export type { Writer, Writing } from './writers/writer.js';
