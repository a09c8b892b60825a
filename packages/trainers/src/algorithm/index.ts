// What an algorithm is written with. All of it is public, and the built-in algorithms import nothing else of this package.
export { defineAlgorithm } from './define.js';
export type { Algorithm, AlgorithmDefinition, AlgorithmFactory, AlgorithmListing } from './define.js';
export type { AllOptions, AnyDefinition, DefinedAlgorithm, LearnedAction, Preset, Supports } from './define.js';
export { learner, type Learner, type LearnerOptions, type Updates } from './learner.js';
export type { LoopName, LoopOptions } from './options.js';
export type { LearnerParts, LoopParts, NamedUpdates, OfflineParts, OffPolicyParts, OnPolicyParts } from './parts.js';
export type { EncodedTransitions } from './parts.js';
export type { OnPolicyRows, PartialOnPolicyRows, ReplayRows, SearchParts, SearchRows } from './parts.js';
export type { SequenceModel, SequenceStep } from './sequence-model.js';
export type { LayerOptions, Task, TaskNetworkOptions } from './task.js';
