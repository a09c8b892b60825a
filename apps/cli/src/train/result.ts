import type { Traffic } from '@rl/distributed';
import type { SavedRun } from '@rl/trainers/node';
import { formatActionTrial, formatCount, formatInfo, formatScore, report, type JsonFlag } from '../output.js';
import { drawCurve } from '../progress.js';
import { formatTraffic } from '../remote.js';

/** Prints the result of a finished run. */
export function reportRun({ summary, curve }: SavedRun, directory: string, flags: JsonFlag, traffic?: Traffic): void {
  report(flags, { ...summary, traffic, out: directory }, () =>
    [
      ...(summary.warning === undefined ? [] : [`\n${summary.warning}`]),
      `\n${drawCurve(curve, summary.steps)}\n`,
      `Trained in ${summary.trainSeconds.toFixed(1)} s, of which ${summary.compileSeconds.toFixed(1)} s compiling: ${formatCount(summary.updates)} updates.`,
      ...(traffic ? [formatTraffic(traffic)] : []),
      ...(summary.actionTrial ? [formatActionTrial(summary.actions, summary.actionTrial)] : []),
      `Evaluation: ${formatScore(summary)}.`,
      ...formatInfo(summary),
      `Saved in ${directory}; report.html there has the curves.`,
    ].join('\n'),
  );
}
