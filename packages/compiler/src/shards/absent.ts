import { UsageError } from '@rl/tensor';
import type { Team } from './team.js';

/** Stands in for the threads where there is no Node. A page's thread may not wait for others. */
export function startTeam(_size: number): Team {
  throw new UsageError('More than one shard needs Node. Leave the option shards out.');
}
