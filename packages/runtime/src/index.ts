export { GuardError, profile, type KernelTime, type Profile, type Program } from '@rl/compiler';
export { callBatch, type Batched, type CallBatch } from './call-batch.js';
export { compile, traceProgram, traceShapes, type Argument, type Compiled } from './compile.js';
export { guard, guardFinite, when } from './ops/control.js';
export {
  stopGradient,
  withFrozenVariables,
  withGradients,
  withoutGradients,
  withSubstitutes,
} from './ops/gradients.js';
export { preciseDifference, splitFloat64 } from './ops/precision.js';
export { keyedRng, tensorRng, type TensorRng } from './ops/random.js';
export { permutations } from './ops/permutations.js';
export { scan, type ScanResult } from './ops/scan.js';
export { clamp, maximum, minimum, pick } from './ops/selection.js';
export { toArrays, toTensors, type AsArrays, type AsTensors, type Tensors } from './records.js';
export { currentRuntime, processorRuntime, RUNTIMES, useRuntime, type Runtime, type RuntimeName } from './runtimes.js';
export type { OpCall } from './trace/recorder.js';
