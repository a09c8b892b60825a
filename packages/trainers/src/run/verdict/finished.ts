import type { EnvDefinition } from '@rl/envs';
import type { Score } from '../../policy/score.js';
import type { CurvePoint, RunConfig, RunSummary } from '../summary.js';

/** What is known of a run that has been evaluated. */
export interface Finished extends Pick<RunSummary, 'steps' | 'updates' | 'ending' | 'ratings'> {
  readonly env: EnvDefinition;
  readonly config: RunConfig;
  readonly score: Score;
  readonly curve: readonly CurvePoint[];
  readonly isOffline: boolean;
  /** Whether it learned by search, and so a game that hides nothing. */
  readonly searches?: boolean;
  /** Whether its policy has a state of its own, in place of the option `memory`. */
  readonly hasSequenceModel?: boolean;
  /** Only if training had a curriculum: the difficulty that it reached, from 0 to 1. */
  readonly difficulty?: number;
}
