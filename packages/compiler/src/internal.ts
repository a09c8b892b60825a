// Shared between the @rl packages. Not public: any release may change it.
export { examineCuda } from '#cuda';
export { startTeam } from '#team';
export { executableOn, storageOn } from './executable.js';
export { broadcastShapes, GraphBuilder } from './graph/builder.js';
export { ELEMENTWISE, identityOf, isPointOp, scanResults, withNodes } from './graph/graph.js';
export type { GraphNode, PointOp } from './graph/graph.js';
export type { ElementwiseOp, Graph, InputType, NodeId, Reducer, ValueDType, ValueType } from './graph/graph.js';
export { simplify } from './graph/simplify.js';
export { fitsType, graphOf, holdsType, inputTypeOf, PROGRAM_FORMAT, PROGRAM_VERSION, valueTypeOf } from './program.js';
export { loadsOf, nodesOf } from './schedule/kernel.js';
export type { Access, Buffer, Expression, Step, Store } from './schedule/kernel.js';
export { coarsest, dense, restride, sameLayout } from './schedule/layout.js';
export { schedule } from './schedule/schedule.js';
export { shardedOn } from './shards/sharded.js';
export { checkShards, type Team } from './shards/team.js';
export type { Device, Runnable, Stored, Target } from './target.js';
export { COMPILED_RUNTIMES, openTarget, probeTarget } from './targets.js';
export { setThreadLimit } from './threads.js';
