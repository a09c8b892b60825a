// Shared between the @rl packages. Not public: any release may change it.
export { checkGroups, mapGroups, specsOfGroups } from './agents/groups.js';
export { isPromise, quietly } from './awaitable.js';
export { columnSpecs } from './batch/columns.js';
export { RowCopier } from './batch/row-copier.js';
export { SerialBatch } from './batch/serial-batch.js';
export { checkDefinition, copyOfDefinition } from './env.js';
export { actionDrawers, drawLegal, type ActionDrawer } from './legal-actions.js';
export { checkExport, loadExport, packEnv, unpackEnv, type PackedEnv } from './source.js';
export { mapEach, type Replacement } from './transforms/entries.js';
export { bindMap } from './transforms/observation-stage.js';
export { imageOf } from './transforms/pixels.js';
export { travelling } from './transforms/transform.js';
export { blockLayout, fieldsIn, type BlockLayout } from './workers/block.js';
export { checkTimeout, WorkerPool } from './workers/pool.js';
export type { Service } from './workers/serve.js';
export { rngFrom, sharesOf, type Share } from './workers/shares.js';
export type { Transport } from './workers/transport.js';
export { hasWorkers, transport } from '#transport';
