import type { CurvePoint } from '@rl/trainers';
import { confidenceInterval, mean, rangeOf, type Span } from './statistics.js';

const POINTS = 100;

/** The training returns of some runs at one step. */
export interface MeanPoint extends CurvePoint {
  /** Of the mean. Null with too few runs. */
  readonly interval: Span | null;
  readonly range: Span;
  /** How many of the runs had not ended yet. */
  readonly running: number;
}

/** Linear between two points. A run that has ended keeps its last return. */
function returnAt(curve: readonly CurvePoint[], steps: number): number {
  const after = curve.findIndex((point) => point.steps >= steps);
  if (after <= 0) return curve.at(after)!.returnMean;
  const from = curve[after - 1];
  const to = curve[after];
  return from.returnMean + ((to.returnMean - from.returnMean) * (steps - from.steps)) / (to.steps - from.steps);
}

/**
 * The mean of some runs' curves, from the first step that all have a return for. Every point is of all the runs, since
 * leaving out those that stopped early, often because they had learned, would bend the curve.
 */
export function meanCurve(
  runs: readonly { readonly curve: readonly CurvePoint[]; readonly steps: number }[],
): MeanPoint[] {
  const known = runs.filter(({ curve }) => curve.length > 0);
  if (known.length === 0) return [];
  const first = Math.max(...known.map(({ curve }) => curve[0].steps));
  const last = Math.max(...known.map(({ curve }) => curve.at(-1)!.steps));
  const grid = new Set(
    Array.from({ length: POINTS }, (_, i) => Math.round(first + ((last - first) * i) / (POINTS - 1))),
  );
  return [...grid].map((steps) => {
    const returns = known.map(({ curve }) => returnAt(curve, steps));
    return {
      steps,
      returnMean: mean(Float64Array.from(returns)),
      interval: confidenceInterval([returns], mean),
      range: rangeOf(returns),
      running: known.filter((run) => run.steps >= steps).length,
    };
  });
}
