export { tdTarget, type Discount } from './estimators/endings.js';
export { gae, type Estimate, type EstimatorOptions, type Trajectories } from './estimators/estimators.js';
export type { Distance } from './losses/distance.js';
export { totalLoss, type Loss, type LossResult } from './losses/loss.js';
export type { OnPolicyBatch, OnPolicyLossOptions, OnPolicyResult } from './losses/on-policy.js';
export { ppoLoss, type PpoBatch, type PpoLossOptions } from './losses/ppo.js';
export { sacLoss, type SacLossOptions, type SacResult } from './losses/sac.js';
export type { Critics, TransitionBatch } from './losses/transitions.js';
export {
  fixedTemperature,
  learnedTemperature,
  type LearnedTemperatureOptions,
  type Temperature,
} from './temperature.js';
