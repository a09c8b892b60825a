export { collector, type Collected, type Collector, type CollectorOptions } from './collector.js';
export type { Episode } from './episode-log.js';
export { evaluate, type EvaluateOptions, type Evaluation } from './evaluate.js';
export type { Policy, PolicyInput, PolicyOutput } from './policy.js';
export { programPolicy, type ProgramPolicy, type ProgramPolicyOptions } from './program-policy.js';
export { randomPolicy } from './random-policy.js';
