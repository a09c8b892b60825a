export { tdTarget, type Discount } from './estimators/endings.js';
export { gae, rewardToGo, td0, td1, tdLambda, vtrace } from './estimators/estimators.js';
export type {
  Estimate,
  EstimatorOptions,
  LambdaOptions,
  Trajectories,
  VtraceOptions,
} from './estimators/estimators.js';
export { a2cLoss, reinforceLoss } from './losses/a2c.js';
export { c51Loss, type C51LossOptions } from './losses/c51.js';
export { cloningLoss, type CloningBatch } from './losses/cloning.js';
export { cqlLoss, type CqlLossOptions, type CqlResult } from './losses/cql.js';
export { crossqLoss } from './losses/crossq.js';
export { discreteSacLoss, type DiscreteSacLossOptions } from './losses/discrete-sac.js';
export type { Distance } from './losses/distance.js';
export { discreteCqlLoss, dqnLoss, type DiscreteCqlLossOptions, type DqnLossOptions } from './losses/dqn.js';
export { iqlLoss, type IqlLossOptions } from './losses/iql.js';
export { totalLoss, type Loss, type LossResult, type TdResult } from './losses/loss.js';
export type { OnPolicyBatch, OnPolicyLossOptions, OnPolicyResult } from './losses/on-policy.js';
export { klPenalty, ppoKlLoss } from './losses/ppo-kl.js';
export type { KlPenalty, KlPenaltyOptions, PpoKlBatch, PpoKlLossOptions } from './losses/ppo-kl.js';
export { ppoLoss, type PpoBatch, type PpoLossOptions } from './losses/ppo.js';
export { qmixLoss, type QmixLossOptions, type TeamBatch } from './losses/qmix.js';
export { redqLoss, type RedqLossOptions } from './losses/redq.js';
export { sacLoss, type SacLossOptions } from './losses/sac.js';
export type { SoftLossOptions, SoftResult } from './losses/soft.js';
export { ddpgLoss, td3BcLoss, td3Loss } from './losses/td3.js';
export type { DdpgLossOptions, DdpgResult, Td3BcLossOptions, Td3LossOptions } from './losses/td3.js';
export type { Critics, TdOptions, TransitionBatch } from './losses/transitions.js';
export {
  fixedTemperature,
  learnedTemperature,
  type LearnedTemperatureOptions,
  type Temperature,
} from './temperature.js';
