export * from './algorithm/index.js';
export { a2c, reinforce } from './algorithms/a2c.js';
export { alphazero } from './algorithms/alphazero.js';
export { bc } from './algorithms/bc.js';
export { c51, rainbow } from './algorithms/c51.js';
export { cql, discreteCql } from './algorithms/cql.js';
export { crossq } from './algorithms/crossq.js';
export { ddpg, maddpg } from './algorithms/ddpg.js';
export { decisionTransformer } from './algorithms/decision-transformer.js';
export { discreteSac } from './algorithms/discrete-sac.js';
export { dqn } from './algorithms/dqn.js';
export { dreamer } from './algorithms/dreamer.js';
export { impala } from './algorithms/impala.js';
export { gail } from './algorithms/gail.js';
export { discreteIql, iql } from './algorithms/iql.js';
export { iqn } from './algorithms/iqn.js';
export { ippo, mappo } from './algorithms/mappo.js';
export { ppo } from './algorithms/ppo.js';
export { pqn } from './algorithms/pqn.js';
export { qmix, vdn } from './algorithms/qmix.js';
export { qrDqn } from './algorithms/qr-dqn.js';
export { redq } from './algorithms/redq.js';
export { sac } from './algorithms/sac.js';
export { td3, td3Bc } from './algorithms/td3.js';
export { tqc } from './algorithms/tqc.js';
export { trpo } from './algorithms/trpo.js';
export type { RatingPoint } from './loops/search/rating.js';
export type { Recorded } from './loops/recorded.js';
export type { Remote, RemoteCollector, RemoteRequest } from './loops/remote.js';
export {
  withRawObservation,
  type InputPart,
  type NetworkBuilder,
  type NetworkRequest,
} from './model/custom-network.js';
export type { BoardInput, Entry, Inputs, ListInput } from './model/inputs/settings.js';
export type { Cell, MemoryOptions } from './model/memory.js';
export type { EncodedObservation, ImageOptions, Preprocessed } from './model/preprocessor.js';
export * from './policy.js';
export { NO_STEP_LIMIT } from './run/budget/options.js';
export { algorithmNamed, ALGORITHMS } from './run/built-in.js';
export type { Candidate, Checkpoint, CheckpointEvent } from './run/checkpoints/store.js';
export type { CheckpointOptions, CheckpointStore } from './run/checkpoints/store.js';
export type { Choices, Reason } from './run/choose/choices.js';
export { chooseSettings, type ChoiceRequest } from './run/choose/choose.js';
export type { LiveRun } from './run/drive.js';
export type { EvaluationOptions, LogEntry, Logger, MonitorOptions, RunReplay } from './run/monitor.js';
export { tensorEnvReason } from './run/one-call.js';
export { withChoices, type ChosenRequest, type OpenRequest } from './run/open-request.js';
export * from './planning/index.js';
export { planRun } from './run/plan.js';
export type { EarlierRun, RunRequest } from './run/request.js';
export { seedBatch, type SeedBatch } from './run/seed-batch.js';
export type {
  ActionTrial,
  CurvePoint,
  Ending,
  Origin,
  Progress,
  RunConfig,
  RunSummary,
  SelfPlayOptions,
} from './run/summary.js';
export type { Finding, FindingKind } from './run/verdict/finding.js';
export { train, type Agent, type TrainOptions } from './run/train.js';
