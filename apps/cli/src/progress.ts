import type { CurvePoint, Logger, Progress, RunSummary } from '@rl/trainers';
import asciichart from 'asciichart';
import { formatCount, formatRating, formatReturn, formatShare, printable } from './output.js';
import { statusLine } from './status-line.js';

const BAR = 20;
/** Without a terminal. A run that may end early passes few of the tenths of its cap, so it goes by time. */
const PLAIN = { lines: 10, seconds: 30, earlyEndSeconds: 10 };
const CHART = { width: 60, height: 8, label: 9 };

/** A rating is 0 until it has been measured. */
function strength({ rating, recentReturn }: Progress): string[] {
  if (rating !== undefined) return rating === 0 ? [] : [`rating ${formatRating(rating)}`];
  return recentReturn === undefined ? [] : [`return ${formatReturn(recentReturn)}`];
}

function describe(progress: Progress, mayEndEarly: boolean): string {
  const { steps, totalSteps, difficulty, isCoolingDown, seconds } = progress;
  const percent = `${Math.min(Math.floor((100 * steps) / totalSteps), 100)}%`.padStart(4);
  const isEndKnown = !mayEndEarly || isCoolingDown;
  return [
    isEndKnown ? percent : `${percent} of the cap`,
    `${formatCount(steps)} steps`,
    ...strength(progress),
    ...(difficulty === undefined ? [] : [`difficulty ${formatShare(difficulty)}`]),
    `${seconds.toFixed(1)} s`,
    ...(isCoolingDown ? ['cooling down'] : []),
  ].join('  ');
}

/**
 * Progress on standard error: one line that is redrawn on a terminal, and elsewhere a plain line now and then.
 *
 * @param mayEndEarly - Whether the run may end before its limits.
 */
export async function progressLine(mayEndEarly: boolean): Promise<{
  update(progress: Progress): void;
  say(line: string): void;
  close(): void;
}> {
  const status = await statusLine();
  const say = (line: string): void => {
    status.clear();
    console.error(line);
  };
  const drawBar = (progress: Progress): void => {
    const filled = Math.min(Math.floor((BAR * progress.steps) / progress.totalSteps), BAR);
    status.show(`${'█'.repeat(filled).padEnd(BAR, '░')} ${describe(progress, mayEndEarly)}`);
  };
  if (status.isRedrawn) return { update: drawBar, say, close: status.keep };
  const seconds = mayEndEarly ? PLAIN.earlyEndSeconds : PLAIN.seconds;
  let printed = { part: 0, seconds: 0 };
  return {
    update(progress) {
      const part = Math.floor((PLAIN.lines * progress.steps) / progress.totalSteps);
      // Under a limit in minutes, the total is an estimate, which may also grow.
      if (part <= printed.part && progress.seconds < printed.seconds + seconds) return;
      printed = { part: Math.max(part, printed.part), seconds: progress.seconds };
      status.show(describe(progress, mayEndEarly));
    },
    say,
    close: status.keep,
  };
}

/** The most values of `info` that the line of an evaluation shows. The log has them all. */
const SHOWN_INFO = 6;

/** Says the result of each scheduled evaluation. */
export function evaluationLines(say: (line: string) => void): Logger {
  return {
    log({ steps, evaluation }) {
      if (!evaluation) return;
      const { returnMean, returnStd, ...others } = evaluation;
      const values = Object.entries(others).map(([name, value]) => `${printable(name)} ${formatReturn(value)}`);
      const hidden = values.splice(SHOWN_INFO).length;
      if (hidden > 0) values.push(`and ${hidden} more in log.csv`);
      const score = `return ${formatReturn(returnMean)} ± ${formatReturn(returnStd)}`;
      say(`Evaluation at step ${formatCount(steps)}: ${[score, ...values].join(', ')}`);
    },
  };
}

/** The learning curve as text. Each column shows the mean of its points, or repeats the column before. */
export function drawCurve(curve: readonly CurvePoint[], steps: number): string {
  if (curve.length === 0) return 'No training episode ended, so there is no learning curve.';
  let level = curve[0].returnMean;
  const columns = Array.from({ length: CHART.width }, (_, column) => {
    const points = curve.filter((point) => Math.ceil((CHART.width * point.steps) / steps) === column + 1);
    if (points.length > 0) level = points.reduce((sum, point) => sum + point.returnMean, 0) / points.length;
    return level;
  });
  return drawChart('Return of the training episodes', columns, steps, formatReturn);
}

/** The rating as text, with straight lines between its measurements. */
export function drawRatings(ratings: NonNullable<RunSummary['ratings']>, steps: number): string {
  const columns = Array.from({ length: CHART.width }, (_, column) => {
    const at = (steps * column) / (CHART.width - 1);
    const before = ratings.findLast((point) => point.steps <= at)!;
    const after = ratings.find((point) => point.steps > at);
    if (!after) return before.rating;
    return before.rating + ((after.rating - before.rating) * (at - before.steps)) / (after.steps - before.steps);
  });
  return drawChart('Elo rating against its own past', columns, steps, formatRating);
}

function drawChart(title: string, columns: number[], steps: number, label: (value: number) => string): string {
  const format = (value: number): string => label(value).padStart(CHART.label);
  const end = `${formatCount(steps)} steps`;
  const axis = `${' '.repeat(CHART.label + 1)}0${end.padStart(CHART.width - 1)}`;
  const lines = asciichart
    .plot(columns, { height: CHART.height, format })
    .split('\n')
    .map((line) => line.trimEnd());
  return [title, ...lines, axis].join('\n');
}
