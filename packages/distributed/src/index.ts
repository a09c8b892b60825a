export { ServerError } from './connection.js';
export { redisCollector } from './learner/redis-collector.js';
export type { RedisCollector, RedisCollectorOptions, Traffic } from './learner/redis-collector.js';
export { serveRuns, type ServeRunsOptions } from './worker/serve-runs.js';
