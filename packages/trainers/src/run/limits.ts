import { formatBytes, memoryLimit, NoRoomError } from '@rl/buffers/internal';
import { MOST_EPISODES } from '@rl/collectors/internal';
import { UsageError } from '@rl/tensor';
import { checkLimit, entryAt } from '@rl/tensor/internal';
import { footprint, sizeOptions, type Share } from './footprint.js';
import type { RunRequest } from './request.js';
import { searchedNodes, treeBytes } from './search-footprint.js';
import type { RunConfig } from './summary.js';

/* The limits of docs/limits.md. Past them, a run would hang or be killed instead of saying what is wrong. */

const WIDTH = 16_384;
const BATCH = 2 ** 24;

/** By the path of an option. `*` stands for each entry of a list. */
const MOST_OF_OPTION: Readonly<Record<string, number>> = {
  envs: 2 ** 18,
  stepsPerEnv: BATCH,
  batchSize: BATCH,
  epochs: 10_000,
  updatesPerStep: 10_000,
  nSteps: 10_000,
  openingMoves: 10_000,
  critics: 100,
  samples: 1000,
  mixerWidth: 1024,
  'hidden.length': 100,
  'hidden.*': WIDTH,
  'memory.size': 4096,
  'memory.window': 10_000,
  'memory.layers': 100,
  'memory.sequenceLength': 10_000,
  'memory.burnIn': 10_000,
  'imageEncoder.outputs': WIDTH,
  'imageEncoder.layers.length': 100,
  'imageEncoder.layers.*.outputs': 4096,
  'imageEncoder.layers.*.size': 256,
  'imageEncoder.layers.*.padding': 256,
};
const MOST = { workers: 256, poolSize: 10_000, weights: 100_000_000, storedSteps: 1e9, nodes: 2 ** 23 };

function valuesAt(value: unknown, [key, ...rest]: readonly string[]): unknown[] {
  if (key === undefined) return [value];
  if (!Array.isArray(value)) return valuesAt(entryAt(value, [key]), rest);
  return key === 'length' ? [value.length] : value.flatMap((entry) => valuesAt(entry, rest));
}

function checkOptionLimits(options: object): void {
  for (const [path, most] of Object.entries(MOST_OF_OPTION)) {
    const name = path
      .replace(/(.*)\.length$/, 'The length of $1')
      .replace(/(.*)\.\*$/, 'An entry of $1')
      .replace('.*', '[…]');
    for (const value of valuesAt(options, path.split('.')))
      if (typeof value === 'number') checkLimit(name, value, most);
  }
}

const largest = (shares: readonly Share[]): Share => shares.reduce((a, b) => (b.amount > a.amount ? b : a));
const total = (shares: readonly Share[]): number => shares.reduce((sum, { amount }) => sum + amount, 0);

/** Refuses a run that is too large for any machine. */
export function checkLimits(config: RunConfig, request: RunRequest): void {
  checkOptionLimits(sizeOptions(config, request));
  checkLimit('workers', config.workers, MOST.workers);
  checkLimit('episodes', config.episodes, MOST_EPISODES);
  checkLimit('selfPlay.poolSize', config.selfPlay?.poolSize ?? 0, MOST.poolSize);
  const { instances, batchSteps, storedSteps, weights } = footprint(config, request);
  checkLimit('envs × workers', instances, MOST_OF_OPTION.envs);
  checkLimit('envs × stepsPerEnv', batchSteps, BATCH);
  const { offline } = request.algorithm.factory.listing;
  checkLimit(offline ? 'The number of steps in the dataset' : 'bufferSize', storedSteps, MOST.storedSteps);
  checkLimit(
    'The number of positions in the search trees',
    searchedNodes(config, request),
    MOST.nodes,
    'Lower simulations or envs.',
  );
  checkLimit('The number of weights in the networks', total(weights), MOST.weights, largest(weights).advice);
}

/**
 * Refuses a run that cannot fit in this machine's memory. The system hands out pages only when they are first used, so
 * such a run would start, and be killed later.
 */
export function checkRoom(config: RunConfig, request: RunRequest): void {
  const bytes = [...footprint(config, request).bytes, ...treeBytes(config, request)];
  if (total(bytes) <= memoryLimit()) return;
  const [needed, available] = [total(bytes), memoryLimit()].map(formatBytes);
  throw new UsageError(
    `This run needs at least ${needed} of memory, but there is ${available}. ${largest(bytes).advice}`,
  );
}

/** A buffer's own advice is for those who made it. A run's buffer is reached through the run's settings. */
export function blameBufferSize(error: unknown, isOffline: boolean): void {
  if (!(error instanceof NoRoomError)) return;
  const advice = isOffline ? 'Use a smaller dataset.' : 'Lower bufferSize.';
  throw new UsageError(`The replay buffer needs ${error.shortage}. ${advice}`, { cause: error });
}
