import type { RatingPoint } from '../loops/search/rating.js';
import type { ActionMode, Score } from '../policy/score.js';
import type { Finding } from './verdict/finding.js';

/** Whom the agent faces while it learns a game of several players without search. */
export interface SelfPlayOptions {
  /** How many of its latest copies are kept. Each game is against one of them. Default 20. */
  readonly poolSize?: number;
  /** The steps from one copy to the next. Default: a fiftieth of the run. */
  readonly copyEvery?: number;
  /** The share of games that are against a random player instead. Default 0.2. */
  readonly randomGames?: number;
  /** The share of a copy's moves that are random. Without any, it would play the same few games. Default 0.2. */
  readonly randomMoves?: number;
}

/** The mean return of each {@link ActionMode}, over the episodes by which a run chose between them. */
export interface ActionTrial extends Readonly<Record<ActionMode, number>> {
  readonly episodes: number;
}

export const ENDINGS = ['steps', 'cap', 'plateau', 'minutes', 'until', 'stopWhen'] as const;

/** What ended a run's training. `until` is its `stopAtReturn`, and `cap` the `steps` of one that could have stopped sooner. */
export type Ending = 'steps' | 'cap' | 'plateau' | 'minutes' | 'until' | 'stopWhen';

/** The run that another started from. */
export interface Origin {
  readonly algorithm: string;
  /** That of the policy that was loaded. */
  readonly weightsSha256: string;
  /** For these steps after the warm-up only the critic learns, and over as many again the policy starts to. */
  readonly holdSteps: number;
}

/** A run's settings with nothing left to default. */
export interface RunConfig {
  readonly algorithm: string;
  /** `NO_STEP_LIMIT` if only `minutes` limits the run. */
  readonly steps: number;
  /** These three only if they are set. */
  readonly minutes?: number;
  readonly stopAtReturn?: number;
  readonly stopAtPlateau?: boolean;
  readonly seed: number;
  readonly episodes: number;
  /** `auto` leaves the choice to the run. */
  readonly actions: ActionMode | 'auto';
  /** The workers that the run uses. */
  readonly workers: number;
  /** Only if the run searches. Nothing that it stores depends on its `workers`, so it chooses them anew when it is resumed. */
  readonly searches?: true;
  /** Only if the run collects on other machines. */
  readonly remote?: true;
  /** Only if the run learns a game against a pool of its past policies. */
  readonly selfPlay?: Required<SelfPlayOptions>;
  /** Only if the run leaves its environment's curriculum out. */
  readonly curriculum?: false;
  /** Only if the run started from another's weights. */
  readonly from?: Origin;
  readonly options: Readonly<Record<string, unknown>>;
}

/** How a run went. */
export interface RunSummary extends Score {
  /** Only if the policy is not clearly better than random play: a sentence that says so, and the likeliest cause. */
  readonly warning?: string;
  /** What held the run back, in the order to read. Runs of release 0.1.0 have none. */
  readonly findings?: readonly Finding[];
  /** The mean return of random play. Runs of release 0.1.0 have none. */
  readonly randomReturnMean?: number;
  /** Only if the run chose its `actions`. */
  readonly actionTrial?: ActionTrial;
  /** Only with a curriculum: the difficulty that training reached, from 0 to 1. The evaluation is at 1. */
  readonly difficulty?: number;
  /** Only with search and several players: its Elo rating against its own past, from the first step on. */
  readonly ratings?: readonly RatingPoint[];
  /** Only if the run chose some of its settings: which, and why. */
  readonly choices?: readonly { readonly settings: readonly string[]; readonly message: string }[];
  /** Runs of release 0.1.0 have none. */
  readonly ending?: Ending;
  readonly steps: number;
  /** Optimizer steps of the critic, or of the joint loss. */
  readonly updates: number;
  /** Collection and updates, with the compilation that they needed. The final evaluation is not included. */
  readonly trainSeconds: number;
  /** The part of `trainSeconds` that went into tracing and compiling. */
  readonly compileSeconds: number;
}

/** The mean return of the training episodes that ended in a stretch of the run, which ends at `steps`. */
export interface CurvePoint {
  readonly steps: number;
  readonly returnMean: number;
}

/** Where a run stands. */
export interface Progress {
  readonly steps: number;
  /** Where the run is now expected to end: at its `steps`, after its cool-down, or by its speed once `minutes` are up. */
  readonly totalSteps: number;
  /** Only once the run has reached a plateau, while its schedules run to their ends. */
  readonly isCoolingDown?: true;
  /** Only with a curriculum: the difficulty of the episodes that begin now, from 0 to 1. */
  readonly difficulty?: number;
  readonly updates: number;
  readonly episodes: number;
  /** The mean return of the last 20 training episodes, once one has ended. */
  readonly recentReturn: number | undefined;
  /** Only with search and several players, whose returns say nothing of strength: the latest Elo rating. It starts at 0. */
  readonly rating?: number;
  /** The means of the `info` of those episodes, as `NAME.sum` and `NAME.last`, if the environment reports any. */
  readonly info?: Readonly<Record<string, number>>;
  readonly seconds: number;
  /** The last update's loss terms, as `loss.NAME`, and its metrics. */
  readonly metrics: Readonly<Record<string, number>>;
}
