// Shared between the @rl packages. Not public: any release may change it.
export { asTask, unlessAborted } from './abort.js';
export { Actor } from './actor.js';
export { BatchFormat } from './batch-format.js';
export { batchesOf, COLLECTING_OPTIONS } from './collector.js';
export { infoKeys, meanInfo } from './episode-info.js';
export { EpisodeQueue } from './episode-log.js';
export { mean, MOST_EPISODES } from './evaluate.js';
export { letEventsRun } from './let-events-run.js';
export { parseWithEnv, RUNTIME } from './options.js';
export { illustrator, type Illustration } from './replay/illustrator.js';
export { ResumableSource, type Opened, type Start } from './resumable-source.js';
export { namedWeights, PolicyPool } from './self-play/policy-pool.js';
export { againstPool } from './self-play/pooled-game.js';
export { InStep } from './workers/in-step.js';
export { Snapshots } from './workers/snapshots.js';
export { OnWorkers, versionedSpec } from './workers/worker-collector.js';
