export {
  asActor,
  categoricalActor,
  deterministicActor,
  greedyActor,
  normalActor,
  tanhNormalActor,
  type Actor,
  type ActorLike,
  type HeldNoise,
  type NormalActorOptions,
} from './actors.js';
export { narrow, rebatched, repeated, sliceAt } from './batch-axes.js';
export { compositeActor, compositeActorOutputs, type CompositeActorOptions } from './composite-actor.js';
export { boundsOption, Box, type Bounds } from './distributions/bounds.js';
export { Bernoulli } from './distributions/bernoulli.js';
export { Categorical, greedy, logSumExp, MaskedCategorical } from './distributions/categorical.js';
export type { Distribution, Draw } from './distributions/distribution.js';
export { Hybrid } from './distributions/hybrid.js';
export { Normal } from './distributions/normal.js';
export { TanhNormal } from './distributions/tanh-normal.js';
export { epsilonGreedy, gaussianNoise, ornsteinUhlenbeck } from './exploration.js';
export type {
  Exploration,
  ExplorationState,
  Perturbed,
  NoiseOptions,
  OrnsteinUhlenbeckOptions,
} from './exploration.js';
export { hybridActor, hybridCritic, type HybridOptions } from './hybrid-networks.js';
export { actionMask, maskScores } from './masks.js';
export { ACTIVATIONS, type Activation } from './networks/activations.js';
export { attention, type Attention, type AttentionInput, type AttentionOptions } from './networks/attention.js';
export { batchRenorm, type BatchRenormOptions } from './networks/batch-renorm.js';
export { avgPool2d, conv2d, maxPool2d, type Conv2dOptions, type WindowOptions } from './networks/convolution.js';
export { dropout, type DropoutOptions } from './networks/dropout.js';
export { embedding, type EmbeddingOptions } from './networks/embedding.js';
export { dueling, expectedValues, splitAtoms, supportAtoms, supportSchema, type Support } from './networks/heads.js';
export {
  imageEncoder,
  type ImageEncoder,
  type ImageEncoderOptions,
  type ImageLayer,
} from './networks/image-encoder.js';
export { heUniform, orthogonal, uniformFanIn, type Initializer, type LayerShape } from './networks/initializers.js';
export { qmixMixer, vdnMixer, type QmixMixerOptions } from './networks/mixers.js';
export { implicitQuantiles, type ImplicitQuantilesOptions } from './networks/implicit-quantiles.js';
export { mlp, type MlpOptions } from './networks/mlp.js';
export { asEnsemble, asNetwork, defineNetwork, ensemble, ensembleSchema, networkSchema } from './networks/network.js';
export type {
  ApplyOptions,
  Ensemble,
  Network,
  NetworkFunction,
  NetworkInput,
  NetworkLike,
} from './networks/network.js';
export {
  batchNorm,
  layerNorm,
  rmsNorm,
  type BatchNormOptions,
  type LayerNormOptions,
} from './networks/normalization.js';
export { observationEncoder } from './networks/observation-encoder.js';
export type { EncodedArray, ObservationEncoder, ObservationEncoderOptions } from './networks/observation-encoder.js';
export type { MomentTensors } from './networks/standardizer.js';
export { gru, lstm, type RecurrentLayer, type RecurrentOptions } from './networks/recurrent.js';
export { residualBlock, type ResidualBlockOptions } from './networks/residual.js';
export { rssm, type Rssm, type RssmOptions } from './networks/rssm.js';
export { maskedMax, maskedMean, zeroPadding } from './networks/sets.js';
export { hardUpdate, softUpdate, targetNetwork, type HasVariables, type TargetUpdate } from './networks/targets.js';
export { trajectoryTransformer, type TrajectoryTransformer } from './networks/trajectory-transformer.js';
export type { TrajectorySteps, TrajectoryTransformerOptions } from './networks/trajectory-transformer.js';
export { transformer, type Transformer, type TransformerOptions } from './networks/transformer.js';
export { clipGradientNorm, type Gradients } from './optimizers/clipping.js';
export { muon, type MuonOptions } from './optimizers/muon.js';
export type { Evaluation, Optimizer, OptimizerOptions } from './optimizers/optimizer.js';
export {
  adam,
  adamW,
  rmsprop,
  sgd,
  type AdamOptions,
  type RmspropOptions,
  type SgdOptions,
} from './optimizers/rules.js';
export { trustRegion, type TrustRegionOptions } from './optimizers/trust-region.js';
export { policy, type ActionTensors, type PolicyFunction, type PolicyMode, type PolicyTensors } from './policy.js';
export { tensorAt } from './schedules.js';
export { stateDependentActor, type StateDependentActorOptions } from './state-dependent-actor.js';
export { mapTensors, zipTensors } from './tensor-trees.js';
export { defineModule, newVariable, variablesOf, type Module, type Parts, type Variables } from './variables.js';
