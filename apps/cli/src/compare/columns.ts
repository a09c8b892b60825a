import { formatReturn } from '../output.js';
import { LEAST_RUNS, type Estimate, type Span } from './statistics.js';

/** The part of a table that shows estimates. */
interface Columns {
  readonly header: readonly string[];
  cells(row: Estimate): string[];
  /** Lines to go under the table. */
  readonly notes: readonly string[];
}

export const formatSpan = (span: Span | null): string => span?.map(formatReturn).join(' to ') ?? '-';

/** A range is shown only where some row has too few runs for an interval, and under its own name. */
export function estimateColumns(rows: readonly Estimate[], quantity = 'Return'): Columns {
  const hasInterval = rows.some(({ interval }) => interval);
  const hasRange = rows.some(({ interval, range }) => !interval && range);
  return {
    header: [`${quantity} (IQM)`, ...(hasInterval ? ['95% interval'] : []), ...(hasRange ? ['Range'] : [])],
    cells: ({ interquartileMean, interval, range }) => [
      interquartileMean === null ? '-' : formatReturn(interquartileMean),
      ...(hasInterval ? [formatSpan(interval)] : []),
      ...(hasRange ? [formatSpan(range)] : []),
    ],
    notes: hasRange
      ? [`The range is from the worst seed to the best. An interval needs ${LEAST_RUNS} seeds or more.`]
      : [],
  };
}
