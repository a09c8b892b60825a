import { checkShards, startTeam, type Team } from '@rl/compiler/internal';
import { UsageError } from '@rl/tensor';
import type { Runtime } from './runtimes.js';

/** Starts the threads for the option `shards`, if it asks for more than the calling one. */
export function teamFor(shards: number | undefined, { name }: Runtime): Team | undefined {
  const size = checkShards('compile', shards);
  if (size === 1) return undefined;
  if (name === 'native' || name === 'wasm') return startTeam(size);
  throw new UsageError(`Shards run on native or wasm, not on ${name}. Choose one of those, or leave shards out.`);
}
