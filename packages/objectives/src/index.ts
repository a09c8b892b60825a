// The built-in losses are made of these blocks, so all that a block exports is public.
export * from './blocks/distance.js';
export * from './blocks/entropy.js';
export * from './blocks/loss.js';
export * from './blocks/means.js';
export * from './blocks/on-policy.js';
export * from './blocks/quantiles.js';
export * from './blocks/shapes.js';
export * from './blocks/transitions.js';
export * from './blocks/two-hot.js';
export { tdTarget, type Discount } from './estimators/endings.js';
export { gae, rewardToGo, td0, td1, tdLambda, vtrace } from './estimators/estimators.js';
export type {
  Estimate,
  EstimatorOptions,
  LambdaOptions,
  Trajectories,
  VtraceOptions,
} from './estimators/estimators.js';
export { oneStepLater, withNStepReturns } from './estimators/n-step.js';
export { qLambda, type ActionTrajectories } from './estimators/q-lambda.js';
export { klPenalty, type KlPenalty, type KlPenaltyOptions } from './losses/ppo.js';
export { a2cLoss, reinforceLoss } from './losses/a2c.js';
export { alphaZeroLoss, type AlphaZeroBatch, type AlphaZeroLossOptions } from './losses/alphazero.js';
export type { AlphaZeroResult } from './losses/alphazero.js';
export { c51Loss, type C51LossOptions } from './losses/c51.js';
export { cloningLoss, type CloningBatch } from './losses/cloning.js';
export { cqlLoss, type CqlLossOptions, type CqlResult } from './losses/cql.js';
export { crossqLoss } from './losses/crossq.js';
export { ddpgLoss, type DdpgLossOptions, type DdpgResult } from './losses/ddpg.js';
export { discreteSacLoss, type DiscreteSacLossOptions } from './losses/discrete-sac.js';
export {
  discreteCqlLoss,
  DQN_OPTIONS,
  dqnLoss,
  type DiscreteCqlLossOptions,
  type DqnLossOptions,
} from './losses/dqn.js';
export { dreamerLoss, type DreamerLossOptions, type DreamerResult } from './losses/dreamer.js';
export { gailLoss, gailReward } from './losses/gail.js';
export type { GailBatch, GailLossOptions, GailResult, GailSteps, StateActions } from './losses/gail.js';
export { discreteIqlLoss, iqlLoss, type IqlLossOptions } from './losses/iql.js';
export { iqnLoss, type IqnLossOptions } from './losses/iqn.js';
export { ppoKlLoss, ppoLoss } from './losses/ppo.js';
export type { PpoBatch, PpoKlBatch, PpoKlLossOptions, PpoLossOptions } from './losses/ppo.js';
export { pqnLoss, type PqnBatch, type PqnLossOptions, type PqnResult } from './losses/pqn.js';
export { qmixLoss, type QmixLossOptions, type TeamBatch } from './losses/qmix.js';
export { qrDqnLoss, type QrDqnLossOptions } from './losses/qr-dqn.js';
export { redqLoss, type RedqLossOptions } from './losses/redq.js';
export { SAC_OPTIONS, sacLoss, type SacLossOptions, type SoftLossOptions, type SoftResult } from './losses/sac.js';
export { td3BcLoss, td3Loss, type Td3BcLossOptions, type Td3LossOptions } from './losses/td3.js';
export { tqcLoss, type TqcLossOptions } from './losses/tqc.js';
export { trpoLoss, type TrpoLossOptions, type TrpoResult } from './losses/trpo.js';
export { observedState } from './losses/world-model.js';
export type { FlatObservation, SequenceBatch, WorldModel, WorldModelTerms } from './losses/world-model.js';
export { returnRange, type ReturnEnds, type ReturnRange } from './return-range.js';
export { fixedTemperature, learnedTemperature, softValue, temperatureSchema } from './temperature.js';
export type { LearnedTemperatureOptions, Temperature } from './temperature.js';
