// Shared between the @rl packages. Not public: any release may change it.
export { examineCuda } from '#cuda';
export { executableOn, storageOn } from './executable.js';
export { broadcastShapes, GraphBuilder } from './graph/builder.js';
export { scanResults } from './graph/graph.js';
export type { ElementwiseOp, Graph, NodeId, Reducer, ValueDType, ValueType } from './graph/graph.js';
export { simplify } from './graph/simplify.js';
export { fitsType, holdsType, PROGRAM_FORMAT, PROGRAM_VERSION, valueTypeOf } from './program.js';
export type { Device, Runnable, Stored, Target } from './target.js';
export { COMPILED_RUNTIMES, openTarget, probeTarget } from './targets.js';
export { setThreadLimit } from './threads.js';
