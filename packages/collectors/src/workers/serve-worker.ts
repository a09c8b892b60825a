import { serveWorker as serveEnvs } from '@rl/envs/worker';
import { openSelfPlay } from '@rl/search/internal';
import { openCollector } from './service.js';

/**
 * Makes this Web Worker serve collectors, `train` and `asyncBatchEnv`. The page names its script with `useWebWorkers`.
 *
 * @param modules - Your modules that a `source` names. A bundler merges files, so an export is found by its name alone.
 * @example
 * import * as game from './game.js';
 * serveWorker(game);
 */
export function serveWorker(...modules: readonly object[]): void {
  serveEnvs({ openCollector, openSelfPlay }, ...modules);
}
