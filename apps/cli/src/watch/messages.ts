import type { TrainedPolicy } from '@rl/trainers/policy';
import type { Settings } from '../config.js';

/* What passes between `rl train --watch` and the process that serves its page. */

/** The run to show, once it has a folder. */
export interface Opening {
  readonly directory: string;
  readonly envName: string;
  readonly envOptions: Settings;
}

/** A policy at one moment of training. Its specs are those of the environment, and would not survive the journey. */
export interface Snapshot {
  readonly steps: number;
  readonly policy: Omit<TrainedPolicy, 'observation' | 'action'>;
}

/** How the run has ended. The server then saves a person's play, and ends too. */
export interface Leaving {
  /** Whether an open page is to hear of it first. */
  readonly tellsPage: boolean;
  readonly failure?: string;
}

export type ToServer = { readonly open: Opening } | { readonly snapshot: Snapshot } | { readonly leave: Leaving };

/** The first message says where the server listens, or why it does not. Each later one asks for a snapshot. */
export type Greeting = { readonly url: string } | { readonly mistake: string };
