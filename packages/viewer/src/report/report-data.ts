import type { AdviceItem } from '../advice.js';
import type { CurveData } from '../curves/curves.js';

/** A replay as a report holds it. */
export interface PackedReplay {
  /** The steps that its policy had trained for. */
  readonly steps: number;
  /** The JSON of its `withoutRepeats`, gzipped, in base 64. */
  readonly packed: string;
}

/** What a report's script shows. The page's other text is there without it. */
export interface ReportData {
  readonly isFinished: boolean;
  readonly curves: CurveData;
  readonly advice: readonly AdviceItem[];
  /** The settings that the run chose, and why. */
  readonly choices: readonly AdviceItem[];
  /** At most three, the earliest first. */
  readonly replays: readonly PackedReplay[];
}

/** The element with the result, to which the script adds the findings. */
export const OUTCOME_ID = 'outcome';
/** The element that the script fills. */
export const CHARTS_ID = 'charts';
