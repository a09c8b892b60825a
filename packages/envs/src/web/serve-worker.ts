import { UsageError } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import { openShare } from '../batch/parallel-batch.js';
import { reopenBuiltIn } from '../built-in.js';
import { reopenAtDifficulty } from '../difficulty.js';
import * as envs from '../index.js';
import { reopenRescaled } from '../rescale-actions.js';
import { useBundledModules } from '../source.js';
import { greyScreen, noopStart } from '../transforms/atari.js';
import { reopenNormalization } from '../transforms/normalization.js';
import { reopenTransformed } from '../transforms/transform-env.js';
import { serve } from '../workers/serve.js';
import type { Request } from '../workers/transport.js';
import type { Posted } from './messages.js';

/** What the sources of this package name. Most transforms' name their public maker. */
export const OWN = [
  envs,
  {
    greyScreen,
    noopStart,
    openShare,
    reopenAtDifficulty,
    reopenBuiltIn,
    reopenRescaled,
    reopenNormalization,
    reopenTransformed,
  },
];

interface WorkerScope {
  postMessage(message: Posted): void;
  addEventListener(type: 'message', listener: (event: { readonly data: Request }) => void): void;
}

/**
 * Makes this Web Worker step environments for `asyncBatchEnv`. For collectors and `train`, use the function of the same
 * name in `@rl/collectors/worker`.
 *
 * @param modules - Your modules that a `source` names. A bundler merges files, so an export is found by its name alone.
 */
export function serveWorker(...modules: readonly object[]): void {
  if (!('DedicatedWorkerGlobalScope' in globalThis)) {
    throw new UsageError("serveWorker: call it in a Web Worker's script, and name that script with useWebWorkers().");
  }
  if (!modules.every((module) => isRecord(module) && !envs.isEnvDefinition(module))) {
    throw new UsageError("serveWorker: give whole modules, as from import * as game from './game.js'.");
  }
  useBundledModules([...OWN, ...modules]);
  const scope = globalThis as unknown as WorkerScope;
  const receive = serve({
    send: (report) => scope.postMessage(report),
    poll: () => false,
    exit: () => scope.postMessage(['exit']),
  });
  scope.addEventListener('message', ({ data }) => receive(data));
  scope.postMessage(['listening']);
}
