import { join } from 'node:path';
import type { Traffic } from '@rl/distributed';
import type { Ending, RunConfig } from '@rl/trainers';
import { checkpointBytes } from '@rl/trainers/internal/node';
import type { SavedRun } from '@rl/trainers/node';
import { formatActionTrial, formatCount, formatInfo, formatReturn, formatScore, formatShare } from '../output.js';
import { formatRating, printable, table, report, type JsonFlag } from '../output.js';
import { drawCurve, drawRatings } from '../progress.js';
import { formatTraffic } from '../remote.js';
import { commandLine } from '../shell.js';
import { exportCommand, runAdvice } from './advice.js';
import { formatMinutes } from './budget.js';

const LARGE_CHECKPOINT_MB = 100;

function whyEnded(ending: Ending, { minutes, stopAtReturn }: RunConfig): string {
  switch (ending) {
    case 'steps':
      return 'that is its full length';
    case 'cap':
      return stopAtReturn === undefined
        ? 'that is its cap'
        : `that is its cap, and its return had not reached ${formatReturn(stopAtReturn)}`;
    case 'plateau':
      return 'its return had stopped rising';
    case 'minutes':
      return `its time of ${formatMinutes(minutes!)} was up`;
    case 'until':
      return `its return reached ${formatReturn(stopAtReturn!)}`;
    case 'stopWhen':
      return 'its program stopped it';
  }
}

function scoreLines({ summary, policy }: SavedRun): string[] {
  const { games, randomReturnMean, difficulty } = summary;
  const rating = summary.ratings?.at(-1)?.rating;
  // The score of a game is against random play already.
  const random =
    games || randomReturnMean === undefined ? '' : ` Random play returns ${formatReturn(randomReturnMean)}.`;
  return [
    ...(rating === undefined ? [] : [`Rating: ${formatRating(rating)} Elo points against its first network.`]),
    `Evaluation${policy.search ? ' of the network alone' : ''}: ${formatScore(summary, policy.players)}.${random}`,
    ...formatInfo(summary),
    ...(difficulty === undefined
      ? []
      : [`Training reached ${formatShare(difficulty)} of the full difficulty, at which the evaluation plays.`]),
  ];
}

function findingLines(run: SavedRun, directory: string): string[] {
  return runAdvice(run, directory).flatMap(({ message, command }) => [
    printable(message),
    ...(command ? [`  ${command}`] : []),
  ]);
}

/** A replay buffer can take far more room than all else in the folder. */
function checkpointLines(directory: string): string[] {
  const megabytes = checkpointBytes(directory) / 1e6;
  if (megabytes < LARGE_CHECKPOINT_MB) return [];
  return [
    `${join(directory, 'checkpoints')} takes ${formatCount(megabytes)} MB. Delete it unless you will make the run longer.`,
  ];
}

/** What to do next with the bot of a game. Search is no opponent for one that may have hidden information. */
function gameLines({ policy }: SavedRun, directory: string): string[] {
  if (policy.players === undefined) return [];
  const commands = {
    'Play against it:': commandLine(['play', directory]),
    'Measure it:': commandLine(['eval', directory, '--against', policy.search ? 'search' : 'random']),
    'Ship it:': exportCommand(directory),
  };
  return [table(Object.entries(commands).map((row) => ['', ...row]))];
}

/** Prints the result of a finished run. */
export function reportRun(run: SavedRun, directory: string, flags: JsonFlag, traffic?: Traffic): void {
  const { config, summary, curve } = run;
  const { ending, steps, updates, trainSeconds, compileSeconds, actions, actionTrial, ratings } = summary;
  report(flags, { ...summary, traffic, out: directory }, () =>
    [
      `\n${ratings ? drawRatings(ratings, steps) : drawCurve(curve, steps)}\n`,
      ...(ending ? [`The run ended at step ${formatCount(steps)}: ${whyEnded(ending, config)}.`] : []),
      `Trained in ${trainSeconds.toFixed(1)} s, of which ${compileSeconds.toFixed(1)} s compiling: ${formatCount(updates)} updates.`,
      ...(traffic ? [formatTraffic(traffic)] : []),
      ...(actionTrial ? [formatActionTrial(actions, actionTrial)] : []),
      ...scoreLines(run),
      ...findingLines(run, directory),
      `Saved in ${directory}; report.html there has replays and curves.`,
      ...checkpointLines(directory),
      ...gameLines(run, directory),
    ].join('\n'),
  );
}
