export { binary, bounded, categorical, composite, multiCategorical, Rng, unbounded } from '@rl/tensor';
export type { Awaitable } from './awaitable.js';
export { asyncBatchEnv, batchEnv } from './batch/batch-env.js';
export type { AsyncBatchedEnv, AsyncBatchEnvOptions, BatchedEnv, BatchEnvOptions } from './batch/batch-env.js';
export { EnvError } from './batch/env-error.js';
export { BUILT_IN_ENVS, builtInEnv, type BuiltInEnvId, type BuiltInEnvOptions, type EnvListing } from './built-in.js';
export { checkEnv, type CheckEnvOptions, type EnvReport } from './check/check-env.js';
export { defineEnv, type DefineEnvOptions, type ObservationBuffer } from './define-env.js';
export { isEnvDefinition } from './env.js';
export type {
  ActionOf,
  AsyncEnv,
  Env,
  EnvDefinition,
  Feedback,
  ModuleExport,
  ObservationOf,
  StepResult,
} from './env.js';
export { RewardScaler, type RewardScalerOptions } from './normalization/reward-scaler.js';
export { RunningMoments } from './normalization/running-moments.js';
export { fromUnitActions, rescaleActions, toUnitActions } from './rescale-actions.js';
export { envFromSource } from './source.js';
export { stepMdp, type StepMdpOptions } from './step-mdp.js';
export { WorkerError } from './workers/worker-error.js';
