export { binary, bounded, categorical, composite, multiCategorical, Rng, stacked, unbounded } from '@rl/tensor';
export { defineAgentsEnv, type AgentsEnvDefinition, type DefineAgentsEnvOptions } from './agents/define-agents-env.js';
export type { AgentsAction, AgentsFeedback, AgentsObservation } from './agents/define-agents-env.js';
export type { AgentGroup, AgentGroups } from './agents/groups.js';
export { fleeChasers } from './agents/tag.js';
export type { Awaitable } from './awaitable.js';
export { asyncBatchEnv, batchEnv } from './batch/batch-env.js';
export type { AsyncBatchedEnv, AsyncBatchEnvOptions, BatchedEnv, BatchEnvOptions } from './batch/batched-env.js';
export { EnvError } from './batch/env-error.js';
export { BUILT_IN_ENVS, builtInEnv, type BuiltInEnvId, type BuiltInEnvOptions, type EnvListing } from './built-in.js';
export { checkEnv, type CheckEnvOptions, type EnvReport } from './check/check-env.js';
export { defineEnv } from './define-env.js';
export { atDifficulty } from './difficulty.js';
export type { Drawing, DrawingContext, DrawingOptions } from './drawing.js';
export { isEnvDefinition } from './env.js';
export type { AsyncEnv, Difficulty, Env, EnvDefinition, StepResult } from './env.js';
export type { ModuleExport } from './module-export.js';
export type { ActionOf, Feedback, ObservationOf } from './step-values.js';
export { defineGame, type GameDefinition } from './games/define-game.js';
export type { DefineGameOptions, GameRules, MoveReport, MoveResult, Player, PlayerCount } from './games/game-rules.js';
export type { GameObservation, Opponent } from './games/opponent.js';
export type { Goal } from './goals/goal.js';
export type { EpisodeInfo, Info } from './info.js';
export { RewardScaler, type RewardScalerOptions } from './normalization/reward-scaler.js';
export { RunningMoments } from './normalization/running-moments.js';
export type { EasyToHard, Parameter, ParameterRange } from './parameters.js';
export type { DefineEnvOptions, ObservationBuffer, SharedRules } from './rules.js';
export { fromUnitActions, rescaleActions, toUnitActions } from './rescale-actions.js';
export { envFromSource } from './source.js';
export { stepMdp, type StepMdpOptions } from './step-mdp.js';
export { useWebWorkers } from '#transport';
export type { WebWorker } from './web/transport.js';
export { WorkerError } from './workers/worker-error.js';
export { clipActions, unitActions } from './transforms/actions.js';
export { atariPreprocessing, type AtariOptions } from './transforms/atari.js';
export type { Key, KeyOptions } from './transforms/entries.js';
export { frameSkip, type FrameSkipOptions } from './transforms/frame-skip.js';
export { normalizeObservation, normalizeReward } from './transforms/normalization.js';
export type { NormalizeObservationOptions, NormalizeRewardOptions } from './transforms/normalization.js';
export type { StatisticsMode, StatisticsOptions } from './transforms/normalization.js';
export { cropImage, grayscale, imageToFloat, resizeImage } from './transforms/pixels.js';
export type { CropOptions, ResizeOptions } from './transforms/pixels.js';
export { clipReward, scaleReward, type ClipRewardOptions, type ScaleRewardOptions } from './transforms/rewards.js';
export { castObservation, concatenateObservation, mapObservation } from './transforms/structure.js';
export { renameObservation, selectObservation } from './transforms/structure.js';
export type { CastOptions, ConcatenateOptions, MapObservationOptions, RenameOptions } from './transforms/structure.js';
export { episodeReturn, frameStack, stepCounter, timeFeature } from './transforms/time.js';
export type {
  EpisodeReturnOptions,
  FrameStackOptions,
  StepCounterOptions,
  TimeFeatureOptions,
} from './transforms/time.js';
export { transformEnv, transformSamples, type SampleTransform } from './transforms/transform-env.js';
export type { EnvSpecs, Transform } from './transforms/transform.js';
