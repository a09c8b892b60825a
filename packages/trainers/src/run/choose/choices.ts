import type { Algorithm } from '../../algorithm/define.js';

/** Why some settings were chosen. */
export interface Reason {
  readonly settings: readonly string[];
  readonly message: string;
}

/** Plain settings for `train`, and the reasons for them. */
export interface Choices {
  /** With the user's options and the chosen ones. */
  readonly algorithm: Algorithm;
  /** The most steps, if the length of the run was left open too. */
  readonly steps?: number;
  readonly stopAtPlateau?: true;
  readonly reasons: readonly Reason[];
}
