/** What a {@link Finding} is about. Programs can rely on these names, while the sentences may change. */
export type FindingKind =
  | 'no-better-than-random'
  | 'not-learned'
  | 'no-updates'
  | 'wrong-actions'
  | 'constant-observation'
  | 'collapsed'
  | 'poor-dataset'
  | 'no-episode-ended'
  | 'hidden-state'
  | 'too-difficult'
  | 'still-rising'
  | 'no-reward'
  | 'chance'
  | 'unknown'
  | 'plateau';

/** Something that a finished run has to say about its result. */
export interface Finding {
  readonly kind: FindingKind;
  /** Whole sentences: what was found, and what to do next. */
  readonly message: string;
  /** Only if more training is likely to help: the total number of steps to go on to. */
  readonly steps?: number;
}
