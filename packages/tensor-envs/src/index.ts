export {
  builtInTensorEnv,
  reopenBuiltInTensorEnv,
  type BuiltInTensorEnvId,
  type BuiltInTensorEnvOptions,
} from './built-in.js';
export { defineTensorEnv, type DefineTensorEnvOptions, type StateRow } from './define-tensor-env.js';
export type { SpecTensors, TensorRules, TensorStep } from './rules.js';
export { tensorBatch, type TensorBatch, type TensorBatchOptions, type TensorOutcome } from './tensor-batch.js';
export { isTensorEnv, type TensorEnv } from './tensor-env.js';
